package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"sweep/report"
	"sweep/resolve"
	"sweep/resolve/host"
	"sweep/sweep"
	"sweep/sweep/schema"
)

//go:embed testdata/demo.txtar
var demo string

// style says how to print.
func (f *flags) style() report.Options {
	o := report.Options{Format: report.Format(f.format), Brief: f.brief, Zone: time.Local}
	if f.demo {
		o.Zone = time.UTC
	}
	isTerminal := term.IsTerminal(int(os.Stdout.Fd()))
	switch {
	case o.Format != "":
	case f.json:
		o.Format = report.JSON
	case !isTerminal:
		o.Format = report.Markdown
	case f.brief || f.digest != "":
		o.Format = report.Terminal
	default:
		o.Format = report.Board
	}
	o.Width, o.Height, _ = term.GetSize(int(os.Stdout.Fd())) // off a terminal there is no size
	if o.Width <= 0 {
		o.Width, _ = strconv.Atoi(os.Getenv("COLUMNS"))
		o.Height, _ = strconv.Atoi(os.Getenv("LINES"))
	}
	o.Color = f.wantsColor(isTerminal)
	return o
}

// wantsColor goes by --color, then by NO_COLOR and CLICOLOR_FORCE, and then by the terminal.
func (f *flags) wantsColor(isTerminal bool) bool {
	isForced := f.color == "always"
	if !isForced && (f.color == "never" || os.Getenv("NO_COLOR") != "") {
		return false
	}
	isForced = isForced || strings.Trim(os.Getenv("CLICOLOR_FORCE"), "0") != ""
	return isTerminal && os.Getenv("TERM") != "dumb" && report.EnableColor(os.Stdout) || isForced
}

// machine returns the machine as the flags change it.
func (f *flags) machine(m host.Machine) (_ host.Machine, err error) {
	if f.demo {
		m = host.Staged([]byte(demo))
	}
	if f.home != "" {
		if info, err := os.Stat(f.home); err != nil || !info.IsDir() {
			return m, wrongCall("--home %s is not a folder; give the one that contains .claude, .codex and their like", f.home)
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

func shownBy(format report.Format) sweep.Shown {
	switch format {
	case report.JSON, report.Branches:
		return sweep.Everything
	case report.Board, report.TSV:
		return sweep.RowsOnly
	case report.Line:
		return sweep.StatesOnly
	}
	return sweep.NoTable
}

// options says what to sweep.
func (f *flags) options(now time.Time, format report.Format) (o sweep.Options, err error) {
	o = sweep.Options{Filter: f.filter, Exclude: f.exclude, All: f.all, IncludeSelf: f.includeSelf,
		NoQuotes: f.noQuotes, Shown: shownBy(format)}
	for _, name := range items(f.agents) {
		agent, ok := resolve.ParseAgent(name)
		if !ok {
			return o, wrongCall("unknown agent %q; use any of %s", name, strings.Join(names(resolve.Agents()), " "))
		}
		o.Agents = append(o.Agents, agent)
	}
	for _, name := range items(f.next) {
		switch {
		case name == "waiting":
			o.Next = append(o.Next, schema.NextAnswer)
		case name == "stuck":
			o.Next = append(o.Next, schema.NextResume, schema.NextCheck)
		case slices.Contains(nextSteps, schema.Next(name)):
			o.Next = append(o.Next, schema.Next(name))
		default:
			return o, wrongCall("unknown next step %q; use any of %s waiting stuck", name, strings.Join(names(nextSteps), " "))
		}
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
	if format == report.Standup || format == report.StandupHTML {
		o.Since = cmp.Or(o.Since, previousWorkingDay(now))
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

// items splits the values of a flag that takes a list with commas.
func items(values []string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.Join(values, ",")), func(r rune) bool { return r == ',' || r == ' ' })
}

// warn says on standard error what the report itself cannot.
func (f *flags) warn(r *schema.Report, format report.Format) {
	if format == report.TSV && len(r.Gaps)+len(r.Leftovers)+r.Hidden.Sessions > 0 {
		fmt.Fprintf(os.Stderr, "sweep: TSV has no place for gaps (%d), leftovers (%d) or hidden sessions (%d); other formats show them\n",
			len(r.Gaps), len(r.Leftovers), r.Hidden.Sessions)
	}
	home, _ := filepath.Abs(f.home) // machine has checked it
	if f.home != "" && len(r.SearchedFolders) > 0 && strings.HasPrefix(filepath.Base(home), ".") {
		fmt.Fprintf(os.Stderr, "sweep: --home %s looks like an agent's own folder; give the home folder that contains it: --home %s\n",
			f.home, filepath.Dir(home))
	}
}
