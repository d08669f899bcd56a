package landed

import (
	"io/fs"
	"testing"

	"sweep/resolve/internal/host"
)

func TestIgnoredFiles(t *testing.T) {
	lost := func(name string) string { return "git ignores " + name + ", which would go with the worktree" }
	play(t, []story{
		{"a result", lost("out/d/results"), func(w *world) { w.session("wt").ship().run("mkdir -p out/d; echo 42 >out/d/results") }},
		{"a result in a main checkout", "held", func(w *world) { w.session("api").ship().edit("out/results") }},
		{"caches, a log, a link and a program", "held", func(w *world) {
			w.session("wt").ship().run(`mkdir -p node_modules/a out/empty; echo x >node_modules/a/f; echo x >out/run.log; ln -s /nowhere out/link; printf '\177ELF' >out/tool`)
		}},
		{"a cache that ignores itself", "held", func(w *world) {
			w.session("wt").ship().run("mkdir -p d/.venv; echo '*' >d/.venv/.gitignore; echo x >d/.venv/f")
		}},
		{"litter", "held", func(w *world) { w.session("wt").ship().run("mkdir out; echo x >out/.DS_Store") }},
		{"a script", lost("out/tool"), func(w *world) { w.session("wt").ship().run("mkdir out; echo '#!/bin/sh' >out/tool; chmod +x out/tool") }},
		{"a copy", "held", func(w *world) { w.session("wt").ship().run("echo A=1 | tee .env >../api/.env") }},
		{"a file whose original is a folder", lost(".env"), func(w *world) { w.session("wt").ship().run("mkdir ../api/.env; touch .env") }},
		{"a file with no original", lost(".env"), func(w *world) { w.session("wt").ship().run("touch .env") }},
		{"a changed copy", lost(".env"), func(w *world) { w.session("wt").ship().run("echo A=1 >../api/.env; echo A=2 >.env") }},
		{"what an edit tool wrote", lost("dist/page"), func(w *world) { w.session("wt").ship(); w.session("wt").edit("dist/page") }},
		{"what an edit tool wrote, deleted", "held", func(w *world) { w.session("wt").edit("dist/page").run("rm dist/page; touch dist/other").ship() }},
		{"what a command wrote", "held", func(w *world) { w.session("wt").ship().edit("dist/page").work.Edits[0].ByShell = true }},
	}, verdict)
}

// opened notes the files that are opened.
type opened struct {
	fs.FS
	names []string
}

func (o *opened) Open(name string) (fs.File, error) {
	o.names = append(o.names, name)
	return nil, fs.ErrPermission
}

func (o *opened) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.FS, name) }

func TestAFileThatMayHoldAKeyIsOpenedOnlyIfItMayBeACopy(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var files opened
	reading, _ := w.read(func(m *host.Machine) { files.FS, m.Files = m.Files, &files })
	for size, want := range map[int64]int{1: 0, 2: 2} {
		files.names = nil
		if reading.isCopy(w.path("wt/a"), w.path("api/a"), size) || len(files.names) != want {
			t.Errorf("at size %d it is a copy, or these were opened: %q", size, files.names)
		}
	}
}
