package work

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"sweep/resolve/host"
)

// A toolOutput is some names of files and folders that a tool writes, and can write again.
type toolOutput struct {
	names     string // patterns, separated by spaces; a folder's ends in a slash
	manifests string // patterns too, of which one must match a file beside the output
}

// These tables leave out such names as out, tmp, data and logs, which often have results in them whatever lies beside them.
var (
	// caches have names that mean only one thing.
	caches = strings.Fields(`
		node_modules/ bower_components/ .pnpm-store/ .next/ .nuxt/ .svelte-kit/ .astro/ .docusaurus/ .angular/ .expo/ .vite/ .turbo/ .nx/
		.parcel-cache/ .nyc_output/ .sass-cache/ storybook-static/ playwright-report/ .eslintcache *.tsbuildinfo next-env.d.ts .pnp.cjs .pnp.loader.mjs
		__pycache__/ .pytest_cache/ .mypy_cache/ .ruff_cache/ .hypothesis/ .tox/ .nox/ *.egg-info/ htmlcov/ .coverage
		.gradle/ .kotlin/ .dart_tool/ .stack-work/ dist-newstyle/ elm-stuff/ .zig-cache/ zig-out/ DerivedData/ .direnv/ .phpunit.result.cache`)

	// dependencies are folders of other people's packages.
	dependencies = []toolOutput{
		{"vendor/", "go.mod composer.json"},
		{"deps/", "mix.exs rebar.config"},
		{"Pods/", "Podfile"},
		{".terraform/", "*.tf"},
	}

	// buildOutputs are where a project's own build and tests write. People and programs put other things there too.
	buildOutputs = []toolOutput{
		{"dist/ build/ coverage/ .output/ .cache/ test-results/", "package.json"},
		{"dist/ build/ coverage.xml", "pyproject.toml setup.py setup.cfg"},
		{"target/", "Cargo.toml pom.xml build.sbt project.clj"},
		{"build/", "build.gradle build.gradle.kts settings.gradle settings.gradle.kts CMakeLists.txt meson.build pubspec.yaml"},
		{"cmake-build-*/", "CMakeLists.txt"},
		{"coverage.out cover.out", "go.mod"},
		{"dist/", ".goreleaser.yml .goreleaser.yaml"},
		{"bin/ obj/", "*.csproj *.fsproj *.vbproj"},
		{"_build/", "mix.exs rebar.config dune-project conf.py"},
		{".build/", "Package.swift"},
		{"coverage/", "Gemfile"},
	}

	// keysAndData are the names of files that no build makes again as they were.
	keysAndData = strings.Fields(".env .env.* *.p12 *.pfx *.pem *.key *.jks *.keystore *.mobileprovision *keypair*.json *.db *.sqlite *.sqlite3")
)

// isRebuiltFolder reports whether a tool makes a folder again. Its name proves that only if it lies in no other ignored folder.
func (r *Repositories) isRebuiltFolder(folder string, isOutermost bool) bool {
	name := path.Base(folder) + "/"
	isBuildOutput := r.isBesideManifest(folder, name, buildOutputs)
	hasKnownName := isBuildOutput || host.MatchesAny(caches, name) || r.isBesideManifest(folder, name, dependencies)
	switch {
	case !r.hasCacheMarker(folder) && !(isOutermost && hasKnownName):
		return false
	case isBuildOutput && r.mayContainKeysOrData(folder):
		return false
	}
	return !r.mayContainRepository(folder)
}

// isRebuiltFile reports whether a file's name, with the manifest beside it, shows that a tool writes it again.
func (r *Repositories) isRebuiltFile(file string) bool {
	return host.MatchesAny(caches, path.Base(file)) || r.isBesideManifest(file, path.Base(file), buildOutputs)
}

// isBesideManifest reports whether one of these outputs has a file's or folder's name, and its manifest lies beside that.
func (r *Repositories) isBesideManifest(file, name string, outputs []toolOutput) bool {
	return slices.ContainsFunc(outputs, func(output toolOutput) bool {
		return host.MatchesAny(strings.Fields(output.names), name) && r.hasEntry(host.Parent(file), strings.Fields(output.manifests))
	})
}

// mayContainKeysOrData looks through the names in a build's folder. It passes over the packages there, which bring their own.
func (r *Repositories) mayContainKeysOrData(folder string) bool {
	return fs.WalkDir(r.host.Files, folder, func(_ string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && host.MatchesAny(caches, entry.Name()+"/"):
			return fs.SkipDir
		case entry.Type().IsRegular() && host.MatchesAny(keysAndData, entry.Name()):
			return fs.ErrExist
		}
		return nil
	}) != nil
}

// hasEntry reports whether a name in a folder matches one of these patterns.
func (r *Repositories) hasEntry(folder string, patterns []string) bool {
	entries, _ := r.host.ReadDir(folder) // a folder that cannot be read fails mayContainRepository too
	return slices.ContainsFunc(entries, func(entry string) bool { return host.MatchesAny(patterns, path.Base(entry)) })
}

// hasCacheMarker reports whether a folder says of itself that it is a cache or a Python environment.
func (r *Repositories) hasCacheMarker(folder string) bool {
	const signature = "Signature: 8a477f597d28d172789f06886806bc55" // from the Cache Directory Tagging Specification
	return r.host.ReadStart(host.Join(folder, "CACHEDIR.TAG"), int64(len(signature))) == signature || r.host.Exists(host.Join(folder, "pyvenv.cfg"))
}

// mayContainRepository looks for a repository at the top of a folder and just below it. It looks through
// the folders that have only folders in them, for packages are filed so: vendor/OWNER/NAME, node_modules/@SCOPE/NAME.
func (r *Repositories) mayContainRepository(top string) bool {
	const deepest = 3
	var search func(folder string, depth int) bool
	search = func(folder string, depth int) bool {
		entries, err := fs.ReadDir(r.host.Files, folder)
		if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
			return true
		}
		hasFiles := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Type().IsRegular() && !r.git.IsBookkeeping(e.Name()) })
		if depth == deepest || depth > 0 && hasFiles {
			return false
		}
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.IsDir() && search(folder+"/"+e.Name(), depth+1) })
	}
	return search(top, 0)
}
