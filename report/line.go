package report

import (
	"fmt"
	"strings"

	"sweep/sweep/schema"
)

// statusLine is for a status bar. It is empty only if nothing needs the user and all could be read.
func statusLine(r *schema.Report) string {
	t := r.Count()
	var parts []string
	if t.Answer > 0 {
		parts = append(parts, fmt.Sprintf("%d waiting", t.Answer))
	}
	if t.Stuck > 0 {
		parts = append(parts, fmt.Sprintf("%d stuck", t.Stuck))
	}
	if t.Gaps > 0 {
		parts = append(parts, count(t.Gaps, "gap"))
	}
	return strings.Join(parts, ", ") + "\n"
}
