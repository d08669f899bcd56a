package claude

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// A prompt is a line of history.jsonl, which has all that was typed.
type prompt struct {
	text string
	at   time.Time
}

// typedIn returns the recent prompts of a session, oldest first.
func (f *finder) typedIn(id string) []prompt {
	if f.history == nil {
		f.history = map[string][]prompt{}
		for line := range strings.Lines(f.Log(host.Join(f.root, "history.jsonl"))) {
			fields := gjson.GetMany(line, "sessionId", "display", "timestamp")
			f.history[fields[0].Str] = append(f.history[fields[0].Str], prompt{strings.TrimSpace(fields[1].Str), host.FromMillis(fields[2].Int())})
		}
	}
	return f.history[id]
}

// isInHistory reports whether a recent prompt was typed in a session. A slash command need not begin a transcript.
func (f *finder) isInHistory(id string) bool {
	return slices.ContainsFunc(f.typedIn(id), func(p prompt) bool { return !strings.HasPrefix(p.text, "/") })
}

// wasExited reports whether the last thing typed in a session was /exit, which newer versions leave out of the transcript.
func (f *finder) wasExited(s *agent.Session) bool {
	typed := f.typedIn(s.ID)
	if len(typed) == 0 {
		return false
	}
	last := typed[len(typed)-1]
	wasResumed := f.Modified(s.Source.Path).After(last.at.Add(time.Minute)) // as by an editor, which writes no history
	isExit := last.text == "/exit" || last.text == "/quit"
	return isExit && !wasResumed
}
