package mask

import (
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
