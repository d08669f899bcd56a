package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"flag"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"sweep/sweep/schema"

	"github.com/rivo/uniseg"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// The properties are seeded, unless the command line says otherwise.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "300"),
		flag.Set("rapid.shrinktime", "5s"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// hostile is one line of text that would like to be markup.
var hostile = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"a", "é", "漢", " ", " ", "#", "*", "**", "_", "~", "~~", "`", "``", "\\", "[", "]", "(",
	")", "!", "<", ">", "&", ";", "|", "-", "1.", ":", `"`, "'", "=", "/",
	"<b>", "</li>", "<!--", "<script>", "&amp;", "&#35;", "[x](y)", "![x](y)", "[x]: y", "http://a.example", "www.a.example", "@me", "a@b.example",
}), 0, 12), func(parts []string) string {
	return strings.Join(strings.Fields(strings.Join(parts, "")), " ")
}).Filter(func(s string) bool { return s != "" })

const link = "https://git.example.com/pull/7"

// reportOf has every kind of line, with text in each field that comes from outside.
func reportOf(s func() string) *schema.Report {
	now := time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC)
	row := func(state schema.State, next schema.Next, kind schema.WaitKind) schema.Session {
		return schema.Session{
			ID: string(next), Name: s(), Ref: s(), Kind: s(), Host: "b" + s(), State: state, Next: next, NextWhy: s(), LastActivity: now,
			Ask: s(), LatestAsk: s(), Now: s(), Project: "p" + string(next) + s(), Identity: schema.Identity{Uncertain: s()}, Resume: s(),
			Where: schema.Where{Repo: s(), Worktree: s(), Branch: s(), Pane: s()}, Edited: []string{s(), s()}, OpenTasks: []string{s()},
			Plan: s(), Remaining: "zz" + s(),
			Done: []schema.Done{{Kind: schema.DoneCommit, Text: s()},
				{Kind: schema.DonePROpened, Text: s(), URL: link}, {Kind: schema.DoneDeploy, Text: s()}},
			Waiting: &schema.Waiting{Kind: kind, Context: s(),
				Prompts: []schema.Prompt{{Text: s(), Options: []string{s(), s()}}, {Text: s(), Command: true}}},
			Stuck: &schema.Stuck{Why: s()}, Subagents: []schema.Subagent{{Name: s()}},
		}
	}
	return &schema.Report{
		GeneratedAt: now, Host: "a" + s(), Self: &schema.Self{Name: s()},
		Hidden: schema.Hidden{Filter: []string{s()}}, Merged: []schema.Origin{{Host: s()}},
		Sessions: []schema.Session{row(schema.StateWaiting, schema.NextAnswer, schema.WaitAsked), row(schema.StateIdle, schema.NextClose, schema.WaitOffered)},
		Overlaps: []schema.Overlap{{What: s(), Sessions: []string{"answer", "close"}}, {Repo: s(), Files: []string{s()}, Branches: []string{s(), s()}}},
		Branches: []schema.Branch{
			{Repo: s(), Branch: s(), Worktree: s(), Next: schema.NextSave, NextWhy: s(),
				Files: []string{s()}, Plan: s(), Label: s(), Sessions: []string{"gone"}},
			{Worktree: s(), Next: schema.NextRemove, Deletes: []string{s()}},
		},
		Leftovers: []schema.Leftover{{Name: s(), Why: s()}}, Gaps: []schema.Gap{{Name: s(), Why: s()}},
	}
}

// parse reads HTML back: its elements but for code, all of its text, and the text that is outside code.
func parse(t *rapid.T, page string) (elements []string, all, outsideCode string) {
	decoder := xml.NewDecoder(strings.NewReader("<root>" + page + "</root>"))
	decoder.Strict, decoder.AutoClose = false, xml.HTMLAutoClose
	for inCode := false; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return elements, all, outsideCode
		} else if err != nil {
			t.Fatalf("%v in:\n%s", err, page)
		}
		switch token := token.(type) {
		case xml.StartElement:
			element := token.Name.Local
			for _, a := range token.Attr {
				element += " " + a.Name.Local
				if a.Name.Local == "href" {
					element += "=" + a.Value
				}
			}
			inCode = element == "code"
			if !inCode {
				elements = append(elements, element)
			}
		case xml.EndElement:
			inCode = false
		case xml.CharData:
			all += string(token)
			if !inCode {
				outsideCode += string(token)
			} else {
				outsideCode += " "
			}
		case xml.Comment:
			elements = append(elements, "comment")
		}
	}
}

