package qwen

import (
	"strings"
	"time"

	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// childMeta is the file beside a subagent's transcript.
type childMeta struct {
	Description string    `json:"description"`
	Status      string    `json:"status"`
	Approvals   string    `json:"resolvedApprovalMode"`
	Updated     time.Time `json:"lastUpdatedAt"`
}

// addChildren finds the subagents, whose files lie in a folder named after their parent's id.
func addChildren(f *agent.Finder, s *agent.Session) {
	if s.Source.Path == "" || s.Source.Child || !agent.IsSafeID(s.ID) {
		return
	}
	files, problems := f.FindTranscripts(host.Join(s.Source.Path, "../../subagents", s.ID), 0, nil)
	for _, t := range files {
		var meta childMeta
		_ = f.ReadJSON(strings.TrimSuffix(t.Path, ".jsonl")+".meta.json", &meta) // without it, the transcript decides
		child := s.AddChild(strings.TrimPrefix(t.Stem(), "agent-"), meta.Description, t.Path)
		child.Hint.Since = meta.Updated
		switch meta.Status {
		case "completed", "cancelled":
			child.Hint.Status = agent.Stopped
		case "failed":
			child.Hint.Status = agent.Failed
		case "running": // which a killed process leaves standing
			if !s.StartedAfter(meta.Updated) {
				child.Hint.Status = agent.Busy
			}
			if child.Hint.Status == agent.Busy && meta.Approvals != "yolo" { // which never asks
				child.CompleteHint = s.CompleteHint
			}
		}
	}
	for _, err := range problems {
		s.AddChild("", "", "").WhyNoTranscript = err.Error()
	}
}
