package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sweep/sweep/schema"
)

// standup is for colleagues: the outcomes by project. It reads as text and as Markdown.
func standup(r *schema.Report, zone *time.Location) string {
	if r.Outcomes == nil {
		return "A standup needs a period, and this report has none. Give --since.\n"
	}
	var b strings.Builder
	b.WriteString("Standup, since " + periodStart(r, zone) + "\n")
	for _, l := range outcomeLines(r) {
		if l.kind == bullet {
			b.WriteString("- " + inlineMarkdown(l.spans) + "\n")
		} else {
			b.WriteString("\n" + inlineMarkdown(l.spans) + "\n")
		}
	}
	if len(r.Gaps) > 0 {
		fmt.Fprintf(&b, "\nThis may be incomplete: %s in what could be read.\n", count(len(r.Gaps), "gap"))
	}
	return b.String()
}

func periodStart(r *schema.Report, zone *time.Location) string {
	return r.Since.In(cmp.Or(zone, time.UTC)).Format("Mon 2 Jan 15:04 MST")
}

// standings are in the order in which they are told.
var standings = [...]struct {
	schema.Standing
	words string
}{
	{schema.StandingDone, "Done"}, {schema.StandingInReview, "In review"}, {schema.StandingInProgress, "In progress"},
	{schema.StandingBlocked, "Blocked"}, {schema.StandingNeedsDecision, "Needs a decision"},
}

// rankOf returns an outcome's place in standings. A standing from a later version is told as in progress.
func rankOf(o schema.Outcome) int {
	for i, s := range standings {
		if s.Standing == o.Standing {
			return i
		}
	}
	return rankOf(schema.Outcome{Standing: schema.StandingInProgress})
}

// outcomeLines has a heading for each project, and an entry for each of its outcomes.
func outcomeLines(r *schema.Report) (doc document) {
	entries, questions := map[string][]text{}, map[string]int{}
	for _, o := range slices.SortedStableFunc(slices.Values(r.Outcomes), func(a, b schema.Outcome) int { return rankOf(a) - rankOf(b) }) {
		project := cmp.Or(o.Project, "Other work")
		entry, hasOwnTitle := outcomeEntry(o), o.Title != "" && o.Title != o.Branch
		// To a colleague, two pieces of work that read alike are one.
		if !hasOwnTitle || !slices.ContainsFunc(entries[project], func(other text) bool { return slices.Equal(other, entry) }) {
			entries[project] = append(entries[project], entry)
		}
	}
	for _, inquiry := range r.LookedInto {
		questions[inquiry.Project] += inquiry.Sessions
	}
	for project, n := range questions {
		verb := "Also looked"
		if len(entries[project]) == 0 {
			verb = "Looked"
		}
		entries[project] = append(entries[project], plainf("%s into %s.", verb, count(n, "question")))
	}
	for _, project := range slices.Sorted(maps.Keys(entries)) {
		name := plain(project)
		if first, _ := utf8.DecodeRuneInString(project); !unicode.IsLetter(first) { // it could start a list or a heading
			name = plain("Project " + project)
		}
		doc.add(heading, calm, name)
		for _, entry := range entries[project] {
			doc.add(bullet, calm, entry)
		}
	}
	if len(doc) == 0 {
		doc.add(paragraph, calm, plain("No work was seen."))
	}
	return doc
}

func outcomeEntry(o schema.Outcome) text {
	var notes []text
	if o.MoreCommits > 0 {
		notes = append(notes, plain("and "+count(o.MoreCommits, "more commit")))
	}
	switch isOwnBranch := o.Branch != "" && !o.OnDefault; {
	case o.PR.Number != 0:
		notes = append(notes, plainf("PR %d", o.PR.Number))
	case isOwnBranch && o.Standing != schema.StandingDone && o.Title != "" && o.Title != o.Branch:
		notes = append(notes, plain("branch "+o.Branch))
	}
	if o.Uncertain {
		notes = append(notes, plain("unconfirmed"))
	}
	return slices.Concat(plain(standings[rankOf(o)].words+": "), workOf(o), around(" (", join(", ", notes...), ")"),
		around(`: "`, prose(o.Detail), `"`), around(" ", text{{words: o.PR.URL, url: o.PR.URL, bare: true}}, ""))
}

// workOf is an outcome's title. Without one, it says where the work is.
func workOf(o schema.Outcome) text {
	switch {
	case o.Title != "" && o.Title != o.Branch:
		return prose(o.Title)
	case o.Branch == "" && o.Standing == schema.StandingNeedsDecision:
		return plain("a question")
	case o.Branch == "":
		return plain("other work")
	case !o.OnDefault:
		return plain("branch " + o.Branch)
	case len(o.Commits) > 0:
		return plain(count(len(o.Commits), "commit") + " on " + o.Branch)
	}
	return plain("changes on " + o.Branch)
}
