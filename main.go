// Sweep reports on the coding agents that run on a machine: what to answer, what
// to resume, what to close, and what it could not see. It only reads.
package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sweep/report"
	"sweep/resolve"
	"sweep/sweep"
)

const usage = `Usage: sweep [flags]

Reports on your coding agents' sessions: who waits on you, what is stuck, what
is safe to close, and what could not be read. It changes nothing.

Which sessions:
  -f, --filter KW     keep those of this project (repeatable)
  -x, --exclude KW    drop them (repeatable)
      --agent A,B     claude, codex, opencode, pi, omp, gajae, mission-control
      --list FILE     Claude Code's agent list; - is standard input
      --all           also those that ended in the last 24 hours
      --since DUR     as --all over this span: 90m, 36h, 3d or a date
      --merge FILE    add another host's --json report (repeatable)
      --include-self  also the session that runs sweep
      --home DIR      read this home folder

Judging:
      --stall DUR     a busy session is stalled after this silence (15m)
      --stale DUR     an idle one is forgotten after this long (24h)
      --now TIME      judge as of this RFC 3339 time

Output:
      --format F      terminal, markdown, html, json or tsv; also --json
  -b, --brief         one line for each session
      --no-quotes     nothing that came from a conversation
      --digest WHICH  one session's messages, by name, id, ref or file
      --tail N        how many of its last messages (40)
      --demo, --skill, --version, -h

Examples:
  sweep --filter billing         before a planning decision
  sweep --since 24h --brief      for a standup
  sweep --skill > SKILL.md       to let another agent call it
`

var (
	//go:embed docs/SKILL.md
	skill string
	//go:embed testdata/demo.txtar
	demo string
)

func main() {
	// A sweep makes much garbage and keeps little, so collect seldom, but more often near this soft limit.
	debug.SetGCPercent(250)
	debug.SetMemoryLimit(56 << 20)
	os.Exit(run(os.Args[1:], resolve.Local()))
}

// A usageError is a wrong call.
type usageError struct{ error }

