package main

import (
	"fmt"
	"strings"
)

// completionScript returns the script for the shell that --completion names.
func (f *flags) completionScript() (string, error) {
	switch strings.ToLower(f.completion) {
	case "bash":
		return bashCompletion(f.definitions()), nil
	case "zsh":
		return zshCompletion(f.definitions()), nil
	case "fish":
		return fishCompletion(f.definitions()), nil
	}
	return "", wrongCall("no completion for %q; use bash, zsh or fish", f.completion)
}

func bashCompletion(definitions []definition) string {
	var all []string
	var cases strings.Builder
	for _, d := range definitions {
		all = append(all, "--"+d.name)
		const files, folders = `compopt -o default 2>/dev/null`, `compopt -o dirnames 2>/dev/null`
		action := map[string]string{"FILE": files, "KW": folders, "DIR": folders}[d.argument]
		if d.choices != nil {
			action = `COMPREPLY=($(compgen -P "${word%"${word##*,}"}" -W "` + strings.Join(d.choices, " ") + `" -- "${word##*,}"))`
		}
		if d.argument != "" {
			fmt.Fprintf(&cases, "    %s) %s ;;\n", strings.TrimSuffix("--"+d.name+"|-"+d.short, "|-"), action)
		}
	}
	return `_sweep() {
  local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD-1]}
  [[ $word == = ]] && word=
  [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD-2]}
  COMPREPLY=()
  case $flag in
` + cases.String() + `    *) COMPREPLY=($(compgen -W "` + strings.Join(all, " ") + `" -- "$word")) ;;
  esac
}
complete -F _sweep sweep
`
}

func zshCompletion(definitions []definition) string {
	var specs strings.Builder
	for _, d := range definitions {
		action := map[string]string{"FILE": "_files", "KW": "_directories", "DIR": "_directories"}[d.argument]
		repeat := ""
		if d.choices != nil {
			action = "(" + strings.Join(d.choices, " ") + ")"
		}
		if d.isRepeatable() {
			repeat = "*"
		}
		if d.isRepeatable() && d.choices != nil {
			action = "_sequence compadd - " + strings.Join(d.choices, " ")
		}
		long, rest := "--"+d.name, "["+d.help+"]"
		if d.argument != "" {
			long, rest = long+"=", rest+":"+d.argument+":"+action
		}
		fmt.Fprintf(&specs, " \\\n    '%s%s%s'", repeat, long, rest)
		if d.short != "" {
			fmt.Fprintf(&specs, " \\\n    '%s-%s%s'", repeat, d.short, rest)
		}
	}
	return "#compdef sweep\n_sweep() {\n  _arguments" + specs.String() + "\n}\n" +
		"if [[ $funcstack[1] == _sweep ]]; then _sweep \"$@\"; else compdef _sweep sweep; fi\n"
}

func fishCompletion(definitions []definition) string {
	script := "complete -c sweep -f\n"
	for _, d := range definitions {
		script += "complete -c sweep -l " + d.name
		if d.short != "" {
			script += " -s " + d.short
		}
		switch choices := strings.Join(d.choices, " "); {
		case choices != "" && d.isRepeatable():
			script += ` -x -a '(__fish_append , ` + choices + `)'`
		case choices != "":
			script += " -x -a '" + choices + "'"
		case d.argument == "FILE":
			script += " -r -F"
		case d.argument == "DIR" || d.argument == "KW":
			script += " -x -a '(__fish_complete_directories)'"
		case d.argument != "":
			script += " -x"
		}
		script += " -d '" + d.help + "'\n"
	}
	return script
}
