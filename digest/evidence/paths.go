package evidence

import (
	"path"
	"slices"
	"strings"

	"sweep/digest/field"
	"sweep/digest/shell"
)

// isDoc reports whether a file is documentation, and not a plan or a note.
func isDoc(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".mdx", ".rst", ".adoc":
		stem := strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name)))
		notes := []string{"plan", "todo", "notes", "scratch", "memory", "claude", "claude.local", "agents", "gemini"} // the last four instruct agents
		return !slices.Contains(notes, stem) && !strings.HasSuffix(stem, "-plan") && !strings.HasSuffix(stem, "_plan") &&
			!strings.Contains(name, "/plans/")
	}
	return false
}

// IsPlan reports whether a file is a plan: Markdown in a folder "plans", or named PLAN.md.
func IsPlan(name string) bool {
	name = "/" + strings.ToLower(name)
	isNamedSo := strings.Contains(name, "/plans/") || path.Base(name) == "plan.md"
	return isNamedSo && path.Ext(name) == ".md" && !isPattern(name)
}

// inToolFolder reports whether a file lies in a hidden folder of the checkout, where tools keep prompts and notes.
func inToolFolder(name, root string) bool {
	rest, inside := strings.CutPrefix(name, shell.Join("", root)+"/")
	return inside && strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, ".github/") && !strings.Contains(rest, "worktrees/")
}

// isAgentFile reports whether a file is an agent's own plan or memory.
func isAgentFile(name string, ownFiles []string) bool {
	hasToolScheme := strings.Contains(name, ":/") && name[1] != ':' // such as local://
	return hasToolScheme || field.ContainsAny(name, ownFiles...)
}

// isTemporary reports whether a path is in a temporary folder, other than the session's own or the home folder.
func (v *Collector) isTemporary(name string) bool {
	inTemp := within(name, []string{"/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders"}) ||
		field.HasAnyPrefix(name, "$TMP", "$TEMP") || strings.Contains(name, "/AppData/Local/Temp/")
	return inTemp && !within(name, []string{v.Root, v.Home})
}

// within reports whether a path is one of these folders or lies below one.
func within(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		rest, ok := strings.CutPrefix(name, folder)
		return ok && folder != "" && (rest == "" || rest[0] == '/')
	})
}

// isTrial reports whether a folder is a scratch repository, or a temporary folder that is no known checkout.
func (v *Collector) isTrial(dir string, h *history) bool {
	if within(dir, h.scratch) {
		return true
	}
	return v.isTemporary(dir) && !within(dir, h.checkouts)
}
