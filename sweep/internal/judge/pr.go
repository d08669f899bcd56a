package judge

import (
	"slices"
)

// settlePRs marks the pull requests of a row that were seen merged, and lists the others. It may be tied to one more.
func (s *Session) settlePRs(tiedTo ...string) {
	merged := map[string]bool{}
	for _, d := range s.Done {
		if d.Kind == DonePRMerged {
			merged[d.Text] = true
		}
	}
	var known []string
	for i, d := range s.Done {
		if d.Kind == DonePROpened {
			s.Done[i].Merged = d.Merged || merged[d.Text]
			merged[d.Text], known = s.Done[i].Merged, append(known, d.Text)
		}
	}
	s.UnmergedPRs = nil
	for _, pr := range append(known, tiedTo...) {
		if pr != "" && !merged[pr] && !slices.Contains(s.UnmergedPRs, pr) {
			s.UnmergedPRs = append(s.UnmergedPRs, pr)
		}
	}
}
