package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// The functions here find where a secret of several words ends: a passphrase, or an app password in groups.

var (
	// connectives start a new clause, and so end a passphrase.
	connectives = wordSet(`and but or so then because if when while which that please for`)
	// fillerWords may stand within a passphrase. After its first word, they show that a sentence goes on.
	fillerWords = wordSet(`a an the is are was be been to in on at of as by with from into via using it its this not no never now still only
		also too very just always already will should must can has have does they we you i my your our there here than what`)
	// programs may follow a variable that is set for one command.
	programs = wordSet(`bash bun bundle cargo composer deno docker dotnet flask gh git go gradle helm java just kubectl make mix mongosh mvn mysql
		mysqldump node npm npx php pip pnpm poetry psql pytest python python3 rails rake restic ruby sh ssh sshpass sudo terraform tox uv yarn`)
)

var wordRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?: [\pL\pN][\pL\pN'!#$%&*@-]*){1,24}`) })

// wordsAfter returns the words that follow a value up to the end of its clause. A word that starts a name, a path or a setting is none.
func wordsAfter(rest string) []string {
	run := wordRun().FindString(rest)
	words, next := strings.Fields(run), rest[len(run):]
	isDotted := len(next) > 1 && next[0] == '.' && !unicode.IsSpace(rune(next[1]))
	startsOther := isDotted || strings.IndexAny(next, ":=/_(") == 0
	if startsOther && len(words) > 0 {
		words = words[:len(words)-1]
	}
	if i := slices.IndexFunc(words, func(word string) bool { return connectives[strings.ToLower(word)] }); i >= 0 {
		words = words[:i]
	}
	return words
}

func lengthOf(words []string) int { return len(strings.Join(append([]string{""}, words...), " ")) }

func isFiller(word string) bool { return fillerWords[strings.ToLower(word)] }

// groupsAfter returns the words that make a code of equal groups with the first, as in "abcd efgh ijkl mnop".
func groupsAfter(first string, words []string) []string {
	if i := slices.IndexFunc(words, func(word string) bool { return len(word) != len(first) || isFiller(word) || programs[word] }); i >= 0 {
		words = words[:i]
	}
	if len(first) < 4 || len(first) > 8 || len(words) < 3 || isFiller(first) {
		return nil
	}
	return words
}

// restOfValue returns how much of what follows a secret's first word belongs to it.
func (n name) restOfValue(joint, first, rest string) int {
	words := wordsAfter(rest)
	if groups := groupsAfter(first, words); groups != nil {
		return lengthOf(groups)
	}
	if len(words) == 0 || n.hint != passwordHint || strings.HasPrefix(n.text, "-") || looksMadeUp(first) {
		return 0
	}
	readsAsCommand := programs[words[0]] || strings.HasPrefix(rest[lengthOf(words):], " -")
	isCommand := strings.HasSuffix(joint, "=") && readsAsCommand
	isProse := isFiller(words[0]) && !n.isOfAPhrase()
	if isCommand || isProse {
		return 0
	}
	return lengthOf(words)
}

func (n name) isOfAPhrase() bool {
	lower := strings.ToLower(n.text)
	return strings.Contains(lower, "phrase") || strings.Contains(lower, "mnemonic")
}

// startsPhrase reports whether a plain word after "the password is" starts a secret, and not a remark about one.
func (n name) startsPhrase(joint string, v candidate, rest string) bool {
	isStated := slices.ContainsFunc(strings.Fields(joint), func(word string) bool { return word == "is" || word == "is:" || word == "to" })
	switch words := wordsAfter(rest); {
	case n.hint != passwordHint || n.isAlsoAWord() || v.text == "":
		return false
	case v.quoted:
		quoted := strings.Fields(v.text)
		readsAsRemark := len(quoted) < 3 || slices.ContainsFunc(quoted, isFiller)
		return len(quoted) > 1 && (isStated || !readsAsRemark)
	case !isStated:
		return len(v.text) == 4 && groupsAfter(v.text, words) != nil
	case isFiller(v.text), isCommonWord(v.text), hasAnySuffix(v.text, "ed", "ing", "ly") && len(v.text) > 4:
		return false
	default:
		fewest := 3
		if n.isOfAPhrase() {
			fewest = 2
		}
		isPhrase := len(words) >= fewest && !slices.ContainsFunc(words, isFiller)
		return isPhrase || groupsAfter(v.text, words) != nil
	}
}
