package mask

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// A name is a telling name with the text on each side of it.
type name struct {
	before, text, after string
	hint                hint
}

// A bond is what joins a name to its value.
type bond struct {
	pattern *regexp.Regexp
	firm    bool // it assigns, so that even a plain word is the value
}

const (
	quotes  = "\"'`"
	closers = `^(?:\\?["'` + "`" + `*\])])*`
	// fillers may stand between a name and its value in a sentence or a call.
	fillers = `(?:(?:is|was|to|as|by|be|now|set|still|just|should|will|has|been|changed|reset|value|here|it's|ist|es|est|é|or|default)\b[\s:=]+)*`
)

var bonds = sync.OnceValue(func() []bond {
	firm := func(pattern string) bond { return bond{regexp.MustCompile(`(?i)` + closers + pattern), true} }
	loose := func(pattern string) bond { return bond{regexp.MustCompile(`(?i)` + closers + pattern), false} }
	return []bond{
		firm(`(?::? ?[&*]?(?:'static )?(?:str|string|text|\[\]byte|\w*secret\w*)\??|\[\]?) *:?= *`),  // a declaration with a type
		firm(`[ \t]*(?::=|=>|\?=|<-|:-|[:=：＝])\**[ \t]*(?:[|>]-?\s+)?`),                              // an assignment, or a block in YAML
		firm(`[\s,]*(?:\\?["'])?(?:(?:parameter)?value(?:\\?["'])?\s*[:=]\s*|--(?:body|value)[ =])`), // a name and value pair
		loose(`(?:</[\w:-]+>\s*<[\w:-]+)?>\s*(?:<!\[CDATA\[)?`),                                      // markup
		loose(`\s*(?:->|\|\||\?\?|===?|!==?|-b\b|--[a-z-]+|[(,|:=：→—–-])?\**\s*` + fillers),          // a call, a table, a command or a sentence
		loose(` (?:for|of|on|in|to|we|i|you)(?: \S+){1,5}?(?: is| was| to| =|:):?\s+` + fillers),     // "the password for staging is"
		loose(`(?: is| are| with| as)?:?\s+[\w.@-]+(?: ?/ ?|:)`),                                     // "credentials: admin / …"
	}
})

// valueAfter returns where in n.after the secret stands, or an empty range.
func (n name) valueAfter() (from, to int) {
	for _, b := range bonds() {
		joint := b.pattern.FindString(n.after)
		if joint == "" {
			continue
		}
		v := readValue(n.after[len(joint):])
		from = len(joint) + v.start
		to = from + len(v.text)
		isAssigned := b.firm && n.isAssigned(joint, v)
		if isAssigned || n.isBeside(joint, v) || n.startsPhrase(joint, v, n.after[to:]) {
			return from, to + n.restOfValue(joint, v.text, n.after[to:])
		}
	}
	return n.valueNearby()
}

// valueNearby takes the first of the next few words that nobody would choose for anything but a secret.
func (n name) valueNearby() (from, to int) {
	const words = 6
	if n.hint == weakHint && !strings.EqualFold(n.text, "login") {
		return 0, 0
	}
	isGap := func(r rune) bool { return strings.ContainsRune(quotes+` ,()[]{}<>=:;/\|*`, r) }
	line, _, _ := strings.Cut(n.after, "\n")
	line, _, _ = strings.Cut(line, ". ")
	count := 0
	for word := range strings.FieldsFuncSeq(line, isGap) {
		from += strings.Index(line[from:], word)
		if word = strings.TrimRight(word, "."); looksMadeUp(word) {
			return from, from + len(word)
		}
		if count++; count == words {
			break
		}
		from += len(word)
	}
	return 0, 0
}

