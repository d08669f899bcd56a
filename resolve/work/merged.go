package work

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"sweep/resolve/git"
)

// A branch contains a commit's content if, for each file that the commit and its ancestors changed, it has had a later
// version into which a merge would change nothing. So a squash or a rebase counts, and so does one that was reverted.
// A subject, a pull request's number or a deleted remote branch proves nothing.

// The bounds of one comparison.
const (
	maxFilesByLines = 60   // that are compared line by line
	maxVersions     = 1200 // of one such file
	versionsAtOnce  = 40   // whose patches are read together
)

var errTooLarge = errors.New("it is too large to compare")

// A version is a state in which a commit of another branch left a file.
type version struct {
	git.Change
	commit   *git.Commit
	position int // of that commit in its branch
}

// findInDefault returns the commit with which a default branch came to contain a tip, or nothing.
func (r *repository) findInDefault(tip string) (by string, doubt error) {
	ours := r.ownCommits(tip)
	if r.err != nil || len(r.defaults) == 0 {
		return "", r.err
	}
	if len(ours.commits) == 0 {
		return tip, nil
	}
	net, err := r.netChangeOf(tip, ours)
	if len(net.files) == 0 { // a branch that changes nothing has no content to prove
		return "", err
	}
	for _, ref := range r.defaults {
		history, err := r.defaultHistory(ref, net.base)
		if err == nil {
			by, err = r.findContent(net, ours, func(file string) []version { return history.versionsAfter(net.base, file) })
		}
		if by != "" {
			return by, nil
		}
		doubt = cmp.Or(doubt, err, history.checkReaches(net.base))
	}
	return "", doubt
}

// hasContentOf reports whether a branch other than the default one contains the content of a tip that is not its ancestor.
func (r *repository) hasContentOf(other, tip string) bool {
	r.load(other)
	theirs, err := r.commitsOf(r.notOnDefault.walk(r.ownCommits(tip), other))
	if len(theirs) == 0 || err != nil {
		return false
	}
	versions := versionsByFile(theirs)
	ours := r.notOnDefault.walk(r.ownCommits(other), tip)
	net, _ := r.netChangeOf(tip, ours) // without an answer, it does not
	by, _ := r.findContent(net, ours, func(file string) []version { return versions[file] })
	return by != ""
}

func versionsByFile(commits []*git.Commit) map[string][]version {
	versions := map[string][]version{}
	for i, c := range commits {
		for _, change := range c.Changes {
			versions[change.File] = append(versions[change.File], version{change, c, i})
		}
	}
	return versions
}

// findContent returns the commit of another branch that completed a net change there, or nothing.
// The last change to each file must be there too. Else a commit that takes back a part of what was merged would pass for merged.
func (r *repository) findContent(net netChange, ours commitRange, versionsOf func(file string) []version) (string, error) {
	files := fewestVersionsFirst(net, versionsOf)
	if len(files) == 0 || len(versionsOf(files[0].File)) == 0 {
		return "", nil
	}
	lastChanges, err := r.lastChanges(ours)
	if err != nil {
		return "", err
	}
	completed, byLines := version{position: -1}, 0
	for _, change := range files {
		versions := versionsOf(change.File)
		i := slices.IndexFunc(versions, func(v version) bool { return v.New.Equal(change.New) })
		if i < 0 {
			if byLines++; byLines > maxFilesByLines {
				return "", errTooLarge
			}
			required := []git.Change{change}
			if last := lastChanges[change.File]; last.New == change.New && last.Old != change.Old {
				required = append(required, last)
			}
			if i, err = r.firstContaining(versions, required...); i < 0 {
				return "", err
			}
		}
		if isElsewhere, err := r.livesOn(versions[i], net); isElsewhere || err != nil {
			return "", err
		}
		if versions[i].position > completed.position {
			completed = versions[i]
		}
		delete(lastChanges, change.File)
	}
	for _, file := range slices.Sorted(maps.Keys(lastChanges)) { // these were changed, and changed back
		versions := versionsOf(file)
		upToThen := slices.DeleteFunc(slices.Clone(versions), func(v version) bool { return v.position > completed.position })
		if len(upToThen) == 0 {
			continue
		}
		if i, err := r.firstContaining(versions[len(upToThen)-1:], lastChanges[file]); i < 0 {
			return "", err
		}
	}
	return completed.To, nil
}

