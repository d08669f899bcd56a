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

func TestTraits(t *testing.T) {
	const twelve = "abcdefghijkl"
	for text, want := range map[string]trait{
		"short words": 0, twelve: longWord, "abcde-fghij-klmno-pqrst": longWord, "A" + twelve: longWord, "A " + twelve + twelve: longWord,
		"A" + twelve + twelve: longWord | hugeWord | mixedRun, "A" + twelve + "/" +
			twelve: longWord | mixedRun, "A" + twelve + "+" + twelve: longWord | mixedRun,
		"1234 5678 9012 3": manyDigits,
	} {
		if got := traitsOf(text); got != want {
			t.Errorf("%s: got %b", text, got)
		}
	}
}
