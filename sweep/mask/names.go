package mask

import (
	"slices"
	"strings"
	"unicode"
)

// A hint is what a name says about the value beside it.
type hint int

const (
	noHint       hint = iota
	weakHint          // "key": most are those of maps and tables
	secretHint        // a token or an API key, which a machine made up
	passwordHint      // which a person may have chosen, so it can be any word
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	passwordWords = wordSet(`pass pw pwd passcode psk mnemonic passe passwort kennwort senha contraseña пароль identified
		dbpass dbpwd rootpw bindpw storepass keypass requirepass userpass passin passout`)
	passwordPairs = wordSet(`secure-string seed-phrase recovery-phrase pass-phrase secret-phrase`)
	secretWords   = wordSet(`credential credentials creds auth masterauth apikey accesskey secretkey privatekey privkey authkey appkey sessionid`)
	weakWords     = wordSet(`key keys secrets pat salt pepper hmac cookie session sid login`)

	// keyKinds make a secret of the "key" that follows them.
	keyKinds = wordSet(`api access private secret account signing encryption master license licence auth app admin client
		subscription service shared deploy write consumer application storage`)
	// aboutWords follow a telling word in names that say something about a secret and do not contain it, as in TOKEN_URL.
	aboutWords = wordSet(`name names file filename path dir url uri endpoint host type kind length len size count limit max min usage ttl
		timeout expiry expires expiration at header field prefix pattern regex env var ref arn policy mode method provider store source
		enabled required reset error rate budget user username stdin label`)

	// stems are parts of every telling word, so a text without one has no telling name.
	stems = strings.Fields(`pass phrase mnemonic pw psk kennwort senha contrase парол identified secret secure token cred auth key
		sessi sid pat salt pepper hmac cookie login`)
)

// splitName returns the words of a name in lower case: DB_PASSWORD_2, dbPassword2 and db.password-2 have the same three.
func splitName(name string) (words []string) {
	runes, start := []rune(name), 0
	for i := 0; i <= len(runes); i++ {
		isGap := i == len(runes) || !unicode.In(runes[i], unicode.Letter, unicode.Digit)
		switch {
		case i <= start:
		case isGap, startsWord(runes, i):
			words, start = append(words, strings.ToLower(string(runes[start:i]))), i
		}
		if isGap {
			start = i + 1
		}
	}
	return words
}

func startsWord(runes []rune, i int) bool {
	previous, this := runes[i-1], runes[i]
	endsAcronym := i+1 < len(runes) && unicode.IsLower(runes[i+1])
	startsAHump := unicode.IsLower(previous) || endsAcronym
	isCapitalised := unicode.IsUpper(this) && startsAHump
	return isCapitalised || unicode.IsDigit(previous) != unicode.IsDigit(this)
}

// hintOf judges a name. The word before it counts too, for "API key" in a sentence.
func hintOf(before, name string) (h hint) {
	isVariable := strings.Contains(name, "_KEY") || strings.HasPrefix(name, "KEY_")
	previous := strings.ToLower(before)
	for _, word := range splitName(name) {
		switch {
		case passwordWords[word] || hasAnySuffix(word, "password", "passwd", "passphrase") || passwordPairs[previous+"-"+word]:
			h = passwordHint
		case secretWords[word], hasAnySuffix(word, "secret", "token"), word == "key" && keyKinds[previous], word == "key" && isVariable:
			h = max(h, secretHint)
		case weakWords[word]:
			h = max(h, weakHint)
		case aboutWords[word], word == "id" && previous != "secret":
			h = min(h, weakHint)
		}
		previous = word
	}
	return h
}

func hasAnySuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

func hasStem(lower string) bool { return containsAny(lower, stems) }

func inName(r rune) bool {
	isLetter := r < 0x530 && unicode.IsLetter(r) // alphabets up to Cyrillic
	return isLetter || unicode.IsDigit(r) || r == '_' || r == '-' || r == '.'
}

// maskNamed masks the values that stand beside telling names.
func maskNamed(s string) string {
	var b strings.Builder
	done, before := 0, ""
	for at := 0; at < len(s); {
		skip := strings.IndexFunc(s[at:], inName)
		if skip < 0 {
			break
		}
		start := at + skip
		at = len(s) - len(strings.TrimLeftFunc(s[start:], inName))
		n := name{text: strings.TrimRight(s[start:at], ".-"), before: s[done:start]}
		if hasStem(strings.ToLower(n.text)) {
			n.hint, n.after = hintOf(before, n.text), s[start+len(n.text):]
		}
		before = n.text
		if n.hint == noHint {
			continue
		}
		if from, to := n.valueAfter(); to > from {
			b.WriteString(s[done:start] + n.text + n.after[:from] + Mark)
			done = start + len(n.text) + to
			at = done
		} else if from, to := n.valueBefore(); to > from {
			b.WriteString(n.before[:from] + Mark)
			done += to
		}
	}
	return b.String() + s[done:]
}