// fewestVersionsFirst orders the files of a net change. Most branches are not merged, and the first of these shows that soonest.
func fewestVersionsFirst(net netChange, versionsOf func(file string) []version) []git.Change {
	return slices.SortedStableFunc(slices.Values(net.files), func(a, b git.Change) int {
		return cmp.Compare(len(versionsOf(a.File)), len(versionsOf(b.File)))
	})
}

// readFirstComparisons reads, for many tips at once, the commits and the patches with which findInDefault will begin on each. It only saves time.
func (r *repository) readFirstComparisons(tips []string) {
	var hashes []string
	for _, tip := range tips {
		if own := r.ownCommits(tip); len(own.commits) <= maxCommits {
			hashes = append(hashes, own.hashes()...)
		}
	}
	_ = r.readChanges(slices.Compact(slices.Sorted(slices.Values(hashes)))) // each failure here is met again
	var keys []patchKey
	for _, tip := range tips {
		net, _ := r.netChangeOf(tip, r.ownCommits(tip))
		if _, isLocated := r.locations[tip]; isLocated || len(net.files) == 0 || len(r.defaults) == 0 {
			continue
		}
		history, _ := r.defaultHistory(r.defaults[0], net.base)
		versionsOf := func(file string) []version { return history.versionsAfter(net.base, file) }
		first := fewestVersionsFirst(net, versionsOf)[0]
		if versions := versionsOf(first.File); !slices.ContainsFunc(versions, func(v version) bool { return v.New.Equal(first.New) }) {
			keys = append(keys, keysToContain(versions[:min(len(versions), versionsAtOnce)], first)...)
		}
	}
	_ = r.readPatches(keys)
}

// keysToContain lists, for each version and each change to its file, the change's own patch and then that of the version.
func keysToContain(versions []version, changes ...git.Change) (keys []patchKey) {
	for _, v := range versions {
		for _, change := range changes {
			keys = append(keys, patchKey{change.Range, change.File}, patchKey{git.Range{From: change.From, To: v.To}, change.File})
		}
	}
	return keys
}

// livesOn reports whether a version deletes a file only by renaming it, to a name that a net change does not have.
func (r *repository) livesOn(v version, net netChange) (bool, error) {
	isOtherNewFile := func(change git.Change) bool { return change.Old.Missing() && net.changeTo(change.File).File == "" }
	if !v.New.Missing() || !slices.ContainsFunc(v.commit.Changes, isOtherNewFile) {
		return false, nil
	}
	renames, err := r.history.Renames(v.Range)
	r.keepIfTimeout(err)
	renamed, wasRenamed := renames[v.File]
	return wasRenamed && net.changeTo(renamed.File).File == "", err
}

// lastChanges returns the newest change to each file by the commits of a range, other than merges.
func (r *repository) lastChanges(ours commitRange) (map[string]git.Change, error) {
	commits, err := r.commitsOf(ours)
	last := map[string]git.Change{}
	for _, c := range commits {
		for _, change := range c.Changes {
			if len(c.Parents) < 2 {
				last[change.File] = change
			}
		}
	}
	return last, err
}

// firstContaining returns the index of the first version into which merging these changes to its file would change nothing, or -1.
func (r *repository) firstContaining(versions []version, changes ...git.Change) (int, error) {
	for i := range versions {
		if i == maxVersions {
			return -1, errTooLarge
		}
		if i%versionsAtOnce == 0 {
			_ = r.readPatches(keysToContain(versions[i:min(i+versionsAtOnce, len(versions))], changes...)) // if that fails, each is asked for alone
		}
		result := changesNothing
		for pair := range slices.Chunk(keysToContain(versions[i:i+1], changes...), 2) {
			ours, ourErr := r.patch(pair[0])
			theirs, theirErr := r.patch(pair[1])
			if err := cmp.Or(ourErr, theirErr); err != nil {
				return -1, err
			}
			result = min(result, mergeFile(ours, theirs, git.MergeText)) // only the lines show that it has the change
		}
		if result == changesNothing {
			return i, nil
		}
	}
	return -1, nil
}
