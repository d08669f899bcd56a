package report

import (
	"slices"

	"sweep/sweep/schema"
)

// A step is a group of sessions with the same thing to do about them.
type step struct {
	title, words string // on the board, and after its number in the header
	next         string // what --next takes to list it
	tone         tone
}

// The steps. Some part one next step of the JSON in two.
var (
	toAnswer     = step{"ANSWER", "waiting on you", "answer", waiting}
	toResume     = step{"RESUME", "to resume", "resume", stuck}
	toCheck      = step{"CHECK", "to check", "check", stuck}
	toSave       = step{"SAVE", "to commit or push", "save,review", calm}
	toReview     = step{"REVIEW", "to review", "review", calm}
	toClose      = step{"CLOSE", "safe to close", "close", closing}
	atWork       = step{"AT WORK", "at work", "leave", calm}
	stillRunning = step{"STILL RUNNING", "with a job running", "leave", calm}
	ended        = step{"ENDED", "ended", "leave", faint}

	steps = []step{toAnswer, toResume, toCheck, toSave, toReview, toClose, atWork, stillRunning, ended} // most urgent first
)

// stepOf returns a session's one step. A next step from a later version needs a check.
func stepOf(s schema.Session) step {
	needsMoreThanGit := func(r schema.Reason) bool { return !r.NeedsCommitOrPush() }
	switch {
	case s.Next == schema.NextAnswer:
		return toAnswer
	case s.Next == schema.NextResume:
		return toResume
	case s.Next == schema.NextClose:
		return toClose
	case s.Next == schema.NextReview && len(s.Reasons) > 0 && !slices.ContainsFunc(s.Reasons, needsMoreThanGit):
		return toSave
	case s.Next == schema.NextReview:
		return toReview
	case s.Next != schema.NextLeave:
		return toCheck
	case s.State == schema.StateEnded:
		return ended
	case s.State == schema.StateIdle:
		return stillRunning
	}
	return atWork
}

func (c *composer) inStep(st step) []schema.Session {
	return c.those(func(s schema.Session) bool { return stepOf(s) == st })
}

// unsavedMark says that a session has work that is only on this machine. The reason to review one says so itself.
func unsavedMark(s schema.Session) text {
	var kinds []text
	for _, r := range s.Reasons {
		if r.NeedsCommitOrPush() && s.Next != schema.NextReview {
			kinds = append(kinds, plain(string(r)))
		}
	}
	return around("has ", join(" and ", kinds...), " work")
}
