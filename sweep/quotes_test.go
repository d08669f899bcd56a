package sweep

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sweep/sweep/schema"

	"github.com/google/go-cmp/cmp"
)

// keptWithoutQuotes are all the texts that --no-quotes keeps. Add one only if no conversation can be in it.
const keptWithoutQuotes = `
	host looked hidden.exclude hidden.filter hidden.next merged.host self.agent self.id
	branches.repo branches.branch branches.worktree branches.host branches.status branches.files branches.pr.url
	branches.sessions branches.next branches.next_why branches.resume branches.remove branches.deletes
	outcomes.project outcomes.standing outcomes.branch outcomes.pr.url outcomes.sessions outcomes.host looked_into.project
	gaps.agent gaps.host gaps.id gaps.ref gaps.why
	leftovers.agent leftovers.host leftovers.kind leftovers.name leftovers.why
	overlaps.kind overlaps.sessions overlaps.what overlaps.repo overlaps.files overlaps.branches overlaps.on_same_lines overlaps.host
	sessions.where.tty sessions.where.app sessions.attach sessions.model.name
	sessions.agent sessions.id sessions.ref sessions.kind sessions.host sessions.live sessions.state
	sessions.identity.by sessions.identity.uncertain sessions.project sessions.matched sessions.transcript
	sessions.where.repo sessions.where.worktree sessions.where.branch sessions.where.pane sessions.where.pane_server
	sessions.done.kind sessions.done.url sessions.edited sessions.merged_prs sessions.unmerged_prs
	sessions.waiting.kind sessions.waiting.uncertain sessions.stuck.kind sessions.subagents.state
	sessions.next sessions.next_why sessions.resume`

func TestNoQuotesKeepsOnlyWhatIsListed(t *testing.T) {
	var r schema.Report
	fill(reflect.ValueOf(&r).Elem(), "", func(path string) string {
		if strings.HasSuffix(path, ".url") {
			return "«" + path + "»/pull/1"
		}
		return "«" + path + "»"
	})
	data, err := json.Marshal(unquoted(r))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, found := range regexp.MustCompile(`«(.*?)»`).FindAllStringSubmatch(string(data), -1) {
		got = append(got, found[1])
	}
	slices.Sort(got)
	if diff := cmp.Diff(slices.Sorted(strings.FieldsSeq(keptWithoutQuotes)), slices.Compact(got)); diff != "" {
		t.Errorf("(-listed +kept):\n%s", diff)
	}
}

func TestNoQuotesRenamesTheGapOfASessionWithNoID(t *testing.T) {
	r := unquoted(schema.Report{Sessions: []schema.Session{{Name: "Zebra"}}, Gaps: []schema.Gap{{Name: "Zebra"}, {Name: "pid 7"}}})
	if r.Gaps[0].Name != "" || r.Gaps[1].Name != "pid 7" {
		t.Errorf("got %+v", r.Gaps)
	}
}
