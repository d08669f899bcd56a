package evidence

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sweep/digest/event"
	"sweep/digest/field"
)

// The functions here name the files that a command changes. What it does to
// files that it does not name is a pattern that ends in "*".

func everyOperand(r run) (found []finding) {
	for _, name := range r.operands {
		if name != "" {
			found = append(found, named(name))
		}
	}
	return found
}

func firstOperand(r run) []finding {
	r.operands = r.operands[:min(1, len(r.operands))]
	return everyOperand(r)
}

// afterScript serves sed and perl, whose first operand is the script unless a flag gave it.
func afterScript(r run) []finding {
	files := everyOperand(r)
	if !r.has("-e", "-pe", "-ne", "-f", "--expression") && len(files) > 0 {
		files = files[1:]
	}
	if len(files) == 0 { // xargs supplies them
		return []finding{named("*")}
	}
	return files
}

func patchedFiles(r run) (found []finding) {
	if r.has("--stat", "--abort") {
		return nil
	}
	var patch event.ToolCall
	patch.SetPatch(r.Stdin)
	for _, f := range patch.Files {
		found = append(found, named(f.Path))
	}
	if len(found) == 0 {
		return []finding{named("*")}
	}
	return found
}

func restoredFiles(r run) []finding {
	if r.has("--staged") && !r.has("--worktree") {
		return nil
	}
	return everyOperand(r)
}

// removedFiles also counts the removal of a plainly named file as an edit. A tree or a pattern is mostly build output.
func removedFiles(r run) (found []finding) {
	isSweeping := slices.ContainsFunc(r.Args, func(arg string) bool { return isShortFlag(arg, 'r') || isShortFlag(arg, 'f') || arg == "-Recurse" })
	for _, f := range everyOperand(r) {
		if !isSweeping && path.Ext(f.Text) != "" && !isPattern(f.Text) {
			found = append(found, finding{Work: event.Work{Kind: edits, Text: f.Text}})
		}
		found = append(found, f)
	}
	return found
}

// copiedFiles names the target of a copy or a move. What was moved away is undone.
func copiedFiles(r run) (found []finding) {
	if len(r.operands) < 2 {
		return nil
	}
	sources, target := r.operands[:len(r.operands)-1], r.operands[len(r.operands)-1]
	for _, source := range sources {
		if r.Args[0] == "mv" || r.Args[0] == "move-item" {
			found = append(found, finding{Work: event.Work{Kind: undoes, Text: source}})
		}
		switch {
		case path.Ext(source) == "" && path.Ext(target) == "": // a folder, or a program
			found = append(found, named(target+"/*"))
		case len(sources) > 1 || strings.HasSuffix(target, "/") || target == "." || path.Ext(target) == "":
			found = append(found, named(target+"/"+path.Base(source)))
		default:
			found = append(found, named(target))
		}
	}
	return found
}

var (
	writesFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`write_text\(|write_bytes\(|writeFile(?:Sync)?\(|File\.write\(|open\([^()\n]*, *(?:mode=)?["'][wa]b?["']`)
	})
	fileLiteral = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:Path\(|open\(|FileSync\(|^\s*(?:const |let )?\w+ ?= ?)["']([\w~./-]+\.\w{1,8})["']`)
	})
)

// mayWriteFiles is the quick form of writesFile. It also serves while the script is escaped as JSON.
func mayWriteFiles(script string) bool {
	return field.ContainsAny(script, "write_", "writeFile", "File.write") ||
		strings.Contains(script, "open(") && field.ContainsAny(script, `'w'`, `"w"`, `"w\`, `'a'`, `"a"`, `"a\`, "wb", `ab'`, `ab"`, `ab\`)
}

// scriptedFiles names the files of an inline script that writes some. It may only have read the others.
func scriptedFiles(r run) (found []finding) {
	script := r.Stdin + r.value("-c", "-e")
	if !mayWriteFiles(script) || !writesFile().MatchString(script) {
		return nil
	}
	for _, match := range fileLiteral().FindAllStringSubmatch(script, 20) {
		found = append(found, finding{Work: event.Work{Text: match[1]}, uncertain: true})
	}
	if len(found) == 0 && !strings.Contains(script, "/tmp/") {
		return []finding{named("*")}
	}
	return found
}

// formattedFiles names what a formatter was given. It may have found nothing to change.
func formattedFiles(r run) (found []finding) {
	if r.has("--diff", "-d") {
		return nil
	}
	for _, name := range r.operands {
		name = strings.TrimSuffix(name, "/...")
		switch {
		case isOneOf(name, "run|check|format|lint"):
		case len(path.Ext(name)) > 1:
			found = append(found, finding{Work: event.Work{Text: name}, uncertain: true})
		default:
			found = append(found, named(name+"/*"))
		}
	}
	if len(found) == 0 {
		return []finding{named("*")}
	}
	return found
}

// manifest is for a command that changes a project's list of dependencies.
func manifest(name string) func(run) []finding {
	return func(r run) []finding {
		if r.has("-g", "--global") {
			return nil
		}
		return []finding{{Work: event.Work{Text: name}, uncertain: true}}
	}
}

func isPattern(name string) bool { return strings.ContainsAny(name, "*?{$") }
