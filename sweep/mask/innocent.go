package mask

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The functions here tell the innocent matches of a rule from its secrets.

func last(groups []string) string {
	return strings.TrimRight(strings.Trim(groups[len(groups)-1], `\"'`), ".,;:)]}*")
}

func hasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

// isWords reports whether a match reads like a branch name: short lower-case words between dashes.
func isWords(groups []string) bool {
	words := strings.FieldsFunc(last(groups), func(r rune) bool { return r == '-' || r == '_' })
	return len(words) > 3 && !slices.ContainsFunc(words, func(word string) bool {
		if isNumber := strings.Trim(word, "0123456789") == ""; isNumber {
			return len(word) > 6
		}
		isMixed := hasDigit(word) || word != strings.ToLower(word)
		return len(word) > 3 && isMixed || len(word) > 14
	})
}

// isPlaceholder reports whether a value only stands for a secret.
func isPlaceholder(groups []string) bool { return isPlaceholderText(last(groups)) }

func isPlaceholderText(v string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(v), prefix) }
	isPasswordLike := hasDigit(v) && strings.ContainsFunc(v, unicode.IsLower)
	switch {
	case starts("$") && !isPasswordLike, len(v) > 2 && starts("%") && strings.HasSuffix(v, "%"): // a variable
	case slices.ContainsFunc([]string{"${", "$(", "<", "{", "your-", "your_", strings.TrimSuffix(Mark, "]")}, starts):
	case hasAnySuffix(v, "_xxxx", "xxxxxxxx"), strings.Trim(v, "*x.…") == "":
	case v == "%s", strings.Trim(v, "[]") == "REDACTED", strings.HasPrefix(Mark, v):
	default:
		return false
	}
	return true
}

func isNotValue(groups []string) bool { return !looksLikeValue(last(groups)) }

// isPlainDSN tells name:password@host from an image's digest or a module's version.
func isPlainDSN(groups []string) bool {
	whole := groups[0]
	isDriver := strings.HasSuffix(whole, "(") || strings.HasSuffix(whole, "@/")
	if isPlaceholder(groups) || strings.HasSuffix(whole, "@sha256:") {
		return true
	}
	return !isDriver && isNotValue(groups)
}

// isPlainWord reports whether an unquoted value is an ordinary word.
func isPlainWord(groups []string) bool {
	quoted := strings.ContainsAny(groups[len(groups)-1][:1], `"'`)
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' }
	isWord := !quoted && !strings.ContainsFunc(strings.TrimRight(last(groups), "?!"), isOdd)
	return isWord || isPlaceholder(groups)
}

func isPlainAuthorization(groups []string) bool {
	scheme := groups[1]
	isShortAndAlone := scheme == "" && len(last(groups)) < 16
	if isShortAndAlone || isCommonWord(last(groups)) {
		return isPlainWord(groups)
	}
	return isPlaceholder(groups)
}

// isCommonWord knows the words that follow a secret's name in code and in prose.
func isCommonWord(v string) bool {
	const words = ` a an the and or is are was to for in of on if it no not yes flag option header auth token tokens password secret key value
		string str bytes int bool true false null nil none undefined required optional missing invalid expired empty set unset use your read write `
	return slices.Contains(strings.Fields(words), strings.ToLower(v))
}

func isNotMail(groups []string) bool {
	if isLogin := groups[0] != groups[2]; isLogin { // by the command before it, or the path after it
		return true
	}
	local, domain, _ := strings.Cut(groups[2], "@")
	first, _, _ := strings.Cut(domain, ".")
	isNumber := strings.Trim(first, "0123456789") == ""
	isTag := !isNumber && hasDigit(first) && strings.Trim(first, "v0123456789x") == ""
	isVersion := isNumber && strings.Count(domain, ".") > 1
	return local == "git" || isTag || isVersion || strings.HasSuffix(domain, ".service")
}

// isPlainParameter judges a long value in a query by its name, and else by its looks.
func isPlainParameter(groups []string) bool {
	name, v := strings.Join(splitName(groups[1]), ""), last(groups)
	switch {
	case slices.Contains([]string{"sig", "key", "appid", "appkey"}, name) || strings.HasSuffix(name, "signature"):
		return isPlaceholderText(v)
	case slices.Contains([]string{"code", "ticket", "otp", "invite"}, name):
		return !hasDigit(v)
	}
	namesRevision := hasAnySuffix(name, "id", "sha", "hash", "commit", "ref", "rev", "diff")
	return namesRevision || !looksLikeKey(v) || isID(v)
}

// isPlainSegment keeps the hashes and ids in the addresses of code, documents and traces.
func isPlainSegment(groups []string) bool {
	const places = "github gitlab bitbucket notion. /commit /blob /tree /raw /compare /archive /src /trace /events"
	_, afterLabel, _ := strings.Cut(strings.Replace(groups[2], "_", "-", 1), "-") // as in "private-…"
	return !(looksLikeKey(groups[2]) || looksLikeKey(afterLabel)) || containsAny(groups[1], strings.Fields(places))
}

func isNotCard(groups []string) bool {
	parts := strings.FieldsFunc(groups[1], func(r rune) bool { return r == ' ' || r == '-' })
	if len(parts) == 4 { // a list of pull requests has numbers that differ and lie close together
		numbers := make([]int, len(parts))
		for i, part := range parts {
			numbers[i], _ = strconv.Atoi(part)
		}
		if slices.Sort(numbers); numbers[3]-numbers[0] < 500 && len(slices.Compact(numbers)) == 4 {
			return true
		}
	}
	digits, sum := strings.Join(parts, ""), 0
	isMastercard := len(digits) == 16 && digits[1] >= '2' && digits[1] <= '7'
	if digits[0] == '2' && !isMastercard { // a date and time
		return true
	}
	for i := range len(digits) { // Luhn
		d := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 != 0
}