var introduction = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[\s"'` + "`" + `])([^\s"'` + "`" + `]+)["'` + "`" + `]? (?:as|is|for) (?:the|my|your|our) (?:[\w-]+ ){0,2}$`)
})

// valueBefore finds the secret of "use … as the password" in n.before.
func (n name) valueBefore() (from, to int) {
	const longest = 200
	offset := max(0, len(n.before)-longest)
	endsPhrase := !strings.HasPrefix(n.after, " ") || strings.HasPrefix(n.after, " for ") || strings.HasPrefix(n.after, " and ")
	if n.hint == weakHint || !endsPhrase || !strings.HasSuffix(n.before, " ") {
		return 0, 0
	}
	m := introduction().FindStringSubmatchIndex(n.before[offset:])
	if m == nil || !looksLikeValue(n.before[offset+m[2]:offset+m[3]]) {
		return 0, 0
	}
	return offset + m[2], offset + m[3]
}

// A candidate is the text that may be a secret, without its quotes.
type candidate struct {
	text   string
	start  int
	quoted bool // as a string is; backticks only mark code
}

func readValue(s string) (v candidate) {
	for _, opening := range []string{`\"`, `"`, `'`, "`", `b"`, `b'`, `@"`, "“", "‘"} {
		if rest, found := strings.CutPrefix(s, opening); found {
			closing := strings.NewReplacer("b", "", "@", "", "“", "”", "‘", "’").Replace(opening)
			rest, _, _ = strings.Cut(rest, "\n")
			rest, _, _ = strings.Cut(rest, closing)
			if strings.HasPrefix(rest, " ") { // the quote closed something else
				return candidate{}
			}
			return candidate{text: rest, start: len(opening), quoted: opening != "`"}
		}
	}
	if end := strings.IndexFunc(s, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(quotes+"，。", r) }); end >= 0 {
		s = s[:end]
	}
	s, _, _ = strings.Cut(s, "</")
	return candidate{text: strings.TrimRight(s, `.,;:)]}>*\`)}
}

// isAssigned reports whether what a firm bond gives to the name is a secret, and no code, count or placeholder.
func (n name) isAssigned(joint string, v candidate) bool {
	if len(v.text) < 3 || isPlaceholderText(v.text) || isCommonWord(v.text) || isPath(v.text) || strings.EqualFold(v.text, n.text) {
		return false
	}
	isVariable := n.text == strings.ToUpper(n.text) // as in an environment file
	isTight := strings.HasSuffix(joint, "=") && !strings.Contains(joint, " ")
	isVariableOrFlag := isVariable || strings.HasPrefix(n.text, "-")
	isSetting := isTight && isVariableOrFlag
	isStatedPassword := n.hint == passwordHint && !strings.Contains(joint, "= ")
	isCall := strings.ContainsAny(v.text, "(.[") && !looksLikeValue(v.text) && !looksMadeUp(v.text)
	isExpression := isCall || strings.IndexAny(v.text, "&*[") == 0
	_, err := strconv.ParseFloat(v.text, 64)
	switch {
	case strings.IndexAny(v.text, "=:") == 0, isExpression && !v.quoted && !isSetting && !isStatedPassword:
		return false
	case n.hint == weakHint:
		return false // isBeside takes it if it looks like a key
	case n.isAlsoAWord():
		isTightWord := isTight && err != nil
		isQuotedWord := v.quoted && !strings.Contains(v.text, " ") && strings.Contains(joint, "=")
		return isTightWord || isQuotedWord
	case n.hint == passwordHint:
		return true
	case err == nil:
		return len(v.text) >= 9 // not a count
	}
	isPhrase := strings.Contains(v.text, " ") && !strings.Contains(joint, "=")
	isLiteral := v.quoted && !isPhrase
	isLong := len(v.text) >= 24 && hasDigit(v.text)
	return isLiteral || isTight || isVariable || isLong || n.isSetInYAML(joint, v)
}

// isSetInYAML tells an unquoted value in a settings file from a variable or a type in code, which are made of words.
func (n name) isSetInYAML(joint string, v candidate) bool {
	if joint != ": " || v.quoted {
		return false
	}
	sh := shapeOf(v.text)
	isScrambled := len(v.text) >= 8 && sh.wordy*2 < len(v.text) && sh.count[lowerCase] > 0
	isOneWord := sh.count[lowerCase] == len(v.text) && len(wordsAfter(n.after[len(joint)+len(v.text):])) == 0
	isKeysWord := isOneWord && strings.ContainsAny(n.text, "_-")
	return isScrambled || isKeysWord
}

// isAlsoAWord knows the names that mostly mean something else: an everyday word, as in
// "PASS: TestExport", or an identifier that only starts with the telling one, as tokenParser does.
func (n name) isAlsoAWord() bool {
	if strings.Contains(n.text, "_") {
		return false
	}
	words := splitName(n.text)
	count := len(words)
	isLongFlag := count > 1 && strings.HasPrefix(n.text, "--")
	isEveryday := slices.ContainsFunc(words, func(word string) bool { return everydayWords[word] })
	if isEveryday && !isLongFlag {
		return true
	}
	return count > 1 && hintOf(words[count-2], words[count-1]) == noHint
}

var everydayWords = wordSet("pass pw pwd passe identified auth credentials credential")

// resourceName is how a stored secret is called, as in "kubectl delete secret stripe-webhook-v2".
var resourceName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[a-z]{2,14}-)+v?\d{1,4}$`) })

// isBeside reports whether a value is a secret by its looks, whatever joins it to the name.
func (n name) isBeside(joint string, v candidate) bool {
	isWord := len(v.text) >= 4 && !isPlaceholderText(v.text) && !isCommonWord(v.text) && !isPathOrURL(v.text)
	isPassword := n.hint == passwordHint && !n.isAlsoAWord()
	switch {
	case n.hint == weakHint:
		return len(v.text) >= 16 && looksLikeValue(v.text) && !isID(v.text)
	case strings.EqualFold(n.text, "identified") && v.quoted:
		return isWord
	case n.isAlsoAWord():
		return looksLikeValue(v.text) && !isTestName(v.text) && !strings.ContainsAny(v.text, `=.|\-[`)
	case n.text == "secret" && joint == " " && resourceName().MatchString(v.text):
		return false
	case looksLikeValue(v.text):
		return true
	case !isWord:
		return false
	case strings.HasPrefix(n.text, "--") && joint == " ": // a flag's argument
		mayBeSecret := isPassword || v.quoted || len(v.text) >= 12
		return mayBeSecret && !strings.HasPrefix(v.text, "-")
	case strings.HasSuffix(n.before, "<") && joint == ">":
		return strings.HasPrefix(n.after[1+len(v.text):], "</")
	}
	isPIN := len(v.text) >= 6 && strings.Trim(v.text, "0123456789") == ""
	isVariableAndValue := n.text == strings.ToUpper(n.text) && v.text != strings.ToUpper(v.text)
	isListed := strings.Contains(joint, ",") && !isVariableAndValue
	isQuotedWord := v.quoted && !isListed && !strings.Contains(v.text, " ")
	return isPassword && (isQuotedWord || isPIN)
}