func printed(t rapid.TB, r *schema.Report, o Options) string {
	var out bytes.Buffer
	if err := Write(&out, r, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// asASiteWould renders Markdown with GitHub's extensions, and raw HTML let through.
func asASiteWould(t *rapid.T, markdown string) string {
	var out bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM),
		goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }

func TestOutsideTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, tame := reportOf(func() string { return hostile.Draw(t, "text") }), reportOf(func() string { return "a" })
		brief := rapid.Bool().Draw(t, "brief")
		markdown := printed(t, r, Options{Format: Markdown, Brief: brief})
		got, text, outsideCode := parse(t, asASiteWould(t, markdown))
		want, _, _ := parse(t, asASiteWould(t, printed(t, tame, Options{Format: Markdown, Brief: brief})))
		if !slices.Equal(got, want) || strings.Contains(outsideCode, "@me") {
			t.Fatalf("the Markdown has the structure\n%q, want\n%q\n%s", got, want, markdown)
		}
		words := ""
		for _, l := range compose(r, brief) {
			for _, s := range l.spans {
				words += s.words
			}
			if l.table != nil {
				words += plainOf(slices.Concat(slices.Concat(l.table.grid()...)...))
			}
		}
		if squeeze(text) != squeeze(words) {
			t.Fatalf("the Markdown reads\n%s, want\n%s\n%s", squeeze(text), squeeze(words), markdown)
		}

		got, _, _ = parse(t, printed(t, r, Options{Format: HTML, Brief: brief}))
		want, _, _ = parse(t, printed(t, tame, Options{Format: HTML, Brief: brief}))
		if !slices.Equal(got, want) {
			t.Fatalf("the page has the structure\n%q, want\n%q", got, want)
		}
		for cell := range strings.FieldsFuncSeq(printed(t, r, Options{Format: TSV}), func(r rune) bool { return r == '\t' || r == '\n' }) {
			if strings.IndexAny(cell, `=+-@"`) == 0 {
				t.Fatalf("the cell %q could be a formula", cell)
			}
		}
	})
}

func TestTheTerminalFitsItsWidthAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, words := rapid.IntRange(narrowestWidth, 90).Draw(t, "width"),
			strings.Repeat(hostile.Draw(t, "text"), rapid.IntRange(1, 20).Draw(t, "times"))
		out := terminal(document{{kind: numbered, spans: slices.Concat(strong(words), plain(": "), code(words))}}, width, false)
		for line := range strings.Lines(out) {
			if uniseg.StringWidth(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
		if squeeze(out) != squeeze("1."+words+":"+words) {
			t.Fatalf("got\n%s", out)
		}
	})
}

func TestOrdinaryTextNeedsNoEscapes(t *testing.T) {
	const ordinary = "Fix snake_case in ~/src/app [draft]: a < b && c * d > 1. (C:\\dir) | 50%!"
	if got := inlineMarkdown(plain(ordinary)); got != ordinary {
		t.Errorf("got %s", got)
	}
}

func TestOutsideTextMakesNoMarkupInAStandup(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := func() string { return hostile.Draw(t, "text") }
		r := day(schema.Outcome{Project: s(), Title: s(), Branch: s(), MergedInto: s(), Detail: s(), Standing: schema.StandingBlocked,
			Commits: []string{s(), s()}, MoreCommits: 2},
			schema.Outcome{Project: "api", Branch: s(), PR: schema.PR{Number: 7, URL: link}})
		if page := printed(t, r, Options{Format: StandupHTML}); strings.Contains(page, "<script") || strings.Contains(page, "<img") {
			t.Fatalf("got\n%s", page)
		}
		standup := printed(t, r, Options{Format: Standup})
		elements, _, outsideCode := parse(t, asASiteWould(t, standup))
		isOwn := func(element string) bool {
			return slices.Contains([]string{"root", "p", "ul", "li", "a href=" + link}, element)
		}
		if len(slices.DeleteFunc(elements, isOwn)) > 0 || strings.Contains(outsideCode, "@me") {
			t.Fatalf("got the elements %q from\n%s", elements, standup)
		}
	})
}

func TestTheBoardFitsItsWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(narrowestWidth, 160).Draw(t, "width")
		r := reportOf(func() string { return strings.Repeat(hostile.Draw(t, "text"), 3) })
		for line := range strings.Lines(printed(t, r, Options{Format: Board, Width: width})) {
			if uniseg.StringWidth(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
	})
}
