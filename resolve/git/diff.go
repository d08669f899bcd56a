package git

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// A Version is the state of one file. That of a missing file is all zeros, or empty.
type Version struct{ Mode, Blob string }

// Missing reports whether there is no such file.
func (v Version) Missing() bool { return strings.Trim(v.Mode, "0") == "" }

// Equal reports whether two versions have the same mode and content, or are both missing.
func (v Version) Equal(other Version) bool { return v == other || v.Missing() && other.Missing() }

// A Range is two commits to compare.
type Range struct{ From, To string }

// A Change is what happened to one file between two commits. For the change that a commit made, From is its first parent.
type Change struct {
	Range
	File     string
	Old, New Version
	Hunks    []Hunk // where they were asked for; a binary or a very large file has none
}

// A Hunk is one run of removed and added lines. Every line keeps its line break, if it has one.
type Hunk struct {
	Start          int // how many lines of the old version come before it
	Removed, Added []string
}

// These leave nothing to a repository's configuration, and run none of its programs.
var (
	diffFlags = []string{"--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules=none", "--no-color"}
	rawFlags  = slices.Concat(diffFlags, []string{"--raw", "--root"})
	// The lines are matched up as git's own merge does it. With no line of context, git would take a shortcut that can match them otherwise.
	patchFlags = slices.Concat(diffFlags, []string{"--raw", "--patch", "--unified=1", "--full-index", "--histogram", "--no-indent-heuristic", "--submodule=short"})
)

var errNoDiff = errors.New("git failed: its answer was not a diff")

// Diffs lists what differs in each range.
func (h History) Diffs(ranges []Range) ([]Change, error) { return h.diffTree(ranges, rawFlags) }

// Patches is Diffs for some files only, with their hunks.
func (h History) Patches(ranges []Range, files []string) (changes []Change, err error) {
	for batch := range slices.Chunk(files, maxArguments) {
		found, err := h.diffTree(ranges, slices.Concat(patchFlags, []string{"--"}, batch))
		if err != nil {
			return nil, err
		}
		changes = append(changes, found...)
	}
	return changes, nil
}

// diffTree compares all the ranges in one run. git starts each answer with a line that has only the second commit.
func (h History) diffTree(ranges []Range, flags []string) (changes []Change, err error) {
	if len(ranges) == 0 {
		return nil, nil
	}
	var input strings.Builder
	for _, r := range ranges {
		input.WriteString(r.To + " " + r.From + "\n")
	}
	out, err := h.git.callWithoutIndex(h.checkout, call{args: append([]string{"diff-tree", "--stdin", "--always", "-r"}, flags...), input: input.String()})
	if err != nil {
		return nil, err
	}
	rest := "\n" + out
	for i, r := range slices.Backward(ranges) {
		start := strings.LastIndex(rest, "\n"+r.To+"\n")
		if start < 0 || i == 0 && start > 0 {
			return nil, errNoDiff
		}
		changes, rest = append(changes, readDiff(rest[start+1:], r)...), rest[:start+1]
	}
	return changes, nil
}

// Renames returns the new name and version of each file that was renamed in a range, by its old name.
func (h History) Renames(r Range) (map[string]Change, error) {
	flags := []string{"--find-renames", "-l7000", "--diff-filter=R"} // the limit is that of git's own merge
	out, err := h.runCached(slices.Concat([]string{"diff-tree", "-r", "-z"}, rawFlags, flags, []string{r.From, r.To, "--"})...)
	renames := map[string]Change{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		renames[fields[1]], _ = readEntry(fields[0], fields[2], r)
	}
	return renames, err
}

// BlobHunks compares two versions, whatever their files are called. No attribute makes git take them for binary.
func (h History) BlobHunks(old, updated Version) ([]Hunk, error) {
	out, err := h.runCached(slices.Concat([]string{"diff"}, patchFlags, []string{old.Blob, updated.Blob, "--"})...)
	_, body, _ := strings.Cut(out, "\n@@ ")
	return readHunks(body), err
}

