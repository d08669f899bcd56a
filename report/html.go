package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	goldtext "github.com/yuin/goldmark/text"

	"sweep/sweep"
)

//go:embed page.css
var pageStyle string

// The policy forbids scripts and every request, should escaping ever fail.
const pageHead = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="referrer" content="no-referrer">
<title>Session sweep, %s</title>
<style>
%s</style>
</head>
<body>
`

// writeHTML renders the Markdown, and adds links to its sections and a timeline.
func writeHTML(w io.Writer, r *sweep.Report, doc document) error {
	var page bytes.Buffer
	fmt.Fprintf(&page, pageHead, stamp(r.GeneratedAt), pageStyle)
	page.WriteString(navigation(r, doc) + "<main>\n")
	first := slices.IndexFunc(doc, func(l line) bool { return l.kind == section })
	if err := renderHTML(&page, doc[:first]); err != nil {
		return err
	}
	page.WriteString(timeline(r))
	if err := renderHTML(&page, doc[first:]); err != nil {
		return err
	}
	page.WriteString("</main>\n</body>\n</html>\n")
	_, err := page.WriteTo(w)
	return err
}

func renderHTML(page *bytes.Buffer, doc document) error {
	converter, source := goldmark.New(), []byte(markdown(doc))
	root := converter.Parser().Parse(goldtext.NewReader(source))
	headings := slices.DeleteFunc(slices.Clone(doc), func(l line) bool { return l.kind > heading })
	for n := root.FirstChild(); n != nil && len(headings) > 0; n = n.NextSibling() {
		if n.Kind() != ast.KindHeading {
			continue
		}
		if headings[0].kind == section {
			n.SetAttributeString("id", []byte(anchor(headings[0])))
		}
		if headings[0].tone != calm {
			n.SetAttributeString("class", []byte(headings[0].tone))
		}
		headings = headings[1:]
	}
	return converter.Renderer().Render(page, source, root)
}

func anchor(l line) string {
	word, _, _ := strings.Cut(l.spans[0].words, " ")
	return strings.ToLower(word)
}

// navigation is the tally, as links that stay in view.
func navigation(r *sweep.Report, doc document) string {
	c := &composer{Report: r}
	labels := map[string]string{
		sessionsTitle: count(len(r.Sessions), "session"),
		waitingTitle:  fmt.Sprintf("%d waiting", len(c.those(isWaiting))),
		stuckTitle:    fmt.Sprintf("%d stuck", len(c.those(isStuck))+len(r.Leftovers)),
		closeTitle:    fmt.Sprintf("%d to close", len(c.those(isClosable))),
		overlapsTitle: count(len(r.Overlaps), "overlap"),
		gapsTitle:     count(len(r.Gaps), "gap"),
	}
	nav := "<nav>\n"
	for _, l := range doc {
		if l.kind == section {
			nav += fmt.Sprintf("<a href=\"#%s\" class=\"%s\">%s</a>\n", anchor(l), l.tone, labels[l.spans[0].words])
		}
	}
	return nav + "</nav>\n"
}

// timeline marks each session's last activity, on a scale that gives the last hour as much room as the week before.
func timeline(r *sweep.Report) string {
	const week = 7 * 24 * time.Hour
	position := func(age time.Duration) float64 {
		return 100 - 100*math.Log1p(min(max(age, 0), week).Minutes())/math.Log1p(week.Minutes())
	}
	var marks strings.Builder
	var lanes []float64 // the leftmost mark of each, so that close ones stack
	for _, s := range r.Sessions {
		if s.LastActivity.IsZero() {
			continue
		}
		const apart, mostLanes = 3, 6
		at := position(r.GeneratedAt.Sub(s.LastActivity))
		lane := slices.IndexFunc(lanes, func(left float64) bool { return left-at >= apart })
		if lane < 0 {
			lane = min(len(lanes), mostLanes-1)
			if len(lanes) < mostLanes {
				lanes = append(lanes, 0)
			}
		}
		lanes[lane] = at
		fmt.Fprintf(&marks, "<i class=\"%s\" style=\"left:%.1f%%;bottom:%dpx\" title=\"%s\"></i>\n", toneOf(s), at, 4+13*lane,
			html.EscapeString(fmt.Sprintf("%s: %s, %s ago", label(s), s.State, r.Age(s.LastActivity))))
	}
	if len(lanes) == 0 {
		return ""
	}
	for _, tick := range []struct {
		age  time.Duration
		name string
	}{{week, "7 d"}, {24 * time.Hour, "1 d"}, {4 * time.Hour, "4 h"}, {time.Hour, "1 h"}, {10 * time.Minute, "10 min"}, {0, "now"}} {
		fmt.Fprintf(&marks, "<span style=\"left:%.1f%%\">%s</span>\n", position(tick.age), tick.name)
	}
	return fmt.Sprintf("<figure>\n<figcaption>Last activity of each session</figcaption>\n<div style=\"height:%dpx\">\n%s</div>\n</figure>\n", 6+13*len(lanes), marks.String())
}
