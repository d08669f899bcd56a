package judge

import (
	"slices"
)

// settlePRs sorts the pull requests of a row into those that were seen merged and the others. It may be tied to more than Done shows.
func (s *Session) settlePRs(tiedTo ...string) {
	var opened []string
	for _, d := range s.Done {
		switch {
		case d.Kind == DonePROpened:
			opened = append(opened, d.Text)
		case d.Kind == DonePRMerged && !slices.Contains(s.MergedPRs, d.Text):
			s.MergedPRs = append(s.MergedPRs, d.Text)
		}
	}
	s.UnmergedPRs = nil
	for _, pr := range append(opened, tiedTo...) {
		if pr != "" && !slices.Contains(s.MergedPRs, pr) && !slices.Contains(s.UnmergedPRs, pr) {
			s.UnmergedPRs = append(s.UnmergedPRs, pr)
		}
	}
}
