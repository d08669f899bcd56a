package evidence

import (
	"path"
	"strings"

	"sweep/digest/event"
)

// A file is what is known of one that a call names. Most are named again and again.
type file struct {
	path         string
	agentsOwn    bool // a plan or a memory, which is no work
	temporary    bool // set only at the end, when all the folders are known
	changed      bool // for certain
	whole        bool // it was written, not only patched
	undone       bool
	removalsSeen int // the size of Collector.undone when undone was last worked out
}

// A naming is a file's name as a call gave it, and the call's folder.
type naming struct{ dir, name string }

func (v *Collector) file(dir, name string) *file {
	if f := v.named[naming{dir, name}]; f != nil {
		return f
	}
	if v.named == nil {
		v.named, v.files = map[naming]*file{}, map[string]*file{}
	}
	dir, name = strings.Clone(dir), strings.Clone(name) // or they would keep the whole call in memory
	resolved := v.resolve(dir, name)
	f := v.files[resolved]
	if f == nil {
		f = &file{path: resolved, agentsOwn: isAgentFile(resolved, v.OwnFiles)}
		v.files[resolved] = f
	}
	v.named[naming{dir, name}] = f
	return f
}

// editedName takes a file in an unknown variable, as in a loop over files, to lie in the command's folder.
func (v *Collector) editedName(name string) string {
	if strings.HasPrefix(name, "$") && !strings.Contains(name, "/") && !v.isTemporary(name) {
		return "*"
	}
	return name
}

func (v *Collector) addEdit(c *event.ToolCall, f *file, change event.FileChange, uncertain bool) {
	if v.plan == "" && !uncertain && IsPlan(f.path) && !v.isUndone(f) {
		v.plan = f.path
	}
	if f.agentsOwn {
		return
	}
	e := event.Edit{Path: f.path, At: c.At, Call: c.ID, Pattern: c.Kind == event.ShellCall && isPattern(f.path), Undone: v.isUndone(f)}
	e.ByShell = c.Kind == event.ShellCall
	e.MayBeNoChange = uncertain || e.Pattern
	if change.Path != f.path { // a fork's copy is exact, so another spelling is another call, even if the ids are alike
		e.Call += " " + change.Path
	}
	v.edits = append(v.edits, e)
	c.Effect.Edited = append(c.Effect.Edited, f.path)
	if e.MayBeNoChange {
		return
	}
	c.Effect.Changed = c.Effect.Changed || !v.isTemporary(f.path)
	if change.Whole && !f.whole && !e.Undone && isDoc(f.path) && !inToolFolder(f.path, v.Root) {
		v.findings = append(v.findings, &finding{Work: event.Work{Kind: event.Doc, Text: f.path, At: c.At, Dir: path.Dir(f.path)}})
	}
	f.changed, f.whole = true, f.whole || change.Whole
}

// isUndone reports whether a file, or a folder above it, was removed or restored later.
func (v *Collector) isUndone(f *file) bool {
	for name := f.path; f.removalsSeen < len(v.undone) && !f.undone && strings.Contains(name, "/"); name = name[:strings.LastIndex(name, "/")] {
		f.undone = v.undone[name]
	}
	f.removalsSeen = len(v.undone)
	return f.undone
}
