// Package agentlist parses Claude Code's own lists of sessions: the text of its
// ListAgents tool, and the output of "claude agents --json".
package agentlist

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ErrNotAList never quotes the input, which could be any file.
var ErrNotAList = errors.New(`it is neither ListAgents text nor the output of "claude agents --json"`)

// A List is the sessions that Claude Code could see.
type List struct {
	Self    Row // the caller, if the list names it
	Rows    []Row
	Missing int // sessions that it counts but does not show, or shows unreadably
}

// A Row is one listed session.
type Row struct {
	Name       string `json:"name"`
	Ref        string `json:"ref"`
	Kind       string `json:"kind"`
	Status     string `json:"status"`
	WaitingFor string `json:"waitingFor"`
	JobState   string `json:"state"`
	SessionID  string `json:"sessionId"`
	Dir        string `json:"cwd"`
	PID        int    `json:"pid"`
}

// Parse reads a list in either form, also as it looks after being pasted.
func Parse(data []byte) (List, error) {
	text := unpaste(string(data))
	switch {
	case text == "":
		return List{}, errEmpty
	case text[0] == '{':
		var result struct {
			Listing string `json:"listing"`
		}
		_ = json.Unmarshal([]byte(text), &result) // with no listing, it is refused
		return parseText(result.Listing)
	case text[0] != '[':
		return parseText(text)
	}
	var list List
	err := json.Unmarshal([]byte(text), &list.Rows)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok { // a field of another type is only left empty
		return List{}, fmt.Errorf("%w: its JSON breaks at byte %d", ErrNotAList, syntax.Offset)
	}
	total := len(list.Rows)
	list.Rows = slices.DeleteFunc(list.Rows, func(r Row) bool {
		isNamed := r.Name != "" && r.Kind != ""
		return r.SessionID == "" && !isNamed
	})
	list.Missing = total - len(list.Rows)
	if total > 0 && len(list.Rows) == 0 {
		return List{}, ErrNotAList
	}
	return list, nil
}

var errEmpty = fmt.Errorf("%w: it is empty", ErrNotAList)

// unpaste removes what copying adds: a byte order mark, a terminal's colours, a Markdown fence.
func unpaste(text string) string {
	pieces := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\x1b[")
	for i := 1; i < len(pieces); i++ {
		pieces[i] = strings.TrimPrefix(strings.TrimLeft(pieces[i], "0123456789;"), "m")
	}
	text = strings.TrimSpace(strings.Join(pieces, ""))
	if _, inner, _ := strings.Cut(text, "\n"); strings.HasPrefix(text, "```") {
		text = strings.TrimSpace(strings.TrimSuffix(inner, "```"))
	}
	return text
}

func parseText(text string) (List, error) {
	var list List
	recognised, inSubagents, announced := false, false, 0
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.Join(strings.Fields(line), " ")
		lower := strings.ToLower(line)
		if rest, ok := strings.CutPrefix(line, "This session is "); ok {
			name, _, _ := strings.Cut(rest, " — the name")
			if name, ref, _, ok := cutRef(name); ok {
				list.Self, recognised = Row{Name: name, Ref: ref}, true
			}
		} else if row, ok := parseRow(line); ok {
			recognised = true
			if !inSubagents && !strings.Contains(row.Kind, "subagent") {
				list.Rows = append(list.Rows, row)
			}
		} else if title, count, ok := parseHeading(lower); ok {
			inSubagents = !strings.Contains(title, "session")
			if !inSubagents {
				recognised, announced = true, announced+count
			}
		} else if saysThereAreNone(lower) {
			recognised = true
		}
	}
	if !recognised {
		return List{}, ErrNotAList
	}
	list.Missing = max(0, announced-len(list.Rows))
	return list, nil
}

// parseHeading reads a line such as "peer sessions (2):".
func parseHeading(line string) (title string, count int, ok bool) {
	title, rest, _ := strings.Cut(line, " (")
	number := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
	count, err := strconv.Atoi(number)
	namesAgents := strings.Contains(title, "session") || strings.Contains(title, "agent") || strings.Contains(title, "teammate")
	ok = err == nil && strings.HasSuffix(line, ":") && namesAgents
	return title, count, ok
}

// parseRow reads "name [ref] · kind · status · …". A name can contain "·" and brackets.
func parseRow(line string) (Row, bool) {
	name, ref, rest, ok := cutRef(line)
	fields := strings.Split(rest, "·")
	if !ok || strings.TrimPrefix(fields[0], " ") != "" {
		fields = strings.Split(line, "·")
		kind := slices.IndexFunc(fields, func(f string) bool {
			return slices.Contains([]string{"interactive", "bg", "background", "Remote Control", "cloud"}, strings.TrimSpace(f))
		})
		if kind < 1 {
			return Row{}, false
		}
		name, ref, fields = strings.TrimSpace(strings.Join(fields[:kind], "·")), "", fields[kind-1:]
	}
	if len(fields) < 2 {
		return Row{}, false
	}
	row := Row{Name: name, Ref: ref, Kind: strings.ToLower(strings.TrimSpace(fields[1]))}
	for _, field := range fields[2:] {
		if word, _, _ := strings.Cut(strings.TrimSpace(field), " "); row.Status == "" && word != "tmux" && word != "started" {
			row.Status = strings.ToLower(word)
		}
	}
	return row, true
}

// cutRef splits at the last "[hex digits]".
func cutRef(s string) (name, ref, rest string, ok bool) {
	for end := len(s); ; {
		open := strings.LastIndex(s[:end], " [")
		if open < 0 {
			return "", "", "", false
		}
		ref, rest, shut := strings.Cut(s[open+2:min(len(s), open+20)], "]")
		if shut && len(ref) >= 4 && strings.Trim(ref, "0123456789abcdef") == "" {
			return s[:open], ref, rest + s[min(len(s), open+20):], true
		}
		end = open
	}
}

// saysThereAreNone recognises the one line of an empty list, in lower case.
func saysThereAreNone(line string) bool {
	namesThem := strings.Contains(line, "reachable agents") || strings.Contains(line, "peer sessions")
	return namesThem && strings.HasPrefix(line, "no ") && len(line) < 200
}
