package report

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sweep/resolve/agent"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// This file makes the table of branches: who changes what, what will conflict, and what must be merged first.

// opensWithTable reports whether a filter has asked about some branches. Their table then says all about them.
func (c *composer) opensWithTable() bool { return len(c.Hidden.Filter) > 0 && len(c.Branches) > 0 }

// branchesOnly is the table alone, and what it may lack.
func branchesOnly(r *schema.Report) document {
	c := newComposer(r, true)
	doc := c.branchTables()
	if len(doc) == 0 {
		doc.add(paragraph, calm, plain("No branches to show."))
	}
	if older := c.olderBranches(); older != nil {
		doc.add(paragraph, calm, older)
	}
	ofNoSession := slices.DeleteFunc(slices.Clone(r.Gaps), func(g schema.Gap) bool { return g.Agent != "" })
	doc.list(gapsPart, calm, bullet, gapLines(ofNoSession))
	if len(r.Gaps) > len(ofNoSession) {
		doc.add(paragraph, calm, plain("A session may be missing, for there is more that could not be read ("), code("sweep --brief"), plain(")."))
	}
	return doc
}

func (c *composer) olderBranches() text {
	if c.Hidden.OlderBranches == 0 {
		return nil
	}
	return slices.Concat(plainf("Not examined: %s with no commit in 14 days (", count(c.Hidden.OlderBranches, "local branch")),
		code("--since 90d"), plain(" looks further back)."))
}

// branchTables has a heading and a table for each repository, and under that the branches that conflict with each other.
func (c *composer) branchTables() (doc document) {
	byRepository := map[branchKey][]schema.Branch{}
	for _, b := range c.Branches {
		key := branchKey{host: b.Host, repo: b.Repo}
		byRepository[key] = append(byRepository[key], b)
	}
	for _, key := range slices.SortedFunc(maps.Keys(byRepository), func(a, b branchKey) int { return cmp.Or(cmp.Compare(a.repo, b.repo), cmp.Compare(a.host, b.host)) }) {
		branches := byRepository[key]
		matched, changing := matchedFiles(branches)
		into := "default branch"
		if i := slices.IndexFunc(branches, func(b schema.Branch) bool { return b.Into != "" }); i >= 0 {
			into = branches[i].Into
		}
		t := &table{head: []string{"Branch", "State", "Into " + into, "Session"}}
		for depth, b := range inLandingOrder(branches) {
			t.rows = append(t.rows, tableRow{
				cells: []text{stackedName(b, depth), branchState(b), intoDefault(b), c.owner(b)},
				notes: c.branchNotes(b, len(matched) == 1),
			})
		}
		doc.add(heading, calm, join(" ", plain(key.repo), c.elsewhere(key.host)), plain(": "+tableSubject(len(branches), changing, matched)))
		doc = append(doc, line{kind: tabular, table: t})
		for _, sentence := range c.conflictLines(func(o schema.Overlap) bool {
			return o.Repo == key.repo && cmp.Or(o.Host, c.Host) == cmp.Or(key.host, c.Host)
		}, false) {
			doc.add(bullet, calm, sentence)
		}
	}
	return doc
}

// matchedFiles names the files that the filter matched in some branches, and counts the branches that change them.
func matchedFiles(branches []schema.Branch) (files []string, changing int) {
	for _, b := range branches {
		if files = append(files, b.MatchedFiles...); len(b.MatchedFiles) > 0 {
			changing++
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files))), changing
}

func tableSubject(branches, changing int, matched []string) string {
	if len(matched) == 0 {
		return count(branches, "branch")
	}
	what := matched[0]
	if len(matched) > 1 {
		what = count(len(matched), "matching file")
	}
	if changing == 1 {
		return "1 branch changes " + what
	}
	return count(changing, "branch") + " change " + what
}

// inLandingOrder yields each branch with its depth in its stack. A base comes before what is stacked on it,
// and what can be merged soonest before the rest.
func inLandingOrder(branches []schema.Branch) iter.Seq2[int, schema.Branch] {
	rank := func(b schema.Branch) int {
		if b.Status == work.Merged {
			return 9
		}
		byMerge := map[work.Merges]int{work.Clean: 0, "": 3, work.Conflict: 6}[b.Merges]
		return byMerge + map[work.Location]int{work.Unpushed: 1, work.Uncommitted: 2}[b.Status]
	}
	branches = slices.SortedStableFunc(slices.Values(branches), func(a, b schema.Branch) int { return rank(a) - rank(b) })
	isListed, stackedOn := map[string]bool{}, map[string][]int{}
	for i, b := range branches {
		isListed[b.Branch], stackedOn[b.Base] = b.Branch != "", append(stackedOn[b.Base], i)
	}
	return func(yield func(int, schema.Branch) bool) {
		isDone, goesOn := make([]bool, len(branches)), true
		var visit func(i, depth int)
		visit = func(i, depth int) {
			if isDone[i] || !goesOn {
				return
			}
			if isDone[i], goesOn = true, yield(depth, branches[i]); branches[i].Branch != "" {
				for _, above := range stackedOn[branches[i].Branch] {
					visit(above, depth+1)
				}
			}
		}
		for i, b := range branches {
			if !isListed[b.Base] {
				visit(i, 0)
			}
		}
		for i := range branches { // two that have merged each other are each other's base
			visit(i, 0)
		}
	}
}

