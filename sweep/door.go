package sweep

import (
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sweep/resolve"
	"sweep/resolve/work"
	"sweep/sweep/judge"
	"sweep/sweep/mask"
	"sweep/sweep/schema"
)

// How many characters each kind of text keeps.
const (
	wordLimit     = 40 // a state or a kind, which only a merged report could stretch
	nameLimit     = 100
	lineLimit     = 200
	nowLimit      = 350
	pathLimit     = 500
	questionLimit = 2000
	recordLimit   = 20_000
)

// A door is the one way by which text leaves this package. A test fails if a string of the Report goes round it.
type door struct{ homes []string }

func (d door) line(s string, limit int) string {
	const slack = 64 << 10 // the mask looks no further
	return mask.Line(shortenHome(s[:min(len(s), slack)], d.homes...), limit)
}

func (d door) pass(limit int, texts ...*string) {
	for _, s := range texts {
		if *s != "" {
			*s = d.line(*s, limit)
		}
	}
}

func (d door) passAll(limit int, texts []string) {
	for i := range texts {
		d.pass(limit, &texts[i])
	}
}

func passWord[T ~string](d door, word *T) { *word = T(d.line(string(*word), wordLimit)) }

func passTimes(times ...*time.Time) {
	for _, t := range times {
		*t = t.UTC().Truncate(time.Second)
		if t.Year() < 1970 || t.Year() > 9999 {
			*t = time.Time{}
		}
	}
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func (d door) report(r *schema.Report) {
	r.Sessions, r.Overlaps, r.Leftovers, r.Gaps = orEmpty(r.Sessions), orEmpty(r.Overlaps), orEmpty(r.Leftovers), orEmpty(r.Gaps)
	r.Branches = orEmpty(r.Branches)
	d.pass(nameLimit, &r.Host)
	d.passAll(pathLimit, r.Looked)
	d.passAll(nameLimit, r.Hidden.Filter)
	d.passAll(nameLimit, r.Hidden.Exclude)
	for i := range r.Hidden.Next {
		passWord(d, &r.Hidden.Next[i])
	}
	passTimes(&r.GeneratedAt, &r.Since)
	if r.Self != nil {
		passWord(d, &r.Self.Agent)
		d.pass(nameLimit, &r.Self.ID, &r.Self.Name)
	}
	rows := make([]*schema.Session, len(r.Sessions))
	for i := range rows {
		rows[i] = &r.Sessions[i]
	}
	inParallel(rows, d.session)
	for i := range r.Branches {
		d.branch(&r.Branches[i])
	}
	for i := range r.Outcomes {
		d.outcome(&r.Outcomes[i])
	}
	for i := range r.LookedInto {
		d.pass(nameLimit, &r.LookedInto[i].Project)
	}
	for i := range r.Overlaps {
		o := &r.Overlaps[i]
		passWord(d, &o.Kind)
		d.pass(pathLimit, &o.What)
		d.pass(nameLimit, &o.Repo, &o.Host)
		d.passAll(pathLimit, o.Files)
		d.passAll(nameLimit, o.Sessions)
		d.passAll(lineLimit, o.Branches)
		d.passAll(lineLimit, o.OnSameLines)
	}
	for i := range r.Leftovers {
		l := &r.Leftovers[i]
		passWord(d, &l.Agent)
		passWord(d, &l.Kind)
		d.pass(nameLimit, &l.Name, &l.Host)
		d.pass(pathLimit, &l.Why)
	}
	for i := range r.Gaps {
		g := &r.Gaps[i]
		passWord(d, &g.Agent)
		d.pass(nameLimit, &g.Name, &g.ID, &g.Ref, &g.Host)
		d.pass(pathLimit, &g.Why)
	}
	for i := range r.Merged {
		d.pass(nameLimit, &r.Merged[i].Host)
		passTimes(&r.Merged[i].GeneratedAt)
	}
}

func (d door) session(s *schema.Session) {
	passWord(d, &s.Agent)
	passWord(d, &s.Live)
	passWord(d, &s.State)
	passWord(d, &s.Identity.By)
	passWord(d, &s.Matched)
	passWord(d, &s.Next)
	passTimes(&s.DoneSince, &s.LastActivity)
	if s.Label != s.Name {
		d.pass(judge.WholeAsk, &s.Label)
	}
	d.passAll(nameLimit, s.MergedPRs)
	d.passAll(nameLimit, s.UnmergedPRs)
	d.pass(nameLimit, &s.ID, &s.Label, &s.Name, &s.Title, &s.Ref, &s.Kind, &s.Host, &s.Project, &s.Where.Repo, &s.Where.Pane, &s.Where.PaneServer)
	d.pass(lineLimit, &s.Ask, &s.LatestAsk, &s.Identity.Uncertain, &s.Where.Branch)
	d.pass(nowLimit, &s.Now, &s.Remaining, &s.NextWhy)
	d.pass(pathLimit, &s.Where.Worktree, &s.Transcript, &s.Plan)
	d.pass(nameLimit, &s.Where.TTY, &s.Where.App, &s.Model.Name)
	d.passAll(pathLimit, s.Edited)
	d.passAll(lineLimit, s.OpenTasks)
	passCommand(&s.Resume, resolve.IsResume)
	passCommand(&s.Attach, resolve.IsResume)
	for i := range s.Done {
		done := &s.Done[i]
		passWord(d, &done.Kind)
		passTimes(&done.At)
		d.pass(lineLimit, &done.Text, &done.Title)
		d.passLink(&done.URL)
	}
	for i := range s.Subagents {
		passWord(d, &s.Subagents[i].State)
		d.pass(nameLimit, &s.Subagents[i].ID, &s.Subagents[i].Name)
	}
	if s.Stuck != nil {
		passWord(d, &s.Stuck.Kind)
		d.pass(nowLimit, &s.Stuck.Why)
	}
	if w := s.Waiting; w != nil {
		passWord(d, &w.Kind)
		passTimes(&w.Since)
		d.pass(lineLimit, &w.Uncertain, &w.Context)
		w.Prompts = orEmpty(w.Prompts)
		for i := range w.Prompts {
			d.pass(questionLimit, &w.Prompts[i].Text)
			d.passAll(lineLimit, w.Prompts[i].Options)
		}
	}
}

func (d door) branch(b *schema.Branch) {
	passWord(d, &b.Status)
	passWord(d, &b.Next)
	passTimes(&b.LastCommit.At, &b.LastActivity)
	passCommand(&b.Resume, resolve.IsResume)
	passCommand(&b.Remove, work.IsRemoveCommand)
	d.passAll(pathLimit, b.Deletes)
	d.pass(nameLimit, &b.Repo, &b.Host)
	d.pass(lineLimit, &b.Branch, &b.LastCommit.Subject, &b.PR.Title)
	d.pass(pathLimit, &b.Worktree, &b.NextWhy, &b.Plan)
	d.pass(judge.WholeAsk, &b.Label)
	d.passLink(&b.PR.URL)
	d.passAll(pathLimit, b.Files)
	d.passAll(nameLimit, b.Sessions)
}

func (d door) outcome(o *schema.Outcome) {
	passWord(d, &o.Standing)
	passTimes(&o.At)
	d.pass(nameLimit, &o.Project, &o.Host)
	d.pass(lineLimit, &o.Branch, &o.PR.Title)
	d.pass(pathLimit, &o.Title, &o.Detail)
	d.passLink(&o.PR.URL)
	d.passAll(lineLimit, o.Commits)
	d.passAll(nameLimit, o.Sessions)
}

// passCommand passes a command whole or not at all: altered, it would not run.
func passCommand(command *string, hasOwnForm func(string) bool) {
	if *command == "" {
		return
	}
	if !hasOwnForm(*command) || mask.Text(*command, questionLimit) != *command {
		*command = ""
	}
}

// passLink is the same for an address.
func (d door) passLink(address *string) {
	if !isLink(*address) || d.line(*address, pathLimit) != *address {
		*address = ""
	}
}

// isLink reports whether an address is a plain one that can be linked to without escaping.
func isLink(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	isOdd := func(r rune) bool {
		isPlain := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(":/._-#", r)
		return r > unicode.MaxASCII || !isPlain
	}
	isWeb := u.Scheme == "https" || u.Scheme == "http"
	return isWeb && !strings.ContainsFunc(address, isOdd)
}

// shortenHome writes the home folder as "~", where it is a whole path or starts one.
// Each of the homes is a name of that folder, with forward slashes.
func shortenHome(s string, homes ...string) string {
	for _, home := range homes {
		if home = strings.TrimRight(home, "/"); len(home) >= 2 {
			s = shortenFolder(s, home)
		}
		if len(home) > 2 && home[1] == ':' { // a drive
			s = shortenFolder(s, strings.ReplaceAll(home, "/", `\`))
		}
	}
	return s
}

func shortenFolder(s, home string) string {
	inName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, home)
		if !found {
			return b.String() + s
		}
		previous, _ := utf8.DecodeLastRuneInString(before)
		following, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, "."))
		s = after
		if inName(previous) || inName(following) {
			b.WriteString(before + home)
		} else {
			b.WriteString(before + "~")
		}
	}
}
