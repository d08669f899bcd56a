package sweep

import (
	"fmt"
	"maps"
	"slices"

	"sweep/sweep/schema"
)

// gitFailures are the checkouts for which git did not answer, by cause.
type gitFailures map[string]map[string]bool

func (f gitFailures) note(cause, folder string) {
	if cause == "" {
		return
	}
	if f[cause] == nil {
		f[cause] = map[string]bool{}
	}
	f[cause][folder] = true
}

// gaps makes one of each cause.
func (f gitFailures) gaps() (gaps []schema.Gap) {
	for _, cause := range slices.Sorted(maps.Keys(f)) {
		which := fmt.Sprintf("%d checkouts", len(f[cause]))
		if folders := slices.Collect(maps.Keys(f[cause])); len(folders) == 1 {
			which = folders[0]
		}
		gaps = append(gaps, schema.Gap{Why: fmt.Sprintf("uncommitted and unpushed work is unknown in %s: %s", which, cause)})
	}
	return gaps
}
