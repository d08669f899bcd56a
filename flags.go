package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sweep/report"
	"sweep/resolve"
	"sweep/sweep/schema"
)

// flags are the command line, as typed.
type flags struct {
	filter, exclude, agents, next, merge []string
	list, since, stall, stale, home, now string
	format, color, digest, completion    string
	tail                                 int
	all, includeSelf, json, brief        bool
	noQuotes, exitCode                   bool
	demo, skill, version, help           bool

	set *pflag.FlagSet
}

// A definition is all there is to one flag. The parser, the usage and the completions are made from it.
type definition struct {
	group, name, short string
	value              any    // points into flags
	argument           string // as the usage names it; FILE and DIR are completed as such
	help               string
	choices            []string
}

func (f *flags) definitions() []definition {
	const which, judging, output, other = "Which sessions", "Times", "Output", "Other"
	return []definition{
		{which, "filter", "f", &f.filter, "KW", "keep what matches a word, a file, a folder or a PR number", nil},
		{which, "exclude", "x", &f.exclude, "KW", "drop what matches", nil},
		{which, "agent", "", &f.agents, "A,B", "only these agents", names(resolve.Agents())},
		{which, "next", "", &f.next, "A,B", "only what needs this next step", append(names(nextSteps), "waiting", "stuck")},
		{which, "list", "", &f.list, "FILE", "only the Claude Code sessions in this output of ListAgents; - is standard input", nil},
		{which, "all", "", &f.all, "", "also those that ended in the last 24 hours", nil},
		{which, "since", "", &f.since, "WHEN", "also those that ended since 90m, 3d, yesterday, monday or a date", nil},
		{which, "merge", "", &f.merge, "FILE", "add the --json report of another host", nil},
		{which, "include-self", "", &f.includeSelf, "", "also the session that runs sweep", nil},
		{which, "home", "", &f.home, "DIR", "read this home folder", nil},

		{judging, "stall", "", &f.stall, "DUR", "a busy session is stalled after this silence (15m)", nil},
		{judging, "stale", "", &f.stale, "DUR", "an idle one is stale after this long (24h)", nil},
		{judging, "now", "", &f.now, "TIME", "take this RFC 3339 time for now", nil},

		{output, "format", "", &f.format, "F", "how to print", names(formats)},
		{output, "json", "", &f.json, "", "the same as --format json", nil},
		{output, "color", "", &f.color, "WHEN", "when to use colour", colorChoices},
		{output, "brief", "b", &f.brief, "", "one line for each session", nil},
		{output, "no-quotes", "", &f.noQuotes, "", "leave out all words from conversations", nil},
		{output, "exit-code", "", &f.exitCode, "", "exit 3 if a session waits on you", nil},
		{output, "digest", "", &f.digest, "NAME", "the messages of one session, by name, id or file", nil},
		{output, "tail", "", &f.tail, "N", "how many last messages --digest prints (40)", nil},

		{other, "demo", "", &f.demo, "", "report on a made-up machine", nil},
		{other, "skill", "", &f.skill, "", "print the skill for other agents", nil},
		{other, "completion", "", &f.completion, "SHELL", "print its completion script", []string{"bash", "zsh", "fish"}},
		{other, "version", "", &f.version, "", "print the version", nil},
		{other, "help", "h", &f.help, "", "print this", nil},
	}
}

var (
	colorChoices = []string{"auto", "always", "never"}
	formats      = []report.Format{report.Board, report.Branches, report.Terminal, report.Markdown, report.Standup, report.StandupHTML,
		report.HTML, report.JSON, report.TSV, report.Line}
	nextSteps = []schema.Next{
		schema.NextAnswer, schema.NextResume, schema.NextCheck, schema.NextClose, schema.NextReview, schema.NextLeave, schema.NextSave, schema.NextRemove,
	}
)

func names[T ~string](values []T) (list []string) {
	for _, v := range values {
		list = append(list, string(v))
	}
	return list
}

func (d definition) isRepeatable() bool {
	_, ok := d.value.(*[]string)
	return ok
}

// parse reads the command line, and refuses flags that cannot go together.
func parse(args []string) (*flags, error) {
	f := &flags{set: pflag.NewFlagSet("sweep", pflag.ContinueOnError)}
	f.set.SetOutput(io.Discard)
	for _, d := range f.definitions() {
		switch value := d.value.(type) {
		case *[]string:
			f.set.StringArrayVarP(value, d.name, d.short, nil, d.help)
		case *string:
			f.set.StringVarP(value, d.name, d.short, "", d.help)
		case *bool:
			f.set.BoolVarP(value, d.name, d.short, false, d.help)
		case *int:
			f.set.IntVarP(value, d.name, d.short, 40, d.help)
		}
	}
	for _, arg := range args { // pflag would read -filter as -f ilter
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "-") && f.set.Lookup(name[1:]) != nil {
			return nil, wrongCall("%s needs two dashes: -%s", name, name)
		}
	}
	if err := f.set.Parse(args); err != nil {
		return nil, f.withHint(err)
	}
	f.format, f.color = strings.ToLower(f.format), strings.ToLower(f.color)
	if f.format == "md" {
		f.format = string(report.Markdown)
	}
	return f, f.check()
}

func (f *flags) check() error {
	var empty string
	f.set.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		if slices.ContainsFunc(values, func(v string) bool { return strings.Trim(v, ", ") == "" }) {
			empty = flag.Name
		}
	})
	format := report.Format(f.format)
	suitsDigest := slices.Contains([]report.Format{"", report.Terminal, report.Markdown, report.JSON}, format)
	hindersDigest := f.noQuotes || len(f.merge) > 0 || !suitsDigest
	switch {
	case f.meaningOf(f.set.Arg(0)) != "":
		return wrongCall("unexpected argument %q; did you mean %s?", f.set.Arg(0), f.meaningOf(f.set.Arg(0)))
	case f.color != "" && !slices.Contains(colorChoices, f.color):
		return wrongCall("unknown --color %q; use one of %s", f.color, strings.Join(colorChoices, ", "))
	case f.set.NArg() > 0:
		return wrongCall("unexpected argument %q; to keep one project, use --filter %[1]q", f.set.Arg(0))
	case empty != "":
		return wrongCall("--%s needs a value that is not empty", empty)
	case format != "" && !slices.Contains(formats, format):
		return wrongCall("unknown format %q; use one of %s", f.format, strings.Join(names(formats), ", "))
	case f.json && format != "" && format != report.JSON:
		return wrongCall("--json and --format %s disagree; give one", f.format)
	case f.set.Changed("tail") && f.digest == "", f.tail < 0:
		return wrongCall("--tail takes a count and goes with --digest, as in --digest NAME --tail 10")
	case f.digest != "" && hindersDigest:
		return wrongCall("--digest prints one local conversation, as terminal, markdown or json; drop --no-quotes, --merge or the other format")
	case f.demo && f.home != "":
		return wrongCall("--demo has its own home folder; drop --home")
	case f.list == "-" && slices.Contains(f.merge, "-"):
		return wrongCall("--list and --merge cannot both read standard input")
	}
	return nil
}
