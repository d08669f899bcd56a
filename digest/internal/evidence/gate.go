package evidence

import (
	"strings"
	"sync"

	"sweep/digest/internal/field"
	"sweep/digest/internal/shell"
)

// A ruleSet has a bit for each rule.
type ruleSet [2]uint64

func (s *ruleSet) add(rule int) { s[rule/64] |= 1 << (rule % 64) }

func (s ruleSet) or(other ruleSet) ruleSet { return ruleSet{s[0] | other[0], s[1] | other[1]} }

func (s ruleSet) and(other ruleSet) ruleSet { return ruleSet{s[0] & other[0], s[1] & other[1]} }

// steps holds a set of rules for each word that a rule can ask for: a program, two verbs and a flag.
type steps [4]ruleSet

// A gate knows the words without which no rule can match.
type gate struct {
	words   map[string]*steps // the rules that ask for a word, at each step
	lengths [256]uint32       // by first byte, a bit for each length that a word has
	last    steps             // the rules that ask for no more after each step
	scripts ruleSet           // the rules for inline scripts, most of which only read
}

var theGate = sync.OnceValue(func() *gate {
	g := &gate{words: map[string]*steps{}}
	for i, rule := range rules() {
		asked := strings.Fields(rule.programs + " " + rule.verbs + " " + rule.flags)
		g.last[len(asked)-1].add(i)
		if isOneOf("<<", rule.flags) {
			g.scripts.add(i)
		}
		for step, choices := range asked {
			for word := range strings.SplitSeq(choices, "|") {
				if g.words[word] == nil {
					g.words[word] = &steps{}
				}
				g.words[word][step].add(i)
				g.lengths[word[0]|' '] |= 1 << len(word)
			}
		}
	}
	return g
})

// advance takes the next word of a command, and reports whether some rule has now had all of its words.
func (g *gate) advance(reached *steps, word, command string) bool {
	if word == "" || len(word) >= 32 || g.lengths[word[0]|' ']&(1<<len(word)) == 0 {
		return false
	}
	if 'A' <= word[0] && word[0] <= 'Z' {
		word = strings.ToLower(word)
	}
	asking := g.words[word]
	if asking == nil {
		return false
	}
	for step := len(reached) - 1; step >= 0; step-- {
		passed := asking[step]
		if step > 0 {
			passed = passed.and(reached[step-1])
		}
		complete := passed.and(g.last[step])
		if complete != (ruleSet{}) && (complete != g.scripts || mayWriteFiles(command)) {
			return true
		}
		reached[step] = reached[step].or(passed)
	}
	return false
}

// MayBeWork is the quick test that lets most commands go unparsed. It passes every command
// that a rule matches or that redirects to a file, also while it is still escaped as JSON.
func MayBeWork(command string) bool {
	if len(command) > shell.MaxScript {
		return false
	}
	g := theGate()
	// A separator ends a command. After a quote, a bracket or an assignment it may not, so what was reached by then is kept.
	var reached, kept steps
	isAssigned := false
	for i := 0; i < len(command); i++ {
		start := i
		for i < len(command) && inWord[command[i]] {
			i++
		}
		if word := strings.TrimSuffix(command[start:i], ".exe"); word != "" {
			isEscaped := start > 0 && command[start-1] == '\\' // as in \n, or in \u003e for ">"
			if g.advance(&reached, word, command) || isEscaped && (strings.HasPrefix(word, "u003") || g.advance(&reached, word[1:], command)) {
				return true
			}
		}
		if i == len(command) {
			break
		}
		switch command[i] {
		case '>':
			if redirectsToFile(command[:i], command[i+1:]) {
				return true
			}
		case '<':
			if g.advance(&reached, "<<", command) {
				return true
			}
		case '=':
			isAssigned = true
		case '"', '\'', '\\', '(', '`':
			kept = reached
		case ';', '|', '\n', '&':
			isRedirection := command[i] == '&' && !strings.HasPrefix(command[i:], "&&")
			if isAssigned || isRedirection {
				kept = reached
			}
			reached, isAssigned = kept, false
			if strings.HasPrefix(command[i:], "&&") {
				i++
			}
		}
	}
	return false
}

var inWord = func() (is [256]bool) {
	for c := range is {
		is[c] = 'a' <= c|' ' && c|' ' <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '.' || c == '_'
	}
	return is
}()

// redirectsToFile reports whether a ">" may be followed by a file's name, and is no arrow or comparison.
func redirectsToFile(before, after string) bool {
	after = strings.TrimLeft(after, "> ")
	isArrow := strings.HasSuffix(before, " -") || strings.HasSuffix(before, " =")
	number := field.Digits(after)
	isComparison := number != "" && field.HasAnyPrefix(after[len(number):], " ", ":", ")")
	return !isArrow && !isComparison && !field.HasAnyPrefix(after, "&", "=", "/dev/", "$null")
}
