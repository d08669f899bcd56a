package schema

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
	Stuck    int `json:"stuck" keep:"yes"` // Resume, Check and the leftovers: what will not get on by itself
	Gaps     int `json:"gaps" keep:"yes"`
}

// Count counts sessions. A next step that this version does not know counts as "check".
func Count(sessions []Session, leftovers, gaps int) Totals {
	t := Totals{Sessions: len(sessions), Gaps: gaps}
	for _, s := range sessions {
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
	t.Stuck = t.Resume + t.Check + leftovers
	return t
}
