package claude

import (
	"cmp"
	"path"
	"strings"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// A job is jobs/<id>/state.json, the state of a background session.
type job struct {
	State     string `json:"state"`
	Tempo     string `json:"tempo"`
	Detail    string `json:"detail"`
	Needs     string `json:"needs"`
	Name      string `json:"name"`
	SessionID string `json:"sessionId"`
	Dir       string `json:"cwd"`
	UpdatedAt string `json:"updatedAt"`
	Block     struct {
		Questions []struct {
			Question string `json:"question"`
			Options  []struct {
				Label string `json:"label"`
			} `json:"options"`
		} `json:"questions"`
	} `json:"block"`
}

// readJobs adds the background sessions, and tells each session whose turn is parked on one how that stands.
func (f *finder) readJobs(entries []registryEntry) {
	for _, dir := range f.Entries(host.Join(f.root, "jobs")) {
		if info, err := f.Stat(dir); err != nil || !info.IsDir() {
			continue
		}
		var job job
		if err := f.ReadJSON(host.Join(dir, "state.json"), &job); err != nil {
			f.AddGapIfUnreadable(err)
			continue
		}
		for _, e := range entries {
			if parked := f.ByID[e.SessionID]; e.ParkedJob == path.Base(dir) && parked != nil && parked.Hint.Status == agent.Busy {
				job.hintParked(&parked.Hint)
			}
		}
		s := f.ByID[job.SessionID]
		if s == nil || job.SessionID == "" {
			if !agent.IsSafeID(job.SessionID) || !host.FromRFC3339(job.UpdatedAt).After(f.Since) {
				continue
			}
			s = &agent.Session{ID: job.SessionID, Dir: job.Dir, Kind: "background", Live: agent.Dead, TiedBy: agent.BySessionID}
			if !f.attach(s) {
				s.Older = !host.FromRFC3339(job.UpdatedAt).After(f.RecentSince)
				s.TiedBy, s.WhyNoTranscript = agent.Unresolved, "no transcript with this background job's session id was found"
			}
			s = f.Add(s)
		}
		if s.Kind == "background" { // not if it was since resumed in a terminal
			s.Name = cmp.Or(s.Name, job.Name)
			job.hint(&s.Hint)
		}
	}
}

// hint refines what the registry says. At a prompt, a job's state stays "working" and only its tempo changes.
func (job job) hint(h *agent.Hint) {
	needs := strings.ToLower(job.Needs)
	switch {
	case job.State == "stopped" && h.Status == agent.NoStatus:
		h.Status = agent.Stopped
	case job.State == "failed":
		h.Status, h.Error = agent.Failed, job.Detail
	case job.Tempo != "blocked":
	case strings.HasPrefix(needs, "login required") || strings.HasPrefix(needs, "api error") || strings.HasPrefix(needs, "usage limit"):
		h.Status, h.Error = agent.Failed, job.Needs
	default:
		*h = agent.Hint{Status: agent.Blocked, Since: cmp.Or(host.FromRFC3339(job.UpdatedAt), h.Since), Wait: job.wait()}
		h.WaitKindUnknown = len(h.Wait.Prompts) == 0
	}
}

func (job job) wait() event.Wait {
	w := event.Wait{Kind: event.Question}
	for _, q := range job.Block.Questions {
		p := event.Prompt{Text: q.Question}
		for _, option := range q.Options {
			p.Options = append(p.Options, option.Label)
		}
		w.Prompts = append(w.Prompts, p)
	}
	if len(w.Prompts) > 0 || job.Needs == "" {
		return w
	}
	p := event.Prompt{Text: job.Needs}
	if request, ok := strings.CutPrefix(job.Needs, "approve "); ok {
		w.Kind = event.Permission
		p.Text, p.Command = strings.CutPrefix(request, "Bash: ")
	} else if p.Text, ok = strings.CutPrefix(job.Needs, "answer: "); !ok {
		w.Kind = event.Asked
	}
	w.Prompts = []event.Prompt{p}
	return w
}

// hintParked corrects the status of a session whose turn is parked on this job, which stays "busy" whatever the job does.
func (job job) hintParked(h *agent.Hint) {
	h.Status = agent.Idle
	if job.State == "working" || job.State == "blocked" {
		h.Status = agent.WaitingOnSubagent
	}
}