// UncommittedPatch returns how a file on disk differs from its version in a commit, which the caller gives as old.
func (h History) UncommittedPatch(commit, file string, old Version) (Change, error) {
	change := Change{Range: Range{From: commit}, File: file, Old: old}
	mode := h.git.modeOnDisk(h.checkout, file)
	switch {
	case mode == "":
		return change, nil
	case old.Missing():
		blob, err := h.runCached("hash-object", "--", file)
		change.New = Version{mode, strings.TrimSpace(blob)}
		return change, err
	}
	out, err := h.runCached(slices.Concat([]string{"diff"}, patchFlags, []string{commit + ":" + file, "--", file})...)
	header, body, _ := strings.Cut(out, "\n@@ ")
	change.New, change.Hunks = Version{mode, old.Blob}, readHunks(body)
	if _, blob, differs := blobsOfPatch(header); differs {
		change.New.Blob = blob
	}
	return change, err
}

// readChanges reads the raw entries that start a list of fields, each followed by its file's name, and returns the other fields.
func readChanges(fields []string, r Range) (changes []Change, rest []string) {
	for ; len(fields) >= 2; fields = fields[2:] {
		change, ok := readEntry(strings.TrimLeft(fields[0], "\n"), fields[1], r)
		if !ok {
			break
		}
		changes = append(changes, change)
	}
	return changes, fields
}

// readEntry reads ":OLDMODE NEWMODE OLDBLOB NEWBLOB STATUS".
func readEntry(entry, file string, r Range) (Change, bool) {
	f := strings.Fields(strings.TrimPrefix(entry, ":"))
	if !strings.HasPrefix(entry, ":") || len(f) < 4 {
		return Change{}, false
	}
	return Change{Range: r, File: file, Old: Version{f[0], f[2]}, New: Version{f[1], f[3]}}, true
}

// readDiff reads raw entries and the patches after them. No line of a file can pass for a header, for each starts with a space, "-" or "+".
func readDiff(diff string, r Range) (changes []Change) {
	parts := strings.Split(diff, "\ndiff --git ")
	hunks := map[[2]string][]Hunk{} // by the old and the new blob
	for _, patch := range parts[1:] {
		header, body, _ := strings.Cut(patch, "\n@@ ")
		if old, updated, ok := blobsOfPatch(header); ok {
			hunks[[2]string{old, updated}] = readHunks(body)
		}
	}
	for line := range strings.SplitSeq(parts[0], "\n") {
		entry, name, _ := strings.Cut(line, "\t")
		if change, ok := readEntry(entry, unquote(name), r); ok {
			change.Hunks = hunks[[2]string{change.Old.Blob, change.New.Blob}]
			changes = append(changes, change)
		}
	}
	return changes
}

// blobsOfPatch reads the line "index OLD..NEW" of a patch's header. A patch that only changes a mode has none.
func blobsOfPatch(header string) (old, updated string, ok bool) {
	_, index, _ := strings.Cut(header, "\nindex ")
	blobs := strings.Fields(strings.Replace(index, "..", " ", 1))
	if len(blobs) < 2 {
		return "", "", false
	}
	return blobs[0], blobs[1], true
}

// unquote reads a file's name, which git puts in quotes if it has unusual characters.
func unquote(name string) string {
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}

// readHunks reads what follows the first "@@ " of a patch. git joins the runs that are close together, and this parts them again.
func readHunks(body string) (hunks []Hunk) {
	for group := range strings.SplitSeq(strings.TrimSuffix(body, "\n"), "\n@@ ") {
		lines := strings.Split(group, "\n")
		start := strings.TrimPrefix(lines[0], "-")
		number, _ := strconv.Atoi(start[:strings.IndexAny(start+" ", ", ")]) // it only places the hunk
		before, isOpen := max(0, number-1), false
		for i := 1; i < len(lines); i++ {
			sign, text := (lines[i] + " ")[0], lines[i][min(1, len(lines[i])):]+"\n" // a setting can drop the space of an empty line
			if i+1 < len(lines) && strings.HasPrefix(lines[i+1], `\`) {              // "\ No newline at end of file"
				text, i = strings.TrimSuffix(text, "\n"), i+1
			}
			if sign != ' ' && !isOpen {
				hunks = append(hunks, Hunk{Start: before})
			}
			switch isOpen = sign != ' '; sign {
			case '+':
				hunks[len(hunks)-1].Added = append(hunks[len(hunks)-1].Added, text)
			case '-':
				hunks[len(hunks)-1].Removed = append(hunks[len(hunks)-1].Removed, text)
				before++
			default:
				before++
			}
		}
	}
	return hunks
}
