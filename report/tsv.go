package report

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"sweep/sweep/schema"
)

// tsv has one row for each session. Columns are only ever added, at the end.
func tsv(r *schema.Report) string {
	var b strings.Builder
	b.WriteString("host\tagent\tid\tname\tref\tlive\tstate\tnext\tproject\tworktree\tbranch\tuncommitted\tunpushed\t" +
		"last_activity\twaiting\tprompt\tstuck\tstuck_why\task\tdone\tnow\tnext_why\tresume\tremaining\tpid\tpane\tpane_server\ttty\tapp\tattach\tplan\tmodel\t" +
		"label\treasons\n")
	c := &composer{Report: r}
	for _, s := range r.Sessions {
		w, stuck := cmp.Or(s.Waiting, &schema.Waiting{}), cmp.Or(s.Stuck, &schema.Stuck{})
		var prompts, reasons []string
		for _, code := range s.Reasons {
			reasons = append(reasons, string(code))
		}
		for _, p := range w.Prompts {
			prompts = append(prompts, p.Text)
		}
		last, done, pid := "", "", ""
		if s.Where.PID != 0 {
			pid = strconv.Itoa(s.Where.PID)
		}
		if !s.LastActivity.IsZero() {
			last = s.LastActivity.Format(time.RFC3339)
		}
		if len(s.Done)+len(s.Edited) > 0 {
			for _, sp := range c.done(s) {
				done += strings.TrimSuffix(sp.words+" "+sp.url, " ")
			}
		}
		cells := []string{s.Host, string(s.Agent), s.ID, s.Name, s.Ref, string(s.Live), string(s.State), string(s.Next),
			s.Project, s.Where.Worktree, s.Where.Branch, number(s.Where.Uncommitted), number(s.Where.Unpushed),
			last, string(w.Kind), strings.Join(prompts, " "), string(stuck.Kind), stuck.Why, s.Ask, done, s.Now, s.NextWhy, s.Resume,
			s.Remaining, pid, s.Where.Pane, s.Where.PaneServer, s.Where.TTY, s.Where.App, s.Attach, s.Plan, s.Model.Name, s.Label, strings.Join(reasons, ",")}
		for i, cell := range cells {
			// A spreadsheet would run it as a formula, also from within quotation marks.
			if strings.IndexAny(cell, `=+-@"`) == 0 {
				cells[i] = "'" + cell
			}
		}
		b.WriteString(strings.Join(cells, "\t") + "\n")
	}
	return b.String()
}

func number(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}
