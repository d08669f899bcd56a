package mask

import "strings"

type class uint8

const (
	other class = iota
	lowerCase
	upperCase
	digit
	joiner // what base64 and its URL form add
)

func classOf(c byte) class { return classes[c] }

var classes = func() (of [256]class) {
	for c := range of {
		switch {
		case 'a' <= c && c <= 'z':
			of[c] = lowerCase
		case 'A' <= c && c <= 'Z':
			of[c] = upperCase
		case '0' <= c && c <= '9':
			of[c] = digit
		case c == '+' || c == '/' || c == '_' || c == '-':
			of[c] = joiner
		}
	}
	return of
}()

const (
	shortestRandom = 24
	shortestBase64 = 32
)

// maskRandom masks long random strings. Length or entropy alone would also take
// hashes, paths and test names; a mix of cases and scattered digits does not.
func maskRandom(s string) string {
	return replaceRuns(s, func(c class) bool { return c != other }, func(_, run string) string {
		if len(run) >= shortestBase64 && isBase64(run) && !containsID(run) {
			return Mark
		}
		return replaceRuns(run, func(c class) bool { return c != joiner }, func(before, word string) string {
			if isRandom(word) && !isIDPrefix(before) {
				return Mark
			}
			return word
		})
	})
}

// replaceRuns rewrites each run of characters that is long enough to be a secret.
func replaceRuns(s string, inRun func(class) bool, replace func(before, run string) string) string {
	var b strings.Builder
	done := 0
	for start, i := 0, 0; i <= len(s); i++ {
		if i < len(s) && inRun(classOf(s[i])) {
			continue
		}
		if i-start >= shortestRandom {
			b.WriteString(s[done:start] + replace(s[:start], s[start:i]))
			done = i
		}
		start = i + 1
	}
	return b.String() + s[done:]
}

// idPrefixes start the ids of sessions, messages and calls, which are random but no secret.
const idPrefixes = "ses_ cse_ cse- session_ msg_ toolu_ call_ req_"

func isIDPrefix(before string) bool {
	for prefix := range strings.FieldsSeq(idPrefixes) {
		rest, ok := strings.CutSuffix(before, prefix)
		startsAWord := rest == "" || classOf(rest[len(rest)-1]) == joiner
		if ok && startsAWord {
			return true
		}
	}
	return false
}

func containsID(run string) bool {
	for i := range len(run) {
		if classOf(run[i]) == joiner && isIDPrefix(run[:i+1]) {
			return true
		}
	}
	return false
}

type shape struct {
	count, runs [joiner + 1]int // by class
	wordy       int             // letters in what could be words
}

func shapeOf(s string) (sh shape) {
	for start, i := 0, 1; i <= len(s); i++ {
		c := classOf(s[start])
		if i < len(s) && classOf(s[i]) == c {
			continue
		}
		sh.count[c] += i - start
		sh.runs[c]++
		if c == lowerCase && i-start >= 3 && strings.ContainsAny(s[start:i], "aeiouy") {
			sh.wordy += i - start + 1
		}
		start = i
	}
	return sh
}

func isRandom(word string) bool {
	sh := shapeOf(word)

	return sh.count[lowerCase] > 0 && sh.count[upperCase] > 0 && sh.runs[digit] >= 3 && sh.wordy*10 < len(word)*6 && !isTestName(word)
}

func isTestName(word string) bool {
	return strings.HasPrefix(word, "Test") || strings.HasPrefix(word, "Benchmark")
}

// isBase64 knows it by how evenly and how often its cases change.
func isBase64(run string) bool {
	sh := shapeOf(run)
	changes := sh.runs[lowerCase] + sh.runs[upperCase] + sh.runs[digit]
	return min(sh.count[lowerCase], sh.count[upperCase])*5 >= len(run) && sh.count[joiner]*7 <= len(run) &&
		changes*10 >= len(run)*4 && sh.wordy*100 < len(run)*45
}
