package evidence

import (
	"slices"
	"strings"
	"sync"

	"sweep/digest/field"
	"sweep/digest/shell"
)

// ruleWords are all the words that a rule asks for: programs, verbs and flags.
var ruleWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, rule := range rules() {
		for choices := range strings.FieldsSeq(rule.programs + " " + rule.verbs + " " + rule.flags) {
			for word := range strings.SplitSeq(choices, "|") {
				words[word] = true
			}
		}
	}
	return words
})

// MayBeWork is the quick test that lets most commands go unparsed. It passes every command
// that a rule matches or that redirects to a file, also while it is still escaped as JSON.
func MayBeWork(command string) bool {
	if len(command) > shell.MaxScript {
		return false
	}
	if mayRedirect(command) {
		return true
	}
	words := ruleWordsIn(command)
	for _, program := range words {
		for _, rule := range rulesByProgram()[program] {
			if rule.mayMatch(command, words) {
				return true
			}
		}
	}
	return false
}

// ruleWordsIn lists the words of a command that some rule asks for.
func ruleWordsIn(command string) (words []string) {
	start := 0
	for end := 0; end <= len(command); end++ {
		if end < len(command) && isWordByte(command[end]) {
			continue
		}
		if word := command[start:end]; word != "" {
			words = appendRuleWord(words, word)
			// An escape of JSON ends a word. The same letters can start a name in a Windows path, so both readings count.
			if start > 0 && command[start-1] == '\\' && strings.IndexByte("nrt", word[0]) >= 0 {
				words = appendRuleWord(words, word[1:])
			}
		}
		start = end + 1
	}
	return words
}

func appendRuleWord(words []string, word string) []string {
	word = strings.TrimSuffix(word, ".exe")
	if word == "" || len(word) >= 32 || ruleWordLengths()[word[0]]&(1<<len(word)) == 0 {
		return words
	}
	if word[0] != '-' {
		word = strings.ToLower(word) // PowerShell ignores case
	}
	if ruleWords()[word] && !slices.Contains(words, word) {
		return append(words, word)
	}
	return words
}

// ruleWordLengths has, for each first letter, a bit for the length of each rule word. That rules out most words with no lookup.
var ruleWordLengths = sync.OnceValue(func() *[256]uint32 {
	var lengths [256]uint32
	for word := range ruleWords() {
		lengths[word[0]] |= 1 << len(word)
		lengths[strings.ToUpper(word)[0]] |= 1 << len(word)
	}
	return &lengths
})

func isWordByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '-' || b == '.' || b == '_'
}

// mayMatch reports whether a command has the rule's verbs and one of its flags, in any order.
func (rule *rule) mayMatch(command string, words []string) bool {
	if isOneOf("<<", rule.flags) { // an inline script, most of which only read
		return mayWriteFiles(command)
	}
	for choices := range strings.FieldsSeq(rule.verbs + " " + rule.flags) {
		if !slices.ContainsFunc(words, func(word string) bool { return isOneOf(word, choices) }) {
			return false
		}
	}
	return true
}

// mayRedirect reports whether a command may redirect its output to a file.
func mayRedirect(command string) bool {
	for i := range len(command) {
		if command[i] == '>' && redirectsToFile(command[:i], command[i+1:]) {
			return true
		}
	}
	return strings.Contains(command, `\u003e`) // a ">", as some encoders of JSON write it
}

// redirectsToFile reports whether a ">" may be followed by a file's name, and is no arrow or comparison.
func redirectsToFile(before, after string) bool {
	after = strings.TrimLeft(after, "> ")
	isArrow := strings.HasSuffix(before, " -") || strings.HasSuffix(before, " =")
	number := field.Digits(after)
	isComparison := number != "" && field.HasAnyPrefix(after[len(number):], " ", ":", ")")
	return !isArrow && !isComparison && !field.HasAnyPrefix(after, "&", "=", "/dev/", "$null")
}
