package schema

import "sweep/resolve/agent"

// Totals counts the sessions that are shown, each once, by its next step; and the gaps.
type Totals struct {
	Sessions int `json:"sessions" keep:"yes"`
	Answer   int `json:"answer" keep:"yes"`
	Resume   int `json:"resume" keep:"yes"`
	Check    int `json:"check" keep:"yes"`
	Close    int `json:"close" keep:"yes"`
	Review   int `json:"review" keep:"yes"`
	Leave    int `json:"leave" keep:"yes"`
	Ended    int `json:"ended" keep:"yes"` // those of Leave that no process owns
	Stuck    int `json:"stuck" keep:"yes"` // Resume, Check and the leftovers other than processes: what will not get on by itself
	Gaps     int `json:"gaps" keep:"yes"`
}

// Count works out the totals. A next step that this version does not know counts as "check".
func (r *Report) Count() Totals {
	t := Totals{Sessions: len(r.Sessions), Gaps: len(r.Gaps)}
	for _, s := range r.Sessions {
		switch s.Next {
		case NextAnswer:
			t.Answer++
		case NextResume:
			t.Resume++
		case NextClose:
			t.Close++
		case NextReview:
			t.Review++
		case NextLeave:
			t.Leave++
			if s.State == StateEnded {
				t.Ended++
			}
		default:
			t.Check++
		}
	}
	t.Stuck = t.Resume + t.Check
	for _, l := range r.Leftovers {
		if l.Kind != agent.LeftoverProcess {
			t.Stuck++
		}
	}
	return t
}