func stackedName(b schema.Branch, depth int) text {
	if depth == 0 {
		return strong(branchName(b))
	}
	return slices.Concat(plain("└"+strings.Repeat("─", min(depth-1, 3))+" "), strong(branchName(b)))
}

// branchState says how far a branch has come.
func branchState(b schema.Branch) text {
	uncommitted, unpushed := *cmp.Or(b.Uncommitted, new(0)), *cmp.Or(b.Unpushed, new(0))
	if b.Status != work.Uncommitted {
		uncommitted = 0 // they are the owner's own, in a main checkout
	}
	state := plain(string(b.Status))
	switch {
	case uncommitted > 0 && unpushed > 0:
		state = plainf("%d uncommitted, %d unpushed", uncommitted, unpushed)
	case uncommitted > 0:
		state = plain(count(uncommitted, "uncommitted file"))
	case unpushed > 0:
		state = plain(count(unpushed, "unpushed commit"))
	}
	var pr text
	if b.PR.Number != 0 {
		pr = text{{words: "PR " + strconv.Itoa(b.PR.Number), url: b.PR.URL, hidesURL: true}}
	}
	return join(", ", state, counted(b.Stashes, "stash", nil), pr)
}

// intoDefault says what a merge into the default branch would do.
func intoDefault(b schema.Branch) text {
	after := around("after ", plain(b.Base), "")
	switch {
	case b.Next == schema.NextRemove:
		return toned(closing, "can be removed")
	case b.Status == work.Merged:
		return nil
	case b.Merges == work.Clean && after != nil:
		return after
	case b.Merges == work.Clean:
		return toned(closing, "clean")
	case b.Merges != work.Conflict:
		return join("; ", plain("unknown"), after)
	}
	conflict := slices.Concat(toned(stuck, "CONFLICT"), plain(" in "+count(len(b.Conflicts), "file")))
	if len(b.Conflicts) == 1 {
		conflict = slices.Concat(toned(stuck, "CONFLICT"), plain(" "+baseName(b.Conflicts[0])))
	}
	var behind text
	if b.Behind != nil {
		behind = plainf("%d behind", *b.Behind)
	}
	return join("; ", conflict, behind, after)
}

// withFirst puts first those of some files that are among the wanted ones.
func withFirst(wanted, files []string) []string {
	isOther := func(file string) int {
		if slices.Contains(wanted, file) {
			return 0
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b string) int { return isOther(a) - isOther(b) })
}

// owner names a branch's session.
func (c *composer) owner(b schema.Branch) text {
	if slices.ContainsFunc(b.Sessions, c.isCaller) {
		return plain("you")
	}
	if live := c.liveSessions(b); len(live) > 0 {
		s := live[0]
		state := plain(string(s.State))
		if s.State != schema.StateIdle {
			state = toned(toneOf(s), stepOf(s).words)
		}
		var others text
		if len(live) > 1 {
			others = plainf(" and %d more", len(live)-1)
		}
		return slices.Concat(plain(shortLabel(s)), around(" (", join(", ", state, plain(s.Where.Pane), c.doubts(s)), ")"), others)
	}
	if len(b.Sessions) == 0 {
		return slices.Concat(plain("no session"), around(" for ", c.age(lastTouched(b)), ""))
	}
	return slices.Concat(plain(clip(cmp.Or(b.Label, schema.ShortID(b.Sessions[0])), 28)), around(" (", c.age(lastTouched(b)), " ago)"))
}

// liveSessions lists those of a branch's sessions that have a row and may be live, the most urgent first.
func (c *composer) liveSessions(b schema.Branch) (live []schema.Session) {
	for _, id := range b.Sessions {
		if s, hasRow := c.byID[id]; hasRow && s.Live != agent.Dead {
			live = append(live, s)
		}
	}
	isIdle := func(s schema.Session) int { return map[schema.State]int{schema.StateIdle: 1}[s.State] }
	slices.SortStableFunc(live, func(a, b schema.Session) int { return isIdle(a) - isIdle(b) })
	return live
}

// branchNotes say where a branch is, what it changes, and what to do about it. The heading names the file if only one matched.
func (c *composer) branchNotes(b schema.Branch, isOneFile bool) []text {
	var changes, conflicts, kept text
	switch {
	case isOneFile && len(b.MatchedFiles) == 0:
		changes = plain("does not change it yet")
	case isOneFile, b.Status == work.Merged, len(c.Hidden.Filter) == 0:
	case len(b.MatchedFiles) > 0:
		changes = around("changes ", someFiles(b.MatchedFiles), "")
	default:
		changes = around("changes ", someFiles(b.Files), "")
	}
	if len(b.Conflicts) > 1 {
		conflicts = around("conflicts in ", someFiles(withFirst(b.MatchedFiles, b.Conflicts)), "")
	}
	if why, isKept := strings.CutPrefix(b.NextWhy, "merged, but "); isKept || strings.HasPrefix(b.NextWhy, "merged into") {
		kept = plain(why)
		if isKept {
			kept = plain("stays: " + why)
		}
	}
	notes := []text{
		join(", ", toned(faint, b.Worktree), around("plan ", plain(b.Plan), ""), changes, kept),
		conflicts, around("also deletes ", deleted(b), ""), command(b.Remove), command(b.Resume),
	}
	return slices.DeleteFunc(notes, text.empty)
}

// someFiles names the first few files, and counts them all if there are more.
func someFiles(files []string) text {
	if len(files) <= shown {
		return some(files, plain)
	}
	return slices.Concat(some(files[:shown], plain), plainf(" and %d more", len(files)-shown))
}
