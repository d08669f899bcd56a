package evidence

import (
	"cmp"
	"strings"
	"sync"

	"sweep/digest/internal/field"
	"sweep/digest/internal/shell"
)

// A ruleSet has a bit for each rule.
type ruleSet [2]uint64

func (s *ruleSet) add(rule int) { s[rule/64] |= 1 << (rule % 64) }

func (s *ruleSet) addAll(other ruleSet) { s[0], s[1] = s[0]|other[0], s[1]|other[1] }

func (s ruleSet) meets(other ruleSet) bool { return s[0]&other[0] != 0 || s[1]&other[1] != 0 }

// A gate knows the words without which no rule can match.
type gate struct {
	words   map[string]gateWord
	lengths [256]uint32 // by first byte, a bit for each length that a word has
	always  ruleSet     // the rules for which the program is enough
}

// A gateWord is the program of some rules, and the telling verb or flag of others.
type gateWord struct{ program, trigger ruleSet }

var theGate = sync.OnceValue(func() *gate {
	g := &gate{words: map[string]gateWord{}}
	note := func(choices string, set func(*gateWord)) {
		for word := range strings.SplitSeq(choices, "|") {
			entry := g.words[word]
			set(&entry)
			g.words[word] = entry
			g.lengths[word[0]|' '] |= 1 << len(word)
		}
	}
	for i, rule := range rules() {
		note(rule.programs, func(w *gateWord) { w.program.add(i) })
		if trigger := cmp.Or(rule.flags, rule.verbs[strings.LastIndex(rule.verbs, " ")+1:]); trigger != "" {
			note(trigger, func(w *gateWord) { w.trigger.add(i) })
		} else {
			g.always.add(i)
		}
	}
	return g
})

// MayBeWork is the quick test that lets most commands go unparsed. It passes every command
// that a rule matches or that redirects to a file, also while it is still escaped as JSON.
func MayBeWork(command string) bool {
	if len(command) > shell.MaxScript {
		return false
	}
	g := theGate()
	programs, triggers := ruleSet{}, g.always
	look := func(word string) {
		if word != "" && len(word) < 32 && g.lengths[word[0]|' ']&(1<<len(word)) != 0 {
			if 'A' <= word[0] && word[0] <= 'Z' {
				word = strings.ToLower(word)
			}
			entry := g.words[word]
			programs.addAll(entry.program)
			triggers.addAll(entry.trigger)
		}
	}
	for i := 0; i < len(command) && !programs.meets(triggers); {
		start := i
		for i < len(command) && inWord(command[i]) {
			i++
		}
		word := strings.TrimSuffix(command[start:i], ".exe")
		switch {
		case word == "" && command[i] == '>' && redirectsToFile(command[i+1:]):
			return true
		case word == "":
			if command[i] == '<' {
				look("<<")
			}
			i++
		case start > 0 && command[start-1] == '\\':
			if strings.HasPrefix(word, "u003") { // an escaped ">" or "<"
				return true
			}
			look(word[1:]) // after an escape such as \n
			look(word)
		default:
			look(word)
		}
	}
	return programs.meets(triggers)
}

func inWord(c byte) bool {
	return 'a' <= c|' ' && c|' ' <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '.' || c == '_'
}

// redirectsToFile reports whether what follows a ">" may be a file's name.
func redirectsToFile(after string) bool {
	return !field.HasAnyPrefix(strings.TrimLeft(after, "> "), "&", "=", "/dev/", "$null")
}
