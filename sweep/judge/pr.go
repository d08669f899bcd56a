package judge

import (
	"slices"
	"strconv"
	"strings"

	"sweep/digest/event"
)

// A PR is a pull request.
type PR struct {
	Number int    `json:"number,omitempty"`
	URL    string `json:"url,omitempty"`
	Title  string `json:"title,omitempty"`
}

func prOf(w event.Work) PR {
	number, _ := strconv.Atoi(strings.TrimPrefix(w.Text, "PR #")) // it is not always known
	return PR{Number: number, URL: w.URL, Title: w.Title}
}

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
