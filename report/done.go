package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sweep/sweep/schema"
)

// done lists the evidence, weightiest first and within each kind newest first.
func (c *composer) done(s schema.Session) text {
	byKind := map[schema.DoneKind][]schema.Done{}
	for _, d := range slices.Backward(s.Done) {
		byKind[d.Kind] = append(byKind[d.Kind], d)
	}
	texts := func(kind schema.DoneKind) (list []string) {
		for _, d := range byKind[kind] {
			list = append(list, d.Text)
		}
		return list
	}
	// A pull request that was opened and then merged is named once.
	opened := slices.DeleteFunc(byKind[schema.DonePROpened], func(d schema.Done) bool { return slices.Contains(s.MergedPRs, d.Text) })
	subjects, files := texts(schema.DoneCommit), withFirst(s.MatchedFiles, s.Edited)
	tasks, deploys := texts(schema.DoneTask), texts(schema.DoneDeploy)
	longest := 72
	if c.brief {
		subjects, files, deploys, longest = subjects[:min(1, len(subjects))], s.MatchedFiles, nil, 48
		if len(s.Edited)+len(subjects) > 0 { // those say more
			delete(byKind, schema.DoneTask)
			delete(byKind, schema.DoneDoc)
		}
		tasks = nil
	}
	edited := len(s.Edited)
	if c.brief && len(subjects) > 0 { // the commits say more
		edited = 0
	}
	short := func(s string) text { return quoted(clip(s, longest)) }
	var pushed text
	if branches := texts(schema.DonePush); len(branches) > 0 && !c.brief {
		pushed = join(" ", plain("pushed"), some(branches, plain))
	} else if len(branches) > 0 && len(opened)+len(byKind[schema.DonePRMerged]) == 0 {
		pushed = plain("pushed")
	}
	t := join("; ",
		around("merged ", c.links(byKind[schema.DonePRMerged]), ""),
		around("opened ", c.links(opened), ""),
		counted(len(byKind[schema.DoneDeploy]), "deploy", some(deploys, func(s string) text { return code(clip(s, 72)) })),
		counted(len(byKind[schema.DoneCommit]), "commit", some(subjects, short)),
		pushed,
		around("filed ", counted(len(byKind[schema.DoneIssue]), "issue", c.links(byKind[schema.DoneIssue])), ""),
		around("posted ", counted(len(byKind[schema.DoneComment]), "comment", some(slices.Compact(texts(schema.DoneComment)), plain)), ""),
		around("wrote ", some(texts(schema.DoneDoc), func(s string) text { return plain(shortPath(s)) }), ""),
		around("completed ", counted(len(byKind[schema.DoneTask]), "task", some(tasks, short)), ""),
		around("edited ", counted(edited, "file", some(files, func(s string) text { return plain(baseName(s)) })), ""),
	)
	if t.empty() && !c.brief {
		t = plain("no changes seen")
	}
	if !s.DoneSince.IsZero() && !t.empty() {
		t = append(t, plain(" (complete only since "+stamp(s.DoneSince)+")")...)
	}
	return t
}

// shortPath keeps the last two parts of a path that is not within the checkout.
func shortPath(file string) string {
	if strings.IndexAny(file, "/~") != 0 && !strings.Contains(file, ":/") {
		return file
	}
	return path.Join(baseName(path.Dir(file)), baseName(file))
}

func (c *composer) links(list []schema.Done) text {
	var parts []text
	for _, d := range slices.Backward(list) {
		// A link shows a number or its own address, and never words that could disguise it.
		if d.URL != "" && strings.Trim(d.Text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ #-0123456789") != "" {
			d.Text = ""
		}
		part := text{{words: cmp.Or(d.Text, d.URL), url: d.URL}}
		if d.Title != "" && !c.brief {
			part = join(" ", part, quoted(clip(d.Title, 72)))
		}
		parts = append(parts, part)
	}
	return join(", ", parts...)
}
