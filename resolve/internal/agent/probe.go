package agent

import (
	"strconv"
	"strings"
	"time"
)

// InstantCall is how long a call that takes no time, such as a patch, must be pending to suggest a prompt.
const InstantCall = 3 * time.Second

// LogField returns the value of key=value in a log line.
func LogField(line, key string) string {
	_, rest, _ := strings.Cut(" "+line, " "+key+"=")
	if quoted, err := strconv.QuotedPrefix(rest); err == nil {
		value, _ := strconv.Unquote(quoted)
		return value
	}
	value, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	return value
}
