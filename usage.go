package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"runtime/debug"
	"strings"
)

//go:embed docs/SKILL.md
var skill string

// fixedText returns what a flag such as --help prints in place of a report, or nothing.
func (f *flags) fixedText() (string, error) {
	switch {
	case f.help:
		return f.usage(), nil
	case f.skill:
		return skill, nil
	case f.completion != "":
		return f.completionScript()
	case f.version:
		version := "(unknown)"
		if info, ok := debug.ReadBuildInfo(); ok {
			version = cmp.Or(info.Main.Version, "(devel)") + " " + info.GoVersion
		}
		return "sweep " + version + "\n", nil
	}
	return "", nil
}

func (f *flags) usage() string {
	const helpColumn, width = 24, 80
	var b strings.Builder
	b.WriteString("Usage: sweep [flags]\n\n")
	b.WriteString("Reports on your coding agents' sessions: what to answer, resume and close, and\n")
	b.WriteString("what could not be read. It changes nothing.\n")
	group := ""
	for _, d := range f.definitions() {
		if d.group != group {
			group = d.group
			b.WriteString("\n" + group + ":\n")
		}
		line := "      --" + d.name + " " + d.argument
		if d.short != "" {
			line = "  -" + d.short + "," + line[5:]
		}
		help := d.help
		if d.choices != nil {
			help += ": " + strings.Join(d.choices, ", ")
		}
		line = fmt.Sprintf("%-*s", helpColumn, line)
		for word := range strings.FieldsSeq(help) {
			if len(line)+1+len(word) > width {
				b.WriteString(line + "\n")
				line = strings.Repeat(" ", helpColumn)
			}
			line += " " + word
		}
		b.WriteString(line + "\n")
	}
	return b.String() + `
Examples:
  sweep --filter billing         before a planning decision
  sweep --format standup         for colleagues
  sweep --skill > SKILL.md       to let another agent call it
`
}
