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
	names string // patterns, separated by spaces; a folder's ends in a slash
	// manifests are patterns too. One must match a file beside the output, unless its name means only one thing.
	manifests string
}

// toolOutputs leaves out such names as out, tmp, data and logs, which often have results in them whatever lies beside them.
var toolOutputs = []toolOutput{
	{names: "node_modules/ bower_components/ .pnpm-store/ .next/ .nuxt/ .svelte-kit/ .astro/ .docusaurus/ .angular/ .expo/ .vite/ .turbo/ .nx/"},
	{names: ".parcel-cache/ .nyc_output/ .sass-cache/ storybook-static/ playwright-report/ .eslintcache *.tsbuildinfo next-env.d.ts .pnp.cjs .pnp.loader.mjs"},
	{names: "__pycache__/ .pytest_cache/ .mypy_cache/ .ruff_cache/ .hypothesis/ .tox/ .nox/ *.egg-info/ htmlcov/ .coverage"},
	{names: ".gradle/ .kotlin/ .dart_tool/ .stack-work/ dist-newstyle/ elm-stuff/ .zig-cache/ zig-out/ DerivedData/ .direnv/ .phpunit.result.cache"},

	{"dist/ build/ coverage/ .output/ .cache/ test-results/", "package.json"},
	{"dist/ build/ coverage.xml", "pyproject.toml setup.py setup.cfg"},
	{"target/", "Cargo.toml pom.xml build.sbt project.clj"},
	{"build/", "build.gradle build.gradle.kts settings.gradle settings.gradle.kts CMakeLists.txt meson.build pubspec.yaml"},
	{"cmake-build-*/", "CMakeLists.txt"},
	{"vendor/", "go.mod composer.json"},
	{"coverage.out cover.out", "go.mod"},
	{"dist/", ".goreleaser.yml .goreleaser.yaml"},
	{"bin/ obj/", "*.csproj *.fsproj *.vbproj"},
	{"_build/ deps/", "mix.exs rebar.config"},
	{"_build/", "dune-project conf.py"},
	{".build/", "Package.swift"},
	{"Pods/", "Podfile"},
	{"coverage/", "Gemfile"},
	{".terraform/", "*.tf"},
}

// hasToolOutputName reports whether the name of a file or a folder, with the manifest beside it, shows that a tool rebuilds it.
func (r *Repositories) hasToolOutputName(file string, isFolder bool) bool {
	name := path.Base(file)
	if isFolder {
		name += "/"
	}
	return slices.ContainsFunc(toolOutputs, func(output toolOutput) bool {
		if !host.MatchesAny(strings.Fields(output.names), name) {
			return false
		}
		return output.manifests == "" || r.hasEntry(host.Parent(file), strings.Fields(output.manifests)) && !r.hasEntry(file, keyFiles)
	})
}

// keyFiles are what people put into a folder such as build, and no tool makes again.
var keyFiles = strings.Fields(".env .env.* *.p12 *.pfx *.pem *.key *.jks *.keystore *.mobileprovision")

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
