package mask

import (
	"math/rand/v2"
	"testing"
)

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
