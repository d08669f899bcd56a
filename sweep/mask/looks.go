package mask

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// The functions here judge a value by its looks alone.

func isPathOrURL(v string) bool { return strings.Contains(v, "://") || isPath(v) }

// isPath takes a leading slash for a path's only if a word follows, for a made-up secret can start with one too.
func isPath(v string) bool {
	rest, isRooted := strings.CutPrefix(v, "/")
	first, _, hasMore := strings.Cut(rest, "/")
	isWord := !strings.ContainsFunc(first, func(r rune) bool { return !unicode.IsLetter(r) })
	isAbsolute := isRooted && hasMore && isWord && !isBase64(v)
	return isAbsolute || strings.HasPrefix(v, "~/") || strings.HasPrefix(v, "./") || strings.HasPrefix(v, "../")
}

var shapes = sync.OnceValue(func() (s struct{ id, technical *regexp.Regexp }) {
	s.id = regexp.MustCompile(`^(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{40}|(?:ses|cse|session|msg|toolu|call|req)_\w+)$`)
	s.technical = regexp.MustCompile(`(?i)^(?:` +
		`[~<>#(+-]?v?[\d.,:/_%+x-]+[a-z]{0,7}|\d{4}-\d\d-\d\d[T-].*|` + // a quantity, a version or a time
		`(?:sha|aes|md|rsa|hs|rs|es|ed|base|utf|x|oauth|argon|pbkdf|u?int|float|http|tls|ipv|k|s|ec|rfc|iso)-?\d+[\w-]{0,5}|` + // a standard
		`.*\.[a-z]{1,5}(?::\d+(?:[:-]\d+)?)?|.*[a-z][(\[{].*|\w+=[^=].*|` + // a file, a call or an assignment
		`(?-i:[A-Z]+-\d+|[A-Z]+(?:_[A-Z]+\d*|_\d+)+))$`) // a ticket or a variable
	return s
})

// isID knows the hashes and ids that stand after "session" or "key" far more often than secrets do.
func isID(v string) bool { return shapes().id.MatchString(v) }

// looksLikeValue tells what nobody would write as a word, a number or an identifier.
func looksLikeValue(v string) bool {
	if len(v) < 6 || isPlaceholderText(v) || isPathOrURL(v) || v[0] == '-' || strings.ContainsFunc(v, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return false
	}
	sh := shapeOf(v)
	letters := sh.count[lowerCase] + sh.count[upperCase]
	isScattered := sh.runs[digit] >= 3 && letters >= 4 && sh.count[other] == 0 && sh.count[joiner] == 0
	switch {
	case letters == 0, !isScattered && shapes().technical.MatchString(v):
		return false
	}
	words := splitName(v)
	isIdentifier := len(words) >= 3 && sh.runs[digit] <= 1 && sh.wordy*10 >= len(v)*8 && !unicode.IsDigit(rune(v[len(v)-1]))
	hasSymbol := strings.ContainsAny(strings.TrimRight(v[1:], "!?"), "!@#$%^&")
	isGibberish := len(v) >= 12 && sh.count[joiner]+sh.count[other] == 0 && sh.runs[upperCase] >= 3 && sh.wordy*2 < len(v)
	hasOddDigit := sh.count[digit] > 0 && !isIdentifier
	return hasOddDigit || hasSymbol || isGibberish
}

// looksMadeUp is stricter than looksLikeValue: it leaves commit hashes and names such as OAuth2Client.
func looksMadeUp(v string) bool {
	if len(v) < 8 || !looksLikeValue(v) || isID(v) || isTestName(v) {
		return false
	}
	sh := shapeOf(v)
	isLongHex := len(v) >= 24 && strings.Trim(v, "0123456789abcdef") == ""
	isMixed := sh.count[lowerCase] > 0 && sh.count[upperCase] > 0 && sh.count[digit] > 0 && sh.wordy*10 < len(v)*7
	return isLongHex || isMixed && !strings.ContainsAny(v, "._-")
}

// looksLikeKey knows a part of an address that a machine drew at random: long hex, or mixed cases and digits with few words.
func looksLikeKey(v string) bool {
	sh := shapeOf(v)
	isHex := len(v) >= 24 && sh.count[digit] < len(v) && strings.Trim(strings.ToLower(v), "0123456789abcdef") == ""
	isMixed := sh.count[lowerCase] > 0 && sh.runs[upperCase] >= 3 && sh.count[digit] > 0
	isUnbroken := sh.count[other] == 0 && sh.count[joiner]*6 <= len(v)
	return isHex || isMixed && isUnbroken && sh.wordy*2 < len(v) && !containsID(v)
}