func wrongCall(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func run(args []string, m resolve.Machine) int {
	return exitStatus(sweepAndPrint(args, m), os.Stderr)
}

// exitStatus explains an error on stderr, and returns the status that goes with it.
func exitStatus(err error, stderr io.Writer) int {
	switch {
	case err == nil || errors.Is(err, syscall.EPIPE):
		return 0
	case errors.As(err, new(usageError)):
		_, _ = fmt.Fprintf(stderr, "sweep: %v\nsweep: see sweep -h\n", err)
		return 2
	}
	_, _ = fmt.Fprintf(stderr, "sweep: %v\n", err)
	return 1
}

// flags are the command line, as typed.
type flags struct {
	*pflag.FlagSet
	filter, exclude, agents, merge          []string
	list, since, stall, stale, home, now    string
	format, digest                          string
	tail                                    int
	all, includeSelf, json, brief, noQuotes bool
	demo, skill, version, help              bool
}

func parse(args []string) (*flags, error) {
	f := &flags{FlagSet: pflag.NewFlagSet("sweep", pflag.ContinueOnError)}
	f.SetOutput(io.Discard)
	f.StringArrayVarP(&f.filter, "filter", "f", nil, "")
	f.StringArrayVarP(&f.exclude, "exclude", "x", nil, "")
	f.StringSliceVar(&f.agents, "agent", nil, "")
	f.StringArrayVar(&f.merge, "merge", nil, "")
	f.IntVar(&f.tail, "tail", 40, "")
	f.BoolVarP(&f.brief, "brief", "b", false, "")
	f.BoolVarP(&f.help, "help", "h", false, "")
	for name, value := range map[string]*string{"list": &f.list, "since": &f.since, "stall": &f.stall, "stale": &f.stale,
		"home": &f.home, "now": &f.now, "format": &f.format, "digest": &f.digest} {
		f.StringVar(value, name, "", "")
	}
	for name, value := range map[string]*bool{"all": &f.all, "include-self": &f.includeSelf, "json": &f.json,
		"no-quotes": &f.noQuotes, "demo": &f.demo, "skill": &f.skill, "version": &f.version} {
		f.BoolVar(value, name, false, "")
	}
	for _, arg := range args { // pflag would read -filter as -f ilter
		if name, _, _ := strings.Cut(strings.TrimPrefix(arg, "-"), "="); arg != name && arg[0] == '-' && f.Lookup(name) != nil {
			return nil, wrongCall("-%s needs two dashes: --%s", name, name)
		}
	}
	if err := f.Parse(args); err != nil {
		return nil, usageError{err}
	}
	var empty string
	f.Visit(func(flag *pflag.Flag) {
		if list, ok := flag.Value.(pflag.SliceValue); flag.Value.String() == "" || ok && (len(list.GetSlice()) == 0 || slices.Contains(list.GetSlice(), "")) {
			empty = flag.Name
		}
	})
	switch {
	case f.NArg() > 0:
		return nil, wrongCall("unexpected argument %q; to keep one project, use --filter %s", f.Arg(0), strconv.Quote(f.Arg(0)))
	case empty != "":
		return nil, wrongCall("--%s needs a value that is not empty", empty)
	case f.json && f.format != "" && f.format != string(report.JSON):
		return nil, wrongCall("--json and --format %s disagree; give one", f.format)
	case f.Changed("tail") && (f.digest == "" || f.tail < 0):
		return nil, wrongCall("--tail takes a count and goes with --digest, as in --digest NAME --tail 10")
	case f.digest != "" && (f.noQuotes || len(f.merge) > 0 || f.format == string(report.HTML) || f.format == string(report.TSV)):
		return nil, wrongCall("--digest prints one local conversation as text or JSON; drop --no-quotes, --merge and --format html or tsv")
	case f.demo && f.home != "":
		return nil, wrongCall("--demo has its own home folder; drop --home")
	case f.list == "-" && slices.Contains(f.merge, "-"):
		return nil, wrongCall("--list and --merge cannot both read standard input")
	}
	return f, nil
}

func sweepAndPrint(args []string, m resolve.Machine) error {
	f, err := parse(args)
	if err != nil {
		return err
	}
	if text := f.fixedText(); text != "" {
		_, err := os.Stdout.WriteString(text)
		return err
	}
	style, err := f.style()
	if err != nil {
		return err
	}
	if m, err = f.machine(m); err != nil {
		return err
	}
	options, err := f.options(m.Now)
	if err != nil {
		return err
	}
	if f.digest != "" {
		excerpt, err := sweep.Digest(m, options, f.digest, f.tail)
		if err != nil {
			return err
		}
		return report.WriteExcerpt(os.Stdout, excerpt, style)
	}
	r := sweep.Run(m, options)
	if style.Format == report.TSV && len(r.Gaps)+len(r.Leftovers)+r.Hidden.Sessions > 0 {
		fmt.Fprintf(os.Stderr, "sweep: TSV has no place for gaps (%d), leftovers (%d) or hidden sessions (%d); other formats show them\n",
			len(r.Gaps), len(r.Leftovers), r.Hidden.Sessions)
	}
	return report.Write(os.Stdout, r, style)
}

func (f *flags) fixedText() string {
	switch {
	case f.help:
		return usage
	case f.skill:
		return skill
	case f.version:
		version := "(unknown)"
		if info, ok := debug.ReadBuildInfo(); ok {
			version = cmp.Or(info.Main.Version, "(devel)") + " " + info.GoVersion
		}
		return "sweep " + version + "\n"
	}
	return ""
}

func (f *flags) style() (report.Options, error) {
	o := report.Options{Format: report.Format(f.format), Brief: f.brief}
	isTerminal := term.IsTerminal(int(os.Stdout.Fd()))
	switch o.Format {
	case report.Markdown, report.Terminal, report.HTML, report.JSON, report.TSV:
	case "":
		o.Format = report.Markdown
		if f.json {
			o.Format = report.JSON
		} else if isTerminal {
			o.Format = report.Terminal
		}
	default:
		return o, wrongCall("unknown format %q; use terminal, markdown, html, json or tsv", f.format)
	}
	o.Width, _, _ = term.GetSize(int(os.Stdout.Fd()))
	if o.Width <= 0 {
		o.Width, _ = strconv.Atoi(os.Getenv("COLUMNS"))
	}
	o.Color = isTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return o, nil
}

func (f *flags) machine(m resolve.Machine) (_ resolve.Machine, err error) {
	if f.demo {
		m = resolve.Staged([]byte(demo))
	}
	if f.home != "" {
		if info, err := os.Stat(f.home); err != nil || !info.IsDir() {
			return m, wrongCall("--home %s is not a folder; give the one that holds .claude, .codex and their like", f.home)
		}
		if m.Home, err = filepath.Abs(f.home); err != nil {
			return m, err
		}
		m.HomeOnly = true
	}
	if f.now != "" {
		if m.Now, err = time.Parse(time.RFC3339, f.now); err != nil {
			return m, wrongCall("--now %q is not an RFC 3339 time such as 2026-12-25T09:00:00Z", f.now)
		}
	}
	if m.Home == "" {
		return m, errors.New("the home folder is unknown; set HOME or use --home DIR")
	}
	return m, nil
}

func (f *flags) options(now time.Time) (o sweep.Options, err error) {
	o = sweep.Options{Filter: f.filter, Exclude: f.exclude, All: f.all, IncludeSelf: f.includeSelf, NoQuotes: f.noQuotes}
	for _, name := range f.agents {
		agent := resolve.Agent(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(resolve.Agents(), agent) {
			return o, wrongCall("unknown agent %q; use any of %s", name, strings.Trim(fmt.Sprint(resolve.Agents()), "[]"))
		}
		o.Agents = append(o.Agents, agent)
	}
	if o.Stall, err = duration("stall", f.stall); err != nil {
		return o, err
	}
	if o.Stale, err = duration("stale", f.stale); err != nil {
		return o, err
	}
	if o.Since, err = since(f.since, now); err != nil {
		return o, err
	}
	for _, name := range f.merge {
		o.Merge = append(o.Merge, sweep.Saved{Name: name, Open: func() (io.ReadCloser, error) { return open(name) }})
	}
	if f.list != "" {
		if o.List, err = readList(f.list); err != nil {
			return o, fmt.Errorf("--list %s: %w", f.list, err)
		}
	}
	return o, nil
}

// duration reads what time.ParseDuration does, and days.
func duration(flag, text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		d, err = time.ParseDuration(days + "h")
		d *= 24
	}
	if text != "" && (err != nil || d <= 0) {
		return 0, wrongCall("--%s %q is not a length of time such as 90m, 36h or 3d", flag, text)
	}
	return d, nil
}

func since(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if d, err := duration("since", text); err == nil {
		return now.Add(-d), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil && !t.After(now) {
			return t, nil
		}
	}
	return time.Time{}, wrongCall("--since %q is neither a span such as 90m, 36h or 3d nor a past date such as 2026-12-24", text)
}

// open reads a file or standard input. PowerShell redirects output as UTF-16, with a byte order mark.
func open(name string) (_ io.ReadCloser, err error) {
	f := os.Stdin
	if name != "-" {
		if f, err = os.Open(name); err != nil {
			return nil, err
		}
	}
	return struct {
		io.Reader
		io.Closer
	}{transform.NewReader(f, unicode.BOMOverride(transform.Nop)), f}, nil
}

func readList(name string) (*resolve.List, error) {
	const longest = 4 << 20
	f, err := open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, longest+1))
	if err != nil {
		return nil, err
	}
	if len(data) > longest {
		return nil, errors.New("it is too large to be an agent list")
	}
	return resolve.ParseList(data)
}
