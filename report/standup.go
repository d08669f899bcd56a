package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sweep/sweep"
)

// standup is for colleagues: by project, what was done, is in review, is under way and is held up.
// It is about the work, so it has nothing that only the author's machine needs. It reads as text and as Markdown.
func standup(r *sweep.Report) string {
	since := cmp.Or(r.Since, r.GeneratedAt.Add(-24*time.Hour))
	active := newComposer(r, false).those(func(s sweep.Session) bool { return isWaiting(s) || !s.LastActivity.Before(since) })
	var b strings.Builder
	for _, sessions := range byProject(active) {
		lines := projectLines(sessions)
		if len(lines) == 0 {
			continue
		}
		name := plain(cmp.Or(sessions[0].Project, "Other work"))
		if first, _ := utf8.DecodeRuneInString(name[0].words); !unicode.IsLetter(first) { // it could start a list or a heading
			name = slices.Concat(plain("Project "), name)
		}
		b.WriteString("\n" + inlineMarkdown(name) + "\n" + strings.Join(lines, ""))
	}
	if b.Len() == 0 {
		b.WriteString("\nNo work was seen.\n")
	}
	if len(r.Gaps) > 0 {
		fmt.Fprintf(&b, "\nThis may be incomplete: %s in what could be read.\n", count(len(r.Gaps), "gap"))
	}
	return "Standup, since " + since.UTC().Format("Mon 2 Jan 15:04 UTC") + "\n" + b.String()
}

// A standing is how far along a piece of work is.
type standing string

const (
	finished   standing = "Done"
	inReview   standing = "In review"
	inProgress standing = "In progress"
	lookedInto standing = "Looked into"
	blocked    standing = "Blocked"
	undecided  standing = "Needs a decision"
)

func projectLines(sessions []sweep.Session) (lines []string) {
	entries := map[standing][]text{}
	var prs []sweep.Done
	for _, s := range sessions {
		own := slices.DeleteFunc(slices.Clone(s.Done), func(d sweep.Done) bool { return d.Kind != sweep.DonePROpened && d.Kind != sweep.DonePRMerged })
		prs = append(prs, own...)
		how, detail := standingOf(s)
		isToldByItsPR := len(own) > 0 && (how == finished || how == inProgress && !s.State.Working() && !hasLocalWork(s))
		if how != "" && !isToldByItsPR {
			entries[how] = append(entries[how], slices.Concat(workOf(s), around(": ", detail, "")))
		}
	}
	for _, pr := range prs {
		isMerged, about := false, pr
		for _, other := range prs { // one session can merge what another opened
			if other.Text == pr.Text && (other.URL == pr.URL || other.URL == "" || pr.URL == "") {
				isMerged = isMerged || other.Kind == sweep.DonePRMerged
				about.Title, about.URL = cmp.Or(about.Title, other.Title), cmp.Or(about.URL, other.URL)
			}
		}
		entry := join(" ", plain(strings.Replace(about.Text, "#", "", 1)), prose(about.Title), text{{words: about.URL, url: about.URL, bare: about.URL != ""}})
		if isMerged {
			entries[finished] = slices.Insert(entries[finished], 0, slices.Concat(plain("merged "), entry))
		} else {
			entries[inReview] = append(entries[inReview], entry)
		}
	}
	for _, how := range []standing{finished, inReview, inProgress, lookedInto, blocked, undecided} {
		for _, entry := range entries[how] {
			if line := "- " + inlineMarkdown(slices.Concat(plain(string(how)+": "), entry)) + "\n"; !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func hasLocalWork(s sweep.Session) bool {
	w := s.Where
	return w.Uncommitted == nil || w.Unpushed == nil || *w.Uncommitted+*w.Unpushed > 0
}

func countDone(s sweep.Session, kind sweep.DoneKind) (n int) {
	for _, d := range s.Done {
		if d.Kind == kind {
			n++
		}
	}
	return n
}

// standingOf says how far along a session's work is, and what holds it up. An empty session has no standing.
func standingOf(s sweep.Session) (standing, text) {
	changed := len(s.Done)+len(s.Edited) > 0
	isOnRemote := countDone(s, sweep.DonePush) > 0 && !hasLocalWork(s) && len(s.OpenTasks) == 0
	switch {
	case isWaiting(s):
		return undecided, decision(cmp.Or(s.Waiting, &sweep.Waiting{}))
	case s.State == sweep.StateUnknown, s.State == sweep.StateOffline, s.Ask == "" && !changed && isClosable(s):
		return "", nil
	case s.Next == sweep.NextCheck:
		return blocked, plain(s.NextWhy)
	case s.State.Working() || s.Next == sweep.NextResume:
		return inProgress, nil
	case !changed:
		return lookedInto, nil
	case isClosable(s), isOnRemote && s.State == sweep.StateEnded:
		return finished, nil
	}
	return inProgress, nil
}

// decision quotes what is to be decided. A command is the author's own business.
func decision(w *sweep.Waiting) text {
	if w.Kind == sweep.WaitPermission || w.Kind == sweep.WaitDialog {
		return plain("a step awaits approval")
	}
	var questions []text
	for _, p := range w.Prompts {
		questions = append(questions, slices.Concat(quoted(p.Text), around(" (", some(p.Options, func(s string) text { return prose(clip(s, 60)) }), ")")))
	}
	return join(" ", questions...)
}

// workOf names a session's work, with its branch and how much there is.
func workOf(s sweep.Session) text {
	var notes []text
	if branch := s.Where.Branch; branch != "" && branch != "main" && branch != "master" {
		notes = append(notes, plain("branch "+branch))
	}
	for _, kind := range []sweep.DoneKind{sweep.DoneCommit, sweep.DoneDeploy, sweep.DoneIssue, sweep.DoneComment} {
		notes = append(notes, counted(countDone(s, kind), string(kind), nil))
	}
	if countDone(s, sweep.DoneCommit) == 0 {
		notes = append(notes, around("", counted(len(s.Edited), "file", nil), " changed"))
	}
	if s.Identity.Uncertain != "" {
		notes = append(notes, plain("unconfirmed"))
	}
	about := s.Label
	if strings.HasPrefix(s.Ask, strings.TrimSuffix(about, "…")) {
		about = clip(s.Ask, 80)
	}
	if s.NameDerived && about == s.Name {
		about = ""
	}
	if commits := slices.DeleteFunc(slices.Clone(s.Done), func(d sweep.Done) bool { return d.Kind != sweep.DoneCommit }); len(commits) > 0 && about != cmp.Or(s.Title, s.Name) {
		if isWhole := about == s.Ask; !isWhole { // a commit's subject reads better than half an ask
			about = cmp.Or(commits[0].Text, about)
		}
	}
	return slices.Concat(prose(cmp.Or(about, "a task")), around(" (", join(", ", notes...), ")"))
}
