package mask

// A trait of a text is a second gate, for the rules whose keywords are common.
type trait int

const (
	longWord   trait = 1 << iota // ten letters and digits in a row, or a word of 20 with dashes
	hugeWord                     // 24 or more, with a capital
	manyDigits                   // thirteen or more
	mixedRun                     // 24 or more of the characters of base64, with a capital
)

func traitsOf(s string) (t trait) {
	var (
		run     = 0  // where the current stretch of letters and digits began
		word    = 0  // the same, with "-" and "_" allowed in it
		joined  = 0  // the same, with "+" and "/" allowed too
		capital = -1 // where the last capital was
		digits  = 0  // how many there were
	)
	for i := 0; i <= len(s); i++ {
		c := other
		if i < len(s) {
			c = classOf(s[i])
		}
		switch c {
		case lowerCase:
			continue
		case upperCase:
			capital = i
			continue
		case digit:
			digits++
			continue
		}
		if i-run >= 10 || i-word >= 20 {
			t |= longWord
		}
		if i-word >= 24 && capital >= word {
			t |= hugeWord
		}
		if i-joined >= shortestRandom && capital >= joined {
			t |= mixedRun
		}
		if run = i + 1; c == other {
			word, joined = run, run
		} else if s[i] == '+' || s[i] == '/' {
			word = run
		}
	}
	if digits >= 13 {
		t |= manyDigits
	}
	return t
}
