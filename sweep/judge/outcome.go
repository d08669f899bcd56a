package judge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/digest/prose"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// Outcomes tells what became of the sessions' work within the period, and counts those that changed nothing.
func (j Judge) Outcomes(cases []*Case) (outcomes []schema.Outcome, inquiries []schema.Inquiry) {
	// A fork began when its parent did, and went on for longer.
	cases = slices.SortedStableFunc(slices.Values(cases), func(a, b *Case) int {
		return cmp.Or(a.Began().Compare(b.Began()), a.LastActivity().Compare(b.LastActivity()))
	})
	g := &grouper{byKey: map[groupKey]*workGroup{}, byChange: map[changeKey]*workGroup{}, posted: map[event.Work]bool{}}
	asked := map[string]int{}
	for _, it := range cases {
		if t := j.currentGroup(g, it); t != nil {
			t.current = append(t.current, it)
		} else if j.onlyAsked(it) {
			asked[projectOf(it.repo())]++
		}
	}
	for _, t := range g.groups {
		g.dropSuperseded(t)
		o, isTold := j.outcomeOf(t)
		if o.Standing == schema.StandingDone && g.wasReverted(t) {
			o.Standing, o.Reverted, isTold = schema.StandingInProgress, true, isTold && !g.wasMergedAgain(t)
		}
		if isTold {
			outcomes = append(outcomes, o)
		}
	}
	for _, project := range slices.Sorted(maps.Keys(asked)) {
		inquiries = append(inquiries, schema.Inquiry{Project: project, Sessions: asked[project]})
	}
	return outcomes, inquiries
}

// currentGroup sorts in a session's work, and returns the group on which its state bears, or nil.
func (j Judge) currentGroup(g *grouper, it *Case) *workGroup {
	last, lastAt := g.add(it)
	state, wait := j.state(it)
	posts := g.newPosts(it, j.Since)
	hasMovedOn, isQuiet := true, true // from its last group, and that within the period
	if last != nil {
		hasMovedOn = !last.mergedAt().IsZero() && lastAt.Before(it.Digest.End.Delivery.Since)
		isQuiet = last.lastMoved().Before(j.Since)
	}
	switch {
	case len(posts) > 0 && isQuiet:
		last = g.newGroupFor(it)
		last.posts = posts
	case it.isOfAProject() && hasMovedOn && isDecision(state, wait):
		last = g.newGroupFor(it)
	case it.isOfAProject() && hasMovedOn && isQuiet && isAtWork(state, wait):
		last = g.newGroupFor(it)
	case hasMovedOn && isQuiet:
		return nil
	}
	return last
}

// isDecision reports whether a question tool or a plan waits. A question in prose is between the user and the agent.
func isDecision(state schema.State, wait event.Wait) bool {
	return state == schema.StateWaiting && (wait.Kind == event.Question || wait.Kind == event.Plan)
}

func isAtWork(state schema.State, wait event.Wait) bool {
	isAtPermissionPrompt := state == schema.StateWaiting && (wait.Kind == event.Permission || wait.Kind == event.Dialog)
	return state.Working() || isAtPermissionPrompt
}

// onlyAsked reports whether a person put a question about a project to a session within the period, and it changed nothing.
func (j Judge) onlyAsked(it *Case) bool {
	isInSpan := func(e work.Edit) bool { return !e.At.Before(j.Since) && e.In.Repo != "" }
	hasAsk := it.Digest.First.Text != "" && !it.Digest.First.Chore
	wasAnswered := it.Digest.End.Turn == event.Over && !it.LastActivity().Before(j.Since)
	return it.isOfAProject() && (hasAsk || it.Digest.Latest.Text != "") && wasAnswered && !slices.ContainsFunc(it.Edits, isInSpan)
}

// isOfAProject tells a person's session in a repository from private chat and from a program's own runs.
func (it *Case) isOfAProject() bool { return it.repo() != "" && it.kind() != "headless" }

