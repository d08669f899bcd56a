package mask

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The index must answer as a search for each keyword would, wherever in a text that stands.
func TestTheIndexFindsEveryKeyword(t *testing.T) {
	if len(rules()) > stemList {
		t.Fatalf("the index has room for %d rules", stemList)
	}
	lists := map[int][]string{stemList: stems}
	for i, r := range rules() {
		lists[i] = r.keywords
	}
	for _, list := range lists {
		for _, word := range list {
			for _, text := range []string{word, "é" + word, word + "x", word[:len(word)/2] + word, word[:len(word)/2]} {
				var want uint64
				for i, other := range lists {
					if slices.ContainsFunc(other, func(keyword string) bool { return strings.Contains(text, keyword) }) {
						want |= 1 << i
					}
				}
				if got := keywords().listsIn(text); got != want {
					t.Errorf("%q: got %b, want %b", text, got, want)
				}
			}
		}
	}
}

func TestTheTraitsSpareNoRandomString(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, pattern := range []string{"{a24}", "x {a24}-{l03}", "{a16}/{a14}+{l02} y", "{l02}_{a30}_"} {
		for range 200 {
			if text, _ := madeUp(random, pattern); maskRandom(text) != text && traitsOf(text)&mixedRun == 0 {
				t.Fatalf("%q is spared", text)
			}
		}
	}
}
