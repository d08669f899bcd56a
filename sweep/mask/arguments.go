package mask

import (
	"regexp"
	"strings"
	"sync"
)

// Every client takes a password in its own way: after -p, -P or -k, joined to the flag, or by position alone.
// So a generated password among a command's arguments is known by how it is spelt, and no program is named.

// The lengths of a password that is known so. Longer strings are left to maskRandom.
const shortestGenerated, longestGenerated = 8, 64

// passwordSymbols are those that generators add, and that names do not have.
const passwordSymbols = "!@#$%^&*+?~"

// maskArguments masks each word that looks generated, and has another word before it.
func maskArguments(s string) string {
	var b strings.Builder
	done, previous := 0, ""
	for start, i := 0, 0; i <= len(s); i++ {
		if i < len(s) && s[i] > ' ' {
			continue
		}
		word := s[start:i]
		if len(word) >= shortestGenerated && previous != "" {
			if flag, value, at := splitArgument(previous, word); isGeneratedPassword(flag, value) {
				b.WriteString(s[done:start+at] + Mark)
				done = start + at + len(value)
			}
		}
		if word != "" {
			previous = word
		}
		start = i + 1
	}
	return b.String() + s[done:]
}

// argument matches a word of a command: perhaps a flag or a user's name that is joined to it, then the value, in quotes or not.
var argument = sync.OnceValue(func() *regexp.Regexp {
	const quotes = "[\"'`\\\\]*"
	return regexp.MustCompile(`^` + quotes + `(--?[a-z][\w.-]*[=:]|-[A-Za-z]|/[A-Za-z]+:|[a-z][a-z_]*[%:=])?` + quotes + `(.*?)` + "[\"'`\\\\.,;:)]*$")
})

// splitArgument returns the value in a word, where in the word it starts, and the flag that goes with it, if one does.
func splitArgument(previous, word string) (flag, value string, at int) {
	if sh := shapeOf(word); sh.count[digit] == 0 && sh.runs[upperCase] < 2 { // most words; this only saves time
		return "", "", 0
	}
	m := argument().FindStringSubmatchIndex(word)
	if flag = previous; m[2] >= 0 {
		flag = word[m[2]:m[3]]
	}
	if !strings.HasPrefix(flag, "-") {
		flag = ""
	}
	return flag, word[m[4]:m[5]], m[4]
}

// isGeneratedPassword judges a value by its spelling. After a one-letter flag less is needed, for there it cannot be a word of prose.
func isGeneratedPassword(flag, v string) bool {
	if len(v) < shortestGenerated || len(v) > longestGenerated {
		return false
	}
	return looksRandom(flag, v) && mayBePassword(v)
}

func looksRandom(flag, v string) bool {
	sh, odd := shapeOf(v), oddPairs(v)
	hasBothCases, hasDigits := sh.count[lowerCase] > 0 && sh.count[upperCase] > 0, sh.count[digit] > 0
	hasSymbol := strings.ContainsAny(v, passwordSymbols)
	switch {
	case len(flag) != len("-p"):
		return hasBothCases && (hasDigits && odd >= 0.45 || len(v) >= 12 && odd >= 0.55)
	case hasBothCases && hasDigits && hasSymbol:
		return true
	case hasBothCases:
		return hasDigits && odd >= 0.33 || odd >= 0.45
	}
	return sh.runs[digit] >= 2 && odd >= 0.6
}

// notPassword matches what has a form of its own.
var notPassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[0-9a-f-]+|[0-9A-F-]+|0[xX][0-9a-fA-F_]+|[#@-].*|` + // a hash, a number, a colour, a handle or a flag
		`.*\.[a-zA-Z][a-z0-9]{0,4}(?::[\d:-]+)?|.*\d{4}-?\d\d-?\d\d.*|` + // a file or a time
		`[A-Z]+(?:-[a-z0-9]+)+|[!*&]?[a-z]+\d?\.[A-Z]\w+|` + // an advisory's id, or a field
		`.*[^!-~].*|.*[()\[\]{}<>|,;"'\\` + "`" + `].*|.*(?:=[^=]|\*\*|%[+#.\d]*[sdvqx]\b).*)$`) // another script, code or markup
})

// mayBePassword rules out paths, ids, variables and their like.
func mayBePassword(v string) bool {
	isInParts := (strings.Count(v, "-")+strings.Count(v, "_")+strings.Count(v, "/")+strings.Count(v, ".")+strings.Count(v, ":"))*6 > len(v)
	return !isInParts && !isPlaceholderText(v) && !isPathOrURL(v) && !containsID(v) && !isTestName(v) && !notPassword().MatchString(v)
}

// standards are the names with digits that programmers build other names from.
var standards = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:utf|u?int|float|base|sha|aes|rsa|crc|win|arm|amd|x|p|h|rs|hs|es)-?(?:16|32|64|86|128|256|264|384|512)|` +
		`utf-?8|u?int8|sha1|md5|oauth2|ipv[46]|i18n|l10n|a11y|k8s|e2e|ec2|html5|x509|25519`)
})

// followers lists, for each letter from a to z, the letters that often follow it in English words and programmers' names.
var followers = strings.Fields(`
	bcdfgiklmnprstuvwxy aeijlorsuy acehiklortu adeilorsuy abcdefglmnpqrstvwxy aefilortuy aeghilnorsu aeiortuy abcdefglmnoprstvxz aeosu aeinsu
	adefilostuvy abeimopsuy acdefgiklnostuvy abcdfgiklmnoprstuvwx aehiloprstuy u acdegikmnoprstuvy acehiklmopqstuwy acehilmoprstuwy abcdefgilmnprst aeio aehinors
	aceipt elmnops aeio`)

// oddPairs returns the share of neighbouring characters that would not stand together within a word or a number.
// That is about three quarters in a random string, and under a third in a name, where such pairs are only the joints between its words.
func oddPairs(v string) float64 {
	spelt := standards().ReplaceAllString(v, "_")
	odd := 0.0
	for i := 1; i < len(spelt); i++ {
		a, b := classOf(spelt[i-1]), classOf(spelt[i])
		switch {
		case a == joiner, b == joiner, spelt[i-1] == '.', spelt[i] == '.':
		case b == lowerCase && (a == lowerCase || a == upperCase):
			if !strings.Contains(followers[(spelt[i-1]|0x20)-'a'], spelt[i:i+1]) {
				odd++
			}
		case a == upperCase && b == upperCase: // it may be an acronym
			odd += 0.5
		case a != b, a == other:
			odd++
		}
	}
	return odd / float64(len(v)-1)
}