// outcomeOf judges a group. It is reported if it moved within the period, or needs a decision, or a session is at work on it.
func (j Judge) outcomeOf(t *workGroup) (o schema.Outcome, isTold bool) {
	if t.pull != nil && !t.pull.closed.IsZero() && t.mergedAt().IsZero() {
		return o, false // it was scrapped
	}
	slices.SortStableFunc(t.cases, func(a, b *Case) int { return b.LastActivity().Compare(a.LastActivity()) })
	slices.SortStableFunc(t.changes, func(a, b work.Change) int { return a.At.Compare(b.At) })
	p := cmp.Or(t.pull, &pullRequest{})
	o = schema.Outcome{
		Project: projectOf(t.repo), Branch: cmp.Or(t.branch, p.branch), OnDefault: t.onDefault,
		PR: p.PR, At: t.lastMoved(), Sessions: []string{},
	}
	for _, it := range t.cases {
		o.Sessions = append(o.Sessions, it.ID)
	}
	if len(t.changes) > 0 {
		first := t.changes[0]
		if o.Began = first.At; o.Branch == "" {
			o.Branch, o.OnDefault = first.Branch, first.OnDefault
		}
	}
	if p.merged.IsZero() && !p.accepted.IsZero() {
		o.MergedInto = cmp.Or(p.base, "another branch")
	}
	j.name(&o, t)
	o.Standing = t.standing()
	if newest := t.cases[0]; slices.Contains(t.current, newest) {
		j.applyState(&o, t, newest)
	}
	return o, !o.At.Before(j.Since)
}

// standing is done once the work is merged or posted, in review if it has a pull request, and else in progress.
func (t *workGroup) standing() schema.Standing {
	switch {
	case !t.mergedAt().IsZero(), len(t.posts) > 0:
		return schema.StandingDone
	case t.pull != nil:
		return schema.StandingInReview
	}
	return schema.StandingInProgress
}

// applyState adds what the state of a group's newest session says. An error of the agent's own, such as a usage limit, blocks nothing.
func (j Judge) applyState(o *schema.Outcome, t *workGroup, it *Case) {
	state, wait := j.state(it)
	end := it.Digest.End
	o.CheckFails = o.Standing == schema.StandingInReview &&
		slices.ContainsFunc(end.Delivery.Failures, func(failed event.AttemptAt) bool { return failed.Aim == event.CheckingCI })
	switch {
	case isDecision(state, wait):
		o.Standing, o.Detail, o.At = schema.StandingNeedsDecision, promptText(wait), j.Now
		if len(o.Commits) == 0 && o.PR.Title == "" {
			o.Title = it.nameForColleagues()
		}
	case isAtWork(state, wait) && o.Standing != schema.StandingDone:
		o.At = j.Now
	case t.isBlockedBy(end) && !isAtWork(state, wait) && !t.mergedAt().After(it.LastActivity()):
		o.Standing, o.Detail, o.At = schema.StandingBlocked, end.Remaining, later(o.At, it.LastActivity())
		return
	case state == schema.StateWaiting && !isAtWork(state, wait):
		o.Detail = promptText(wait)
		return
	default:
		return
	}
	o.Uncertain = it.WhyUncertain != ""
}

// isBlockedBy reports whether a session's last words tell of a failure that still holds.
// A push that failed does not, once a remote has all the work and no call is left failed.
func (t *workGroup) isBlockedBy(end event.Ending) bool {
	if end.Failure != prose.GitFailure {
		return end.Failure == prose.OtherFailure
	}
	isUnsent := func(c work.Change) bool { return c.Where != work.Pushed && c.Where != work.Merged }
	return len(t.changes) == 0 || slices.ContainsFunc(t.changes, isUnsent) || len(end.Delivery.Failures) > 0
}

