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
func (c *finder) typedIn(id string) []prompt {
	if c.history == nil {
		c.history = map[string][]prompt{}
		for line := range strings.Lines(c.Log(host.Join(c.root, "history.jsonl"))) {
			fields := gjson.GetMany(line, "sessionId", "display", "timestamp")
			c.history[fields[0].Str] = append(c.history[fields[0].Str], prompt{strings.TrimSpace(fields[1].Str), host.FromMillis(fields[2].Int())})
		}
	}
	return c.history[id]
}

// isInHistory reports whether a recent prompt was typed in a session. A slash command need not begin a transcript.
func (c *finder) isInHistory(id string) bool {
	return slices.ContainsFunc(c.typedIn(id), func(p prompt) bool { return !strings.HasPrefix(p.text, "/") })
}

// wasExited reports whether the last thing typed in a session was /exit, which newer versions leave out of the transcript.
func (c *finder) wasExited(s *agent.Session) bool {
	typed := c.typedIn(s.ID)
	if len(typed) == 0 {
		return false
	}
	last := typed[len(typed)-1]
	wasResumed := c.Modified(s.Source.Path).After(last.at.Add(time.Minute)) // as by an editor, which writes no history
	isExit := last.text == "/exit" || last.text == "/quit"
	return isExit && !wasResumed
}
