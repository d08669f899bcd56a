// Package report renders a finished sweep in each format.
//
// It decides nothing and reads nothing. The text that it is given is already
// masked; its one duty is that this text stays plain text in every format.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"sweep/sweep/schema"
)

// A Format is a way to print a report.
type Format string

// The formats.
const (
	Markdown    Format = "markdown"
	Terminal    Format = "terminal"
	Board       Format = "board"        // one screen, by next step
	Branches    Format = "branches"     // the table of branches
	Standup     Format = "standup"      // for colleagues, by project
	StandupHTML Format = "standup-html" // the same as a page
	Line        Format = "line"         // for a status bar
	HTML        Format = "html"
	JSON        Format = "json"
	TSV         Format = "tsv"
)

// Options say how to print.
type Options struct {
	Format Format
	Brief  bool // a line for each session, in place of its block
	Width  int  // of the terminal
	Color  bool
	Height int            // of the terminal, which the board fits; zero for no limit
	Zone   *time.Location // in which a span's start is told to colleagues; UTC if nil
}

// Write prints a report.
func Write(w io.Writer, r *schema.Report, o Options) error {
	switch o.Format {
	case JSON:
		return writeJSON(w, r)
	case TSV:
		return writeText(w, tsv(r))
	case HTML:
		return writeText(w, page(r, compose(r, o.Brief), o.Zone))
	case Board:
		return writeText(w, board(r, o))
	case Branches:
		return writeText(w, terminal(branchesOnly(r), cmp.Or(o.Width, widthOffTerminal), o.Color))
	case Standup:
		return writeText(w, standup(r, o.Zone))
	case StandupHTML:
		return writeText(w, standupPage(r, cmp.Or(o.Zone, time.UTC)))
	case Line:
		return writeText(w, statusLine(r))
	}
	return writeDocument(w, compose(r, o.Brief), o)
}

// WriteExcerpt prints a digest, as Markdown, terminal text or JSON.
func WriteExcerpt(w io.Writer, e *schema.Excerpt, o Options) error {
	if o.Format == JSON {
		return writeJSON(w, e)
	}
	return writeDocument(w, composeExcerpt(e), o)
}

func writeDocument(w io.Writer, doc document, o Options) error {
	switch o.Format {
	case Markdown:
		return writeText(w, markdown(doc))
	case Terminal:
		return writeText(w, terminal(doc, o.Width, o.Color))
	}
	return fmt.Errorf("cannot print this as %q", o.Format)
}

func writeText(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
