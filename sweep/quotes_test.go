package sweep

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sweep/resolve/agent"
	"sweep/sweep/schema"

	"github.com/google/go-cmp/cmp"
)

// keptWithoutQuotes are all the texts that --no-quotes keeps. Add one only if no conversation can be in it.
const keptWithoutQuotes = `
	host looked hidden.exclude hidden.filter hidden.next merged.host self.agent self.id
	branches.repo branches.branch branches.worktree branches.host branches.status branches.files branches.pr.url
	branches.sessions branches.next branches.next_why branches.resume branches.remove branches.deletes
	branches.merges branches.into branches.conflicts branches.base branches.matched_files overlaps.conflicts self.branches
	outcomes.project outcomes.standing outcomes.branch outcomes.pr.url outcomes.sessions outcomes.host outcomes.merged_into looked_into.project
	gaps.agent gaps.host gaps.id gaps.ref gaps.why
	leftovers.agent leftovers.host leftovers.kind leftovers.name leftovers.session leftovers.why
	overlaps.kind overlaps.sessions overlaps.what overlaps.repo overlaps.files overlaps.branches overlaps.on_same_lines overlaps.host
	sessions.where.tty sessions.where.app sessions.attach sessions.model.name
	sessions.agent sessions.id sessions.ref sessions.kind sessions.host sessions.live sessions.state
	sessions.identity.by sessions.identity.uncertain sessions.project sessions.matched sessions.transcript
	sessions.where.repo sessions.where.worktree sessions.where.branch sessions.where.pane sessions.where.pane_server
	sessions.done.kind sessions.done.url sessions.edited sessions.merged_prs sessions.unmerged_prs
	sessions.waiting.kind sessions.waiting.uncertain sessions.stuck.kind sessions.subagents.state
	sessions.next sessions.next_why sessions.reasons sessions.resume sessions.matched_files`

func TestNoQuotesKeepsOnlyWhatIsListed(t *testing.T) {
	var r schema.Report
	fill(reflect.ValueOf(&r).Elem(), "", func(path string) string {
		if strings.HasSuffix(path, ".url") {
			return "«" + path + "»/pull/1"
		}
		return "«" + path + "»"
	})
	data, err := json.Marshal(withoutQuotes(r))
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
	r := withoutQuotes(schema.Report{Sessions: []schema.Session{{Name: "Zebra"}}, Gaps: []schema.Gap{{Name: "Zebra"}, {Name: "pid 7"}}})
	if r.Gaps[0].Name != "" || r.Gaps[1].Name != "pid 7" {
		t.Errorf("got %+v", r.Gaps)
	}
}

func TestALinkWithoutQuotesSpellsOutNoTitle(t *testing.T) {
	const host = "https://example.com"
	for link, want := range map[string]string{
		"/shop/api/pull/412":                    host + "/shop/api/pull/412",
		"/shop/api/pull/412#issuecomment-7":     host + "/shop/api/pull/412#issuecomment-7",
		"/shop/api/-/merge_requests/9#note_7":   host + "/shop/api/-/merge_requests/9#note_7",
		"/shop/issue/ENG-42/buy-a-rival":        host + "/shop/issue/ENG-42",
		"/shop/issue/ENG-42/buy-a-rival#note_7": host + "/shop/issue/ENG-42",
		"/browse/ENG-42?title=buy-a-rival":      host + "/browse/ENG-42",
		"/issues/42-buy-a-rival":                "",
		"/t/buy-a-rival/42":                     "",
	} {
		r := withoutQuotes(schema.Report{
			Sessions: []schema.Session{{Done: []schema.Done{{Kind: schema.DoneIssue, URL: host + link}}}},
			Branches: []schema.Branch{{PR: schema.PR{URL: host + link}}},
		})
		if ofRow, ofBranch := r.Sessions[0].Done[0].URL, r.Branches[0].PR.URL; ofRow != want || ofBranch != want {
			t.Errorf("%s became %q and %q", link, ofRow, ofBranch)
		}
	}
}

func TestAFieldWithNoTagIsMaskedAndLeftOut(t *testing.T) {
	untagged := struct{ Note string }{"use ghp_" + strings.Repeat("q", 30)}
	if kept := keptPart(reflect.ValueOf(untagged), "yes"); !kept.IsZero() {
		t.Errorf("--no-quotes keeps %v", kept)
	}
	sanitizer{}.value(reflect.ValueOf(&untagged).Elem(), "")
	if untagged.Note != "use [masked]" {
		t.Errorf("got %q", untagged.Note)
	}
}

func TestWhatARowWithoutQuotesStillSays(t *testing.T) {
	got := rowWithoutQuotes(schema.Session{
		State: schema.StateWaiting, Waiting: &schema.Waiting{Kind: schema.WaitPlan, Prompts: make([]schema.Prompt, 1)},
		Stuck: &schema.Stuck{Kind: schema.StuckStale}, OpenTasks: []string{"Zebra"},
		Done:      []schema.Done{{Kind: schema.DoneCommit, Text: "Zebra"}, {Kind: schema.DonePROpened, Text: "PR #1", Title: "Zebra"}},
		Subagents: []schema.Subagent{{ID: "a41f"}, {ID: "zebra"}, {ID: "1-zebra-keeper.deadbeef"}}, Ref: "0b0dd8", Live: agent.Alive,
	})
	want := schema.Session{
		State: schema.StateWaiting, Waiting: &schema.Waiting{Kind: schema.WaitPlan, Withheld: true},
		Stuck: &schema.Stuck{Kind: schema.StuckStale, Why: "it has been idle for a long time"}, OpenTasks: []string{""},
		Done:      []schema.Done{{Kind: schema.DoneCommit}, {Kind: schema.DonePROpened, Text: "PR #1"}},
		Subagents: []schema.Subagent{{ID: "a41f", Name: "a41f"}, {}, {}}, Ref: "0b0dd8", Live: agent.Alive,
		Name: "0b0dd8", Label: "0b0dd8", NameDerived: true, Now: "waiting for a plan to be approved",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if again := rowWithoutQuotes(got); !again.Waiting.Withheld {
		t.Error("a merged row forgot that its prompt was withheld")
	}
	if offer := rowWithoutQuotes(schema.Session{State: schema.StateIdle, Waiting: &schema.Waiting{Kind: schema.WaitOffered}}); offer.Now != "idle" || offer.Waiting.Withheld {
		t.Errorf("got %+v", offer)
	}
}

func rowWithoutQuotes(row schema.Session) schema.Session {
	return withoutQuotes(schema.Report{Sessions: []schema.Session{row}}).Sessions[0]
}
