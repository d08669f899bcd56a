package schema

// A Reason is a code for why a session has its next step. docs/troubleshooting.md says what to do about each.
// A session that is to be checked has its StuckKind as its first.
type Reason string

// The reasons that a session's state gives.
const (
	ReasonWaiting      Reason = "waiting"
	ReasonUnfinished   Reason = "ended-unfinished"
	ReasonStateUnknown Reason = "state-unknown"
	ReasonAtWork       Reason = "at-work"
	ReasonEnded        Reason = "ended"
	ReasonStillRunning Reason = "still-running"
	ReasonScheduled    Reason = "scheduled"
)

// The reasons to review a session that lie in its conversation.
const (
	ReasonUnconfirmed   Reason = "unconfirmed"
	ReasonProcessUnseen Reason = "process-unseen"
	ReasonPartlyRead    Reason = "partly-read"
	ReasonOldReport     Reason = "old-report"
	ReasonOpenTasks     Reason = "open-tasks"
	ReasonWorkRemains   Reason = "work-remains"
	ReasonInterrupted   Reason = "interrupted"
	ReasonReplyCutOff   Reason = "reply-cut-off"
	ReasonFailedStep    Reason = "failed-step"
	ReasonRefusedStep   Reason = "refused-step"
	ReasonUnread        Reason = "unread"
)

// The reasons that git gives.
const (
	ReasonUncommitted    Reason = "uncommitted"
	ReasonUnpushed       Reason = "unpushed"
	ReasonStashed        Reason = "stashed"
	ReasonPushRejected   Reason = "push-rejected"
	ReasonGitOperation   Reason = "git-operation"
	ReasonOutsideGit     Reason = "outside-git"
	ReasonDiscarded      Reason = "discarded"
	ReasonNotFound       Reason = "not-found"
	ReasonOverlooked     Reason = "overlooked-files"
	ReasonIgnoredFiles   Reason = "ignored-files"
	ReasonGitDidNotCheck Reason = "git-unknown"
)

// The reasons for which a session is safe to close.
const (
	ReasonMerged      Reason = "merged"
	ReasonPushed      Reason = "pushed"
	ReasonCommitted   Reason = "committed"
	ReasonDelivered   Reason = "delivered"
	ReasonThanked     Reason = "thanked"
	ReasonNothingSaid Reason = "nothing-typed"
	ReasonPRNotMerged Reason = "pr-not-merged" // only ever beside one of the others
	ReasonNotInGit    Reason = "not-in-git"    // likewise
)

// NeedsCommitOrPush reports whether a reason is work that a commit or a push would save.
func (r Reason) NeedsCommitOrPush() bool {
	return r == ReasonUncommitted || r == ReasonUnpushed || r == ReasonStashed
}
