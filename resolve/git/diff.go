package git

import (
	"slices"
	"strconv"
	"strings"
)

// A Version is the state of one file. That of a missing file is all zeros.
type Version struct{ Mode, Blob string }

// Missing reports whether there is no such file.
func (v Version) Missing() bool { return strings.Trim(v.Mode, "0") == "" }

// A Change is what happened to one file.
type Change struct {
	File     string
	Old, New Version
	From, To string // commits; From is empty for the change that To itself made
}

// Blobs are the contents before and after a change.
type Blobs struct{ Old, New string }

// Blobs returns the contents before and after.
func (c Change) Blobs() Blobs { return Blobs{c.Old.Blob, c.New.Blob} }

// A Hunk is one run of removed and added lines. Every line keeps its line break, if it has one.
type Hunk struct {
	Removed, Added string
	Above, Below   string // the unchanged line on each side; empty at an end of the file
	Line           int    // of the old file, at which it starts
}

// These leave nothing to a repository's configuration, and run none of its programs.
var (
	diffFlags  = []string{"--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules=none", "--no-color"}
	rawFlags   = append([]string{"--raw", "--root"}, diffFlags...)
	patchFlags = append([]string{"--patch", "--unified=1", "--full-index", "--diff-algorithm=myers",
		"--indent-heuristic", "--submodule=short"}, diffFlags...)
)

// readChanges reads the raw entries that start a list of fields, and returns the other fields.
// An entry is ":OLDMODE NEWMODE OLDBLOB NEWBLOB STATUS", and then the file's name.
func readChanges(fields []string, from, to string) (changes []Change, rest []string) {
	for ; len(fields) >= 2; fields = fields[2:] {
		entry, ok := strings.CutPrefix(strings.TrimLeft(fields[0], "\n"), ":")
		f := strings.Fields(entry)
		if !ok || len(f) < 4 {
			break
		}
		changes = append(changes, Change{File: fields[1], Old: Version{f[0], f[2]}, New: Version{f[1], f[3]}, From: from, To: to})
	}
	return changes, fields
}

// Diff lists what differs between two commits.
func (h History) Diff(from, to string) ([]Change, error) {
	out, err := h.git.runWithoutIndex(h.checkout, slices.Concat([]string{"diff-tree", "-r", "-z"}, rawFlags, []string{from, to, "--"})...)
	changes, _ := readChanges(strings.Split(out, "\x00"), from, to)
	return changes, err
}

// Hunks reads the lines of changes to one file. A binary or a very large file has none.
func (h History) Hunks(changes []Change) (map[Blobs][]Hunk, error) {
	hunks := map[Blobs][]Hunk{}
	ask := func(command []string, revisions ...string) error {
		out, err := h.git.runWithoutIndex(h.checkout, slices.Concat(command, patchFlags, revisions, []string{"--", changes[0].File})...)
		for _, patch := range readPatches(out) {
			hunks[patch.blobs] = patch.hunks
		}
		return err
	}
	var commits []string
	for _, c := range changes {
		if c.From == "" {
			commits = append(commits, c.To)
		} else if err := ask([]string{"diff-tree", "-r"}, c.From, c.To); err != nil {
			return nil, err
		}
	}
	for batch := range slices.Chunk(commits, maxArguments) {
		if err := ask([]string{"log", "--no-walk", "--format="}, batch...); err != nil {
			return nil, err
		}
	}
	return hunks, nil
}

// HunksSince reads how a file on disk differs from its version in a commit, and returns that version's blob too.
func (h History) HunksSince(commit, file string) (blob string, hunks []Hunk, err error) {
	out, err := h.git.runWithoutIndex(h.checkout, slices.Concat([]string{"diff"}, patchFlags, []string{commit + ":" + file, "--", file})...)
	for _, patch := range readPatches(out) {
		blob, hunks = patch.blobs.Old, patch.hunks
	}
	return blob, hunks, err
}

// A patch is the hunks of one file.
type patch struct {
	blobs Blobs
	hunks []Hunk
}

// readPatches reads a diff. No line of a file can pass for a header, for each starts with a space, "-" or "+".
func readPatches(diff string) (patches []patch) {
	for i, text := range strings.Split("\n"+diff, "\ndiff --git ") {
		header, body, _ := strings.Cut(text, "\n@@ ")
		_, index, _ := strings.Cut(header, "\nindex ")
		names := strings.Fields(strings.Replace(index, "..", " ", 1))
		if i == 0 || len(names) < 2 || body == "" {
			continue
		}
		p := patch{blobs: Blobs{names[0], names[1]}}
		for group := range strings.SplitSeq(strings.TrimSuffix(body, "\n"), "\n@@ ") {
			p.hunks = append(p.hunks, readHunks(group)...)
		}
		patches = append(patches, p)
	}
	return patches
}

// readHunks reads what follows one "@@ ". git joins the runs that are close together, and this parts them again.
func readHunks(group string) (hunks []Hunk) {
	header, body, _ := strings.Cut(group, "\n")
	start := strings.TrimPrefix(header, "-")
	number, _ := strconv.Atoi(start[:strings.IndexAny(start+" ", ", ")]) // it only places the hunk
	lines := strings.Split(body, "\n")
	var removed, added strings.Builder
	above, first := "", number
	end := func(below string) {
		if removed.Len()+added.Len() > 0 {
			hunks = append(hunks, Hunk{Removed: removed.String(), Added: added.String(), Above: above, Below: below, Line: first})
		}
		removed.Reset()
		added.Reset()
	}
	for i, line := range lines {
		text := line[min(1, len(line)):]                              // a setting can drop the space of an empty line
		if i+1 == len(lines) || !strings.HasPrefix(lines[i+1], `\`) { // "\ No newline at end of file"
			text += "\n"
		}
		switch {
		case strings.HasPrefix(line, `\`):
		case strings.HasPrefix(line, "+"):
			added.WriteString(text)
		case strings.HasPrefix(line, "-"):
			removed.WriteString(text)
			number++
		default:
			end(text)
			number++
			above, first = text, number
		}
	}
	end("")
	return hunks
}
