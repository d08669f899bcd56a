package judge

import (
	"slices"
	"strconv"
	"strings"

	"sweep/digest/event"
	"sweep/sweep/schema"
)

func prOf(w event.Work) schema.PR {
	number, _ := strconv.Atoi(strings.TrimPrefix(w.Text, "PR #")) // it is not always known
	return schema.PR{Number: number, URL: w.URL, Title: w.Title}
}

// settlePRs sorts the pull requests of a row into those that were seen merged and the others. It may be tied to more than Done shows.
func settlePRs(s *schema.Session, tiedTo ...string) {
	var opened []string
	for _, d := range s.Done {
		switch {
		case d.Kind == schema.DonePROpened:
			opened = append(opened, d.Text)
		case d.Kind == schema.DonePRMerged && !slices.Contains(s.MergedPRs, d.Text):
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
