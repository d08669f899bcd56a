package event

import (
	"strconv"
	"strings"

	"sweep/digest/field"
)

// JobOutcomes say how background commands ended, by their ids, as the notices that were read so far tell.
type JobOutcomes map[string]Outcome

// ReadNotices ends the jobs whose end a text announces. A monitor's events come in the same form, with no such status.
func (outcomes JobOutcomes) ReadNotices(text string, n *Node) {
	for notice := range strings.SplitSeq(text, "<task-notification>") {
		if len(notice) < len(text) && HasEnded(field.Element(notice, "status")) {
			id := field.Element(notice, "task-id")
			n.EndJob(id)
			outcomes[id] = outcomeOf(notice)
		}
	}
}

// HasEnded reports whether a job's status is one of an end.
func HasEnded(status string) bool { return status != "" && status != "running" && status != "pending" }

// outcomeOf reads how a background command ended. One that a signal ended was stopped, and did not fail.
func outcomeOf(notice string) Outcome {
	const firstSignal = 128
	_, code, isInSummary := strings.Cut(field.Element(notice, "summary"), "exit code ")
	if !isInSummary {
		code = field.Between(notice, "<result>exited with code ", "<")
	}
	status, _ := strconv.Atoi(field.Digits(code)) // not every notice has one
	switch word := field.Element(notice, "status"); {
	case status >= firstSignal:
		return Unsettled
	case word == "failed", status > 0:
		return Errored
	case word == "completed":
		return Succeeded
	}
	return Unsettled
}
