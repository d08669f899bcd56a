package evidence

import (
	"strings"
	"sync"

	"sweep/digest/internal/field"
	"sweep/digest/internal/shell"
)

// A ruleSet has a bit for each rule.
type ruleSet struct{ low, high uint64 }

const mostRules = 128

func (s *ruleSet) add(rule int) {
	if rule < 64 {
		s.low |= 1 << rule
	} else {
		s.high |= 1 << (rule - 64)
	}
}

func (s ruleSet) or(other ruleSet) ruleSet { return ruleSet{s.low | other.low, s.high | other.high} }

func (s ruleSet) and(other ruleSet) ruleSet { return ruleSet{s.low & other.low, s.high & other.high} }

// steps holds a set of rules for each word that a rule can ask for: a program, two verbs and a flag.
type steps [4]ruleSet

// A gate knows the words without which no rule can match.
type gate struct {
	words   [2048]*gateWord // by slotOf; nearly every word of a command meets an empty slot
	last    steps           // the rules that ask for no more after each step
	scripts ruleSet         // the rules for inline scripts, most of which only read
}

type gateWord struct {
	text   string
	asking steps     // the rules that ask for it, at each step
	next   *gateWord // in the same slot
}

// slotOf is a hash that costs the same for every word, and ignores case.
func slotOf(word string) uint32 {
	return (uint32(word[0]|' ') | uint32(word[len(word)/2]|' ')<<8 | uint32(word[len(word)-1]|' ')<<16 | uint32(len(word))<<24) * 0x9E3779B1 >> 21
}

var theGate = sync.OnceValue(func() *gate {
	g := &gate{}
	for i, rule := range rules() {
		asked := strings.Fields(rule.programs + " " + rule.verbs + " " + rule.flags)
		g.last[len(asked)-1].add(i)
		if isOneOf("<<", rule.flags) {
			g.scripts.add(i)
		}
		for step, choices := range asked {
			for word := range strings.SplitSeq(choices, "|") {
				if g.find(word) == nil {
					g.words[slotOf(word)] = &gateWord{text: word, next: g.words[slotOf(word)]}
				}
				g.find(word).asking[step].add(i)
			}
		}
	}
	return g
})

// find returns nil if no rule asks for a word. One that starts with a capital counts in any case, as in PowerShell.
func (g *gate) find(word string) *gateWord {
	w := g.words[slotOf(word)]
	for w != nil && w.text != word && (word[0] < 'A' || word[0] > 'Z' || !strings.EqualFold(w.text, word)) {
		w = w.next
	}
	return w
}

// advance takes the next word of a command, and reports whether some rule has now had all of its words.
func (g *gate) advance(reached *steps, word, command string) bool {
	w := g.find(word)
	if w == nil {
		return false
	}
	for step := len(reached) - 1; step >= 0; step-- {
		passed := w.asking[step]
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
			if g.words[slotOf(word)] != nil && g.advance(&reached, word, command) {
				return true
			}
			isEscaped := start > 0 && command[start-1] == '\\' && len(word) > 1 // as in \n, or in \u003e for ">"
			if isEscaped && (strings.HasPrefix(word, "u003") || g.advance(&reached, word[1:], command)) {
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
