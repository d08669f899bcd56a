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

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sweep/report"
	"sweep/resolve"
	"sweep/sweep"
)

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
	case errors.Is(err, errWaiting):
		return 3
	case errors.As(err, new(usageError)):
		_, _ = fmt.Fprintf(stderr, "sweep: %v\nsweep: see sweep -h\n", err)
		return 2
	}
	_, _ = fmt.Fprintf(stderr, "sweep: %v\n", err)
	return 1
}

func sweepAndPrint(args []string, m resolve.Machine) error {
	f, err := parse(args)
	if err != nil {
		return err
	}
	if text, err := f.fixedText(); err != nil {
		return err
	} else if text != "" {
		_, err := os.Stdout.WriteString(text)
		return err
	}
	style := f.style()
	if m, err = f.machine(m); err != nil {
		return err
	}
	options, err := f.options(m.Now.Local(), style.Format)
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
	f.warn(r, style.Format)
	err = report.Write(os.Stdout, r, style)
	if (err == nil || errors.Is(err, syscall.EPIPE)) && f.exitCode && r.Totals.Answer > 0 {
		return errWaiting
	}
	return err
}

// warn says on standard error what the report itself cannot.
func (f *flags) warn(r *sweep.Report, format report.Format) {
	if format == report.TSV && len(r.Gaps)+len(r.Leftovers)+r.Hidden.Sessions > 0 {
		fmt.Fprintf(os.Stderr, "sweep: TSV has no place for gaps (%d), leftovers (%d) or hidden sessions (%d); other formats show them\n",
			len(r.Gaps), len(r.Leftovers), r.Hidden.Sessions)
	}
	home, _ := filepath.Abs(f.home) // machine has checked it
	if f.home != "" && len(r.Looked) > 0 && strings.HasPrefix(filepath.Base(home), ".") {
		fmt.Fprintf(os.Stderr, "sweep: --home %s looks like an agent's own folder; give the home folder that holds it: --home %s\n", f.home, filepath.Dir(home))
	}
}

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

func (f *flags) style() report.Options {
	o := report.Options{Format: report.Format(f.format), Brief: f.brief}
	isTerminal := term.IsTerminal(int(os.Stdout.Fd()))
	switch {
	case o.Format != "":
	case f.json:
		o.Format = report.JSON
	case !isTerminal:
		o.Format = report.Markdown
	case len(f.filter) > 0 || f.brief || f.digest != "":
		o.Format = report.Terminal
	default:
		o.Format = report.Board
	}
	o.Width, o.Height, _ = term.GetSize(int(os.Stdout.Fd())) // off a terminal there is no size
	if o.Width <= 0 {
		o.Width, _ = strconv.Atoi(os.Getenv("COLUMNS"))
		o.Height, _ = strconv.Atoi(os.Getenv("LINES"))
	}
	o.Color = isTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && report.EnableColor(os.Stdout)
	return o
}

// items splits the values of a flag that takes a list with commas.
func items(values []string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.Join(values, ",")), func(r rune) bool { return r == ',' || r == ' ' })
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

func (f *flags) options(now time.Time, format report.Format) (o sweep.Options, err error) {
	o = sweep.Options{Filter: f.filter, Exclude: f.exclude, All: f.all, IncludeSelf: f.includeSelf, NoQuotes: f.noQuotes, StatesOnly: format == report.Line}
	for _, name := range items(f.agents) {
		agent, ok := resolve.ParseAgent(name)
		if !ok {
			return o, wrongCall("unknown agent %q; use any of %s", name, strings.Join(names(resolve.Agents()), " "))
		}
		o.Agents = append(o.Agents, agent)
	}
	for _, name := range items(f.next) {
		if !slices.Contains(nextSteps, sweep.Next(name)) {
			return o, wrongCall("unknown next step %q; use any of %s", name, strings.Join(names(nextSteps), " "))
		}
		o.Next = append(o.Next, sweep.Next(name))
	}
	if o.Stall, err = duration("stall", f.stall); err != nil {
		return o, err
	}
	if o.Stale, err = duration("stale", f.stale); err != nil {
		return o, err
	}
	if format == report.Standup {
		f.since = cmp.Or(f.since, "24h")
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

// errWaiting is no fault: it gives --exit-code its status.
var errWaiting = errors.New("a session waits on the user")
