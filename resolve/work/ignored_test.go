package work

import (
	"io/fs"
	"testing"
)

func TestIgnoredFiles(t *testing.T) {
	lost := func(name string) string { return "git ignores " + name + ", which would go with the worktree" }
	// with ships a change that has these files in it, and ignores those patterns. Then it leaves what the script makes.
	with := func(tracked, patterns, script string) func(*world) {
		const put = `put() { for f; do mkdir -p "$(dirname "$f")"; echo x >"$f"; done; }; `
		return func(w *world) {
			w.sh("wt", put+"put "+tracked+"; set -f; printf '%s\\n' "+patterns+" >>.gitignore")
			w.session("wt").ship().run(put + script)
		}
	}
	const tag = "echo 'Signature: 8a477f597d28d172789f06886806bc55' >"
	play(t, []story{
		{"a result", lost("out/d/results"), with("", "", "put out/d/results")},
		{"a result in a main checkout", saved, func(w *world) { w.session("api").ship().edit("out/results") }},
		{"an empty file, a folder, a log, a link and a program", saved,
			with("", "", `put out/run.log out/a.o; mkdir out/empty; touch .env; ln -s /nowhere out/link; printf '\177ELF' >out/tool`)},
		{"a link to a folder of results", saved, with("", "", "put ../api/out/results; ln -s ../api/out out")},
		{"litter and bookkeeping", saved, with("", ".idea .agent-id", "put out/.DS_Store .idea/workspace.xml .agent-id")},
		{"the name of bookkeeping elsewhere", lost("out/.agent-id"), with("", "", "put out/.agent-id")},
		{"an editor's shelf", lost(".idea/shelf/a.patch"), with("", ".idea", "put .idea/workspace.xml .idea/shelf/a.patch")},
		{"a script", lost("out/tool"), with("", "", "put out/tool; chmod +x out/tool")},
		{"settings for tests", lost(".env.test"), with("", ".env*", "put .env.test")},
		{"too many files", lost("out/"), with("", "", "mkdir out; cd out; seq 5001 | xargs touch")},

		{"a name that means one thing", saved, with("", "__pycache__ .eslintcache", "put node_modules/a/f d/__pycache__/f .eslintcache")},
		{"that name within another ignored folder", lost("out/node_modules/f"), with("", "", "put out/node_modules/f")},
		{"a cache's name within another ignored folder", lost("out/.eslintcache"), with("", "", "put out/.eslintcache")},
		{"a marker within another ignored folder", saved, with("", "", "put out/env/pyvenv.cfg out/env/f out/cache/f; "+tag+"out/cache/CACHEDIR.TAG")},
		{"a marker without its signature", lost("out/CACHEDIR.TAG"), with("", "", "put out/CACHEDIR.TAG")},
		{"a folder that ignores itself", saved, with("", "", "put d/.venv/f d/.venv/pyvenv.cfg; echo '*' >d/.venv/.gitignore")},
		{"a name beside its manifest", saved, with("web/package.json", "", "put web/dist/app.js")},
		{"all within a name beside its manifest", saved, with("pom.xml", "target/*", "put target/a target/b/c")},
		{"a name with no manifest", lost("dist/survey"), with("web/package.json", "", "put dist/survey")},
		{"a name beside another tool's manifest", lost("target/labels"), with("package.json", "target", "put target/labels")},
		{"a key among build products", lost("dist/signing.p12"), with("package.json", "", "put dist/signing.p12")},
		{"a key deep in a build that has a marker", lost("target/deploy/a-keypair.json"),
			with("Cargo.toml", "target", "put target/deploy/a-keypair.json; "+tag+"target/CACHEDIR.TAG")},
		{"a database beside a program", lost("bin/Debug/shop.db"), with("shop.csproj", "bin", "put bin/Debug/shop.db")},
		{"certificates of packages", saved, with("go.mod package.json", "vendor", "put vendor/a/test.pem dist/node_modules/a/test.pem")},
		{"a report beside its manifest", saved, with("go.mod", "*.out", "put coverage.out")},
		{"a tracked folder with a tool's name", lost("build/notes"), with("package.json build/icon", "notes", "put build/notes")},
		{"a clone at the top of a cache", lost("node_modules/"), with("", "", "git init -q node_modules")},
		{"a clone below a folder that has only litter", lost("vendor/modules.txt"),
			with("go.mod", "vendor", "git init -q vendor/owner/lib; put vendor/modules.txt vendor/owner/.DS_Store")},
		{"a clone among dependencies", lost("vendor/lib/"), with("go.mod", "vendor", "git init -q vendor/lib; touch vendor/modules.txt")},
		{"a clone under its owner's name", lost("vendor/acme/lib/"), with("composer.json", "vendor", "git init -q vendor/acme/lib")},
		{"a clone deep within a package", saved, with("", "", "put node_modules/a/f; git init -q node_modules/a/test")},

		{"a copy", saved, with("", "", "put .env ../api/.env")},
		{"a file whose original is a folder", lost(".env"), with("", "", "put .env ../api/.env/f")},
		{"a file with no original", lost(".env"), with("", "", "put .env")},
		{"a changed copy", lost(".env"), with("", "", "put .env; echo y >../api/.env")},
		{"an original that links to its copy", lost(".env"), with("", "", "put .env; ln -s ../wt/.env ../api/.env")},

		{"a link to the main checkout's dependencies", saved, with("", "", "put ../api/node_modules/f; ln -s ../api/node_modules deps")},
		{"a link to an environment that ignores itself", saved, with("", "", "put ../api/env/f; echo '*' >../api/env/.gitignore; ln -s ../api/env env")},
		{"a link to a folder that is not ignored", "1 uncommitted file", with("", "", "put ../api/docs/f ../api/out/f; ln -s ../api/docs docs")},
		{"a link to another repository", "1 uncommitted file", with("", "", "put ../peer/out/f; ln -s ../peer/out docs")},
		{"a link within the worktree", "1 uncommitted file", with("", "", "put node_modules/f; ln -s node_modules deps")},

		{"what an edit tool wrote", lost("node_modules/f"), func(w *world) { w.session("wt").ship(); w.session("wt").edit("node_modules/f") }},
		{"what an edit tool wrote, deleted", saved, func(w *world) { w.session("wt").edit("node_modules/f").run("mv node_modules/f node_modules/g").ship() }},
		{"what a command wrote", saved, func(w *world) { w.session("wt").ship().edit("node_modules/f").work.Edits[0].ByShell = true }},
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
	repositories, _ := w.read()
	tree := repositories.git.Locate(w.path("wt"), "")
	repositories.git.Locate(tree.Repo, "")
	files := opened{FS: repositories.host.Files}
	repositories.host.Files = &files
	for size, want := range map[int64]int{1: 0, 2: 2} {
		files.names = nil
		if repositories.isCopy(tree, "a", size) || len(files.names) != want {
			t.Errorf("at size %d it is a copy, or these were opened: %q", size, files.names)
		}
	}
}
