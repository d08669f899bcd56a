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
	projects := standupProjects(r)
	for _, p := range projects {
		name := p.name
		if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) { // it could start a list or a heading
			name = "Project " + name
		}
		b.WriteString("\n" + inlineMarkdown(plain(name)) + "\n")
		for _, item := range p.items {
			link := text{{words: item.PR.URL, url: item.PR.URL, bare: true}}
			b.WriteString("- " + inlineMarkdown(slices.Concat(plain(item.standing().words+": "), item.words(), around(" ", link, ""))) + "\n")
			for _, subject := range item.below() {
				b.WriteString("  - " + startOfLine(inlineMarkdown(subject)) + "\n")
			}
		}
		if p.questions > 0 {
			b.WriteString("- " + p.lookedInto() + "\n")
		}
	}
	if note := standupNote(r, projects); note != "" {
		b.WriteString("\n" + note + "\n")
	}
	return b.String()
}

// startOfLine keeps Markdown from reading the start of a line as a list, a heading, a quotation or a check box.
func startOfLine(line string) string {
	switch digits := len(line) - len(strings.TrimLeft(line, "0123456789")); {
	case digits > 0 && strings.IndexAny(line, ".)") == digits:
		return line[:digits] + `\` + line[digits:]
	case strings.IndexAny(line, "-+#>=[") == 0:
		return `\` + line
	}
	return line
}

// standupNote is what a standup ends in, if anything.
func standupNote(r *schema.Report, projects []standupProject) string {
	var notes []string
	if len(projects) == 0 {
		notes = append(notes, "Nothing to report.")
	}
	if len(r.Gaps) > 0 {
		notes = append(notes, fmt.Sprintf("This may be incomplete: %s in what could be read.", count(len(r.Gaps), "gap")))
	}
	return strings.Join(notes, "\n\n")
}

func periodStart(r *schema.Report, zone *time.Location) string {
	return r.Since.In(cmp.Or(zone, time.UTC)).Format("Mon 2 Jan 15:04 MST")
}

// A standing is how one is worded, and its place in the order in which they are told.
type standing struct {
	rank  int
	words string
	tone  tone
}

var standings = map[schema.Standing]standing{
	schema.StandingDone: {0, "Done", closing}, schema.StandingInReview: {1, "In review", inReview}, schema.StandingInProgress: {2, "In progress", faint},
	schema.StandingBlocked: {3, "Blocked", stuck}, schema.StandingNeedsDecision: {4, "Needs a decision", waiting},
}

// A standupProject is one project's part of a standup.
type standupProject struct {
	name      string
	items     []standupItem
	questions int // sessions that changed nothing
}

func (p standupProject) lookedInto() string {
	if len(p.items) == 0 {
		return "Looked into " + count(p.questions, "question") + "."
	}
	return "Also looked into " + count(p.questions, "question") + "."
}

// A standupItem is an outcome, or several that a colleague could not tell apart.
type standupItem struct {
	schema.Outcome
	alike int
}

func standupProjects(r *schema.Report) (projects []standupProject) {
	byName := map[string]standupProject{}
	for _, o := range r.Outcomes {
		name := cmp.Or(o.Project, "Other work")
		p, item := byName[name], standupItem{Outcome: o, alike: 1}
		switch i := slices.IndexFunc(p.items, item.readsLike); {
		case i < 0:
			p.items = append(p.items, item)
		case !item.hasTitle():
			p.items[i].alike, p.items[i].Commits = p.items[i].alike+1, slices.Concat(p.items[i].Commits, o.Commits)
		}
		byName[name] = p
	}
	for _, inquiry := range r.LookedInto {
		p := byName[inquiry.Project]
		p.questions += inquiry.Sessions
		byName[inquiry.Project] = p
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		p := byName[name]
		p.name = name
		slices.SortStableFunc(p.items, func(a, b standupItem) int { return a.standing().rank - b.standing().rank })
		projects = append(projects, p)
	}
	return projects
}

// standing tells one from a later version as in progress.
func (item standupItem) standing() standing {
	return cmp.Or(standings[item.Standing], standings[schema.StandingInProgress])
}

func (item standupItem) hasTitle() bool { return item.Title != "" && item.Title != item.Branch }

func (item standupItem) readsLike(other standupItem) bool {
	if !item.hasTitle() && !other.hasTitle() { // their commits are only counted
		item.Commits, other.Commits, other.alike = nil, nil, 1
	}
	return item.Standing == other.Standing && item.PR == other.PR && slices.Equal(item.words(), other.words()) &&
		slices.EqualFunc(item.below(), other.below(), slices.Equal)
}

// words are an item's line, after its standing and before its link.
func (item standupItem) words() text {
	var notes []text
	switch isOwnBranch := item.Branch != "" && !item.OnDefault; {
	case item.PR.Number != 0:
		notes = append(notes, plainf("PR %d", item.PR.Number))
	case isOwnBranch && item.Standing != schema.StandingDone && item.hasTitle():
		notes = append(notes, plain("branch "+item.Branch))
	}
	notes = append(notes, around("so far merged only into ", plain(item.MergedInto), ""))
	if item.Reverted {
		notes = append(notes, plain("merged, and then reverted"))
	}
	if item.CheckFails {
		notes = append(notes, plain("a check fails"))
	}
	if item.Uncertain {
		notes = append(notes, plain("unconfirmed"))
	}
	var detail text
	if item.Standing == schema.StandingBlocked || item.Standing == schema.StandingNeedsDecision { // any other question is not for colleagues
		detail = around(`"`, prose(item.Detail), `"`)
	}
	switch hasNoName := !item.hasTitle() && (item.Branch == "" || item.OnDefault); {
	case hasNoName && item.PR.Number != 0:
		return join(": ", join(", ", notes...), detail)
	case hasNoName && detail != nil:
		return slices.Concat(detail, around(" (", join(", ", notes...), ")"))
	}
	return slices.Concat(item.work(), around(" (", join(", ", notes...), ")"), around(": ", detail, ""))
}

// work is an item's title. Without one, it says where the work is.
func (item standupItem) work() text {
	switch {
	case item.hasTitle():
		return prose(item.Title)
	case item.Branch == "" && item.Standing == schema.StandingNeedsDecision:
		return plain(count(item.alike, "question"))
	case item.Branch == "":
		return plain("other work")
	case !item.OnDefault:
		return plain("branch " + item.Branch)
	case len(item.Commits) > 0:
		return plain(count(len(item.Commits), "commit") + " on " + item.Branch)
	}
	return plain("changes on " + item.Branch)
}

// below lists the subjects that an item's title leaves out.
func (item standupItem) below() (lines []text) {
	const most = 5
	subjects := item.Commits[len(item.Commits)-min(max(item.MoreCommits, 0), len(item.Commits)):]
	for i, subject := range subjects {
		if i == most && len(subjects) > most+1 {
			return append(lines, plain("and "+count(len(subjects)-most, "more commit")))
		}
		lines = append(lines, prose(subject))
	}
	return lines
}
