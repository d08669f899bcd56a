package judge

import (
	"slices"
	"strings"

	"sweep/sweep/schema"
)

// A reason is why a session has its next step. Its sentence quotes no conversation.
type reason struct {
	code schema.Reason
	n    int    // how many, where the sentence counts
	what string // the file, branch or job that the sentence names
	in   string // the checkout, unless it is the session's own
}

// sentence is the one place where a reason is put into words.
func (r reason) sentence() string {
	if words, ok := fixedSentences[r.code]; ok {
		return words + withLead(" in ", r.in)
	}
	var words string
	switch r.code {
	case schema.ReasonStillRunning:
		words = "still runs " + r.what
		if r.n == 0 {
			words = "may still run " + r.what
		}
	case schema.ReasonScheduled:
		words = r.what + " is due"
	case schema.ReasonOpenTasks:
		words = count(r.n, "open task")
	case schema.ReasonFailedStep:
		words = withArticle(r.what) + " failed"
	case schema.ReasonUncommitted:
		words = count(r.n, "uncommitted file")
	case schema.ReasonUnpushed:
		words = count(r.n, "unpushed commit")
	case schema.ReasonStashed:
		words = count(r.n, "stash")
	case schema.ReasonPushRejected:
		words = "its push of " + r.what + " was rejected"
	case schema.ReasonGitOperation:
		words = r.what
	case schema.ReasonOutsideGit:
		words = "it last wrote " + r.what + ", which git does not keep"
	case schema.ReasonDiscarded:
		words = r.what
	case schema.ReasonNotFound:
		words = "git does not have " + r.what
	case schema.ReasonIgnoredFiles:
		words = r.what + ", which would go with the worktree"
	case schema.ReasonPRNotMerged:
		words = r.what + " not merged yet"
	case schema.ReasonNotInGit:
		words = "git does not keep " + count(r.n, "file") + " that it edited"
	default:
		words = DescribeStuck(schema.StuckKind(r.code))
	}
	return words + withLead(" in ", r.in)
}

// WorkRemains is the reason in whose place a view shows the agent's own sentence, if it may quote.
const WorkRemains = "its last message says that work is left"

var fixedSentences = map[schema.Reason]string{
	schema.ReasonWaiting:        "it waits on you",
	schema.ReasonUnfinished:     "it ended with work unfinished",
	schema.ReasonStateUnknown:   "sweep cannot tell what it is doing",
	schema.ReasonAtWork:         "it is at work",
	schema.ReasonEnded:          "it has ended",
	schema.ReasonUnconfirmed:    "unconfirmed: its terminal may have another session open",
	schema.ReasonProcessUnseen:  "its process could not be seen",
	schema.ReasonPartlyRead:     "not all of it could be read",
	schema.ReasonOldReport:      "its host's report is too old to prove it safe to close",
	schema.ReasonWorkRemains:    WorkRemains,
	schema.ReasonInterrupted:    "its last turn was interrupted",
	schema.ReasonReplyCutOff:    "its last reply was cut off at the output limit",
	schema.ReasonRefusedStep:    "one of its last steps was refused",
	schema.ReasonUnread:         "has an answer for you to read",
	schema.ReasonOverlooked:     "files marked skip-worktree or assume-unchanged may have changed",
	schema.ReasonGitDidNotCheck: "its work could not be checked against git",
	schema.ReasonMerged:         "merged",
	schema.ReasonPushed:         "pushed",
	schema.ReasonCommitted:      "committed, in a repository with no remote",
	schema.ReasonDelivered:      "finished, with nothing to commit",
	schema.ReasonThanked:        "you have thanked it for its answer",
	schema.ReasonNothingSaid:    "nothing was ever typed",
}

// codesOf lists the code of each kind of reason once.
func codesOf(reasons []reason) (codes []schema.Reason) {
	for _, r := range reasons {
		if !slices.Contains(codes, r.code) {
			codes = append(codes, r.code)
		}
	}
	return codes
}

func sentencesOf(reasons []reason) string {
	var sentences []string
	for _, r := range reasons {
		if !slices.Contains(sentences, r.sentence()) {
			sentences = append(sentences, r.sentence())
		}
	}
	return strings.Join(sentences, "; ")
}

func withArticle(noun string) string {
	if strings.HasPrefix(noun, "a") {
		return "an " + noun
	}
	return "a " + noun
}