// name gives an outcome the title of its pull request, else one or two subjects of its commits within the period, else its session's name.
// Of more subjects it takes the first, unless the user has named the session.
func (j Judge) name(o *schema.Outcome, t *workGroup) {
	const longestPair = 64 // characters
	var older []string
	for _, c := range t.changes {
		if t.pull == nil && c.Subject != "" {
			c.Subject = cmp.Or(c.Merge.Title, c.Subject)
		}
		switch {
		case c.Subject == "", c.IsMerge, slices.Contains(o.Commits, c.Subject), slices.Contains(older, c.Subject) && c.At.Before(j.Since):
		case c.At.Before(j.Since) && t.session == nil, c.At.Before(j.Since) && c.Merge.At.Before(j.Since):
			older = append(older, c.Subject)
		default:
			o.Commits = append(o.Commits, c.Subject)
		}
	}
	hasNewEdits := slices.ContainsFunc(t.changes, func(p work.Change) bool { return p.Subject == "" && !p.At.Before(j.Since) })
	if len(o.Commits) == 0 && !hasNewEdits { // only its merge lies in the period
		o.Commits = older
	}
	switch all := strings.Join(o.Commits, "; "); {
	case o.PR.Title != "", t.isOnlyAMerge():
		o.Title = o.PR.Title
	case len(o.Commits) <= 1, len(o.Commits) == 2 && len(all) <= longestPair:
		o.Title = cmp.Or(all, filed(t.posts), t.cases[0].workName())
	case t.cases[0].ownName() != "":
		o.Title, o.MoreCommits = t.cases[0].ownName(), len(o.Commits)
	default:
		o.Title, o.MoreCommits = o.Commits[0], len(o.Commits)-1
	}
	// A commit that was amended after its pull request's merge keeps its subject, and would read as both done and not.
	if t.pull == nil && o.Title == t.cases[0].pullRequests().newestOn(t.repo, t.branch).Title && o.Title != "" && t.mergedAt().IsZero() {
		o.Title = "Follow-up to: " + o.Title
	}
}

// isOnlyAMerge reports whether the sessions only merged a pull request. It may be anybody's, so their names do not describe it.
func (t *workGroup) isOnlyAMerge() bool {
	return t.pull != nil && t.pull.opened.IsZero() && len(t.changes) == 0
}

// filed names the first issue among some posts, if its title is known.
func filed(posts []event.Work) string {
	if i := slices.IndexFunc(posts, func(w event.Work) bool { return w.Kind == event.Issue && w.Title != "" }); i >= 0 {
		return "Filed an issue: " + posts[i].Title
	}
	return ""
}

// nameForColleagues is a session's name, unless that is made of a request which is long, vague or a question.
func (it *Case) nameForColleagues() string {
	if ask := it.Digest.First; it.label() == ask.Line && namesItsSubject(ask) && !strings.Contains(ask.Line, "?") {
		return ask.Line
	}
	return it.givenName()
}

// workName is a session's name, unless that is only a handle.
func (it *Case) workName() string {
	name := it.label()
	isDerived := it.DerivedName && name == it.Name
	if name != schema.ShortID(it.ID) && !isDerived {
		return name
	}
	return ""
}

// MergeOutcomes adds another host's outcomes of the period. Of two that report the same work, the one that moved last stays.
func (j Judge) MergeOutcomes(ours, theirs []schema.Outcome) []schema.Outcome {
	known := len(ours)
	for _, o := range theirs {
		i := slices.IndexFunc(ours[:known], func(other schema.Outcome) bool { return isSameWork(o, other) })
		switch {
		case o.At.Before(j.Since):
		case i < 0:
			ours = append(ours, o)
		case o.At.After(ours[i].At):
			o.PR = cmp.Or(o.PR, ours[i].PR)
			ours[i] = o
		default:
			ours[i].PR = cmp.Or(ours[i].PR, o.PR)
		}
	}
	return ours
}

func isSameWork(o, other schema.Outcome) bool {
	switch {
	case o.Project != other.Project:
		return false
	case o.PR.Number != 0 && other.PR.Number != 0:
		return o.PR.Number == other.PR.Number
	case o.OnDefault != other.OnDefault:
		return false
	case o.Branch != "" && !o.OnDefault:
		return o.Branch == other.Branch
	}
	return o.Branch == other.Branch && slices.Equal(o.Sessions, other.Sessions)
}
