package report

import (
	_ "embed"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"sweep/sweep/schema"
)

//go:embed theme.css
var themeStyle string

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
<title>%s</title>
<style>
%s</style>
</head>
<body>
`

// page has the outcomes of its span and the decisions first, then a lane for each session, then the blocks.
func page(r *schema.Report, doc document, zone *time.Location) string {
	var decisions, blocks document
	inBlocks := false
	for _, l := range doc {
		if l.kind == section {
			inBlocks = l.part == sessionsPart
		}
		if inBlocks {
			blocks = append(blocks, l)
		} else {
			decisions = append(decisions, l)
		}
	}
	top, sections, outcomes := decisions[:1], slices.Concat(decisions, blocks), ""
	if r.Outcomes != nil {
		since, now := line{kind: section, part: outcomesPart, spans: plain("Since " + periodStart(r, zone))}, line{kind: section, part: nowPart, spans: plain("Now")}
		outcomes = blockHTML(document{since}) + outcomesHTML(r, standupProjects(r), "h3") + blockHTML(document{now})
		sections = append(document{since, now}, sections...)
	}
	return fmt.Sprintf(pageHead, "Session sweep, "+stamp(r.GeneratedAt), themeStyle+pageStyle) + navigation(r, sections) +
		"<main>\n" + blockHTML(top) + outcomes + blockHTML(decisions[1:]) + lanes(r) + blockHTML(blocks) + "</main>\n</body>\n</html>\n"
}

// navigation is the totals, as links that stay in view.
func navigation(r *schema.Report, doc document) string {
	t := r.Count()
	labels := map[part]string{
		sessionsPart: count(t.Sessions, "session"),
		waitingPart:  fmt.Sprintf("%d waiting", t.Answer),
		stuckPart:    fmt.Sprintf("%d stuck", t.Stuck),
		closePart:    fmt.Sprintf("%d to close", t.Close),
		overlapsPart: "conflicts",
		tablePart:    "branches",
		callersPart:  "in your files",
		branchesPart: "to save or remove",
		outcomesPart: count(len(r.Outcomes), "outcome"),
		nowPart:      "now",
		gapsPart:     count(t.Gaps, "gap"),
	}
	c := newComposer(r, true)
	if rest := len(c.those(isStuck)) + len(r.Leftovers) - t.Stuck; rest > 0 {
		labels[stuckPart] += fmt.Sprintf(", %d abandoned", rest)
	}
	nav := "<nav>\n"
	for _, l := range doc {
		if l.kind == section {
			nav += fmt.Sprintf("<a href=\"#%s\"%s>%s</a>\n", l.part, l.tone.class(), labels[l.part])
		}
	}
	return nav + "</nav>\n"
}

func (t tone) class() string {
	if t == calm {
		return ""
	}
	return ` class="` + string(t) + `"`
}

func blockHTML(doc document) string {
	var b strings.Builder
	for i, l := range doc {
		words := inlineHTML(l.spans)
		switch l.kind {
		case title:
			b.WriteString("<h1>" + words + "</h1>\n")
		case section:
			fmt.Fprintf(&b, "<h2 id=\"%s\"%s>%s</h2>\n", l.part, l.tone.class(), words)
		case heading:
			fmt.Fprintf(&b, "<h3%s>%s</h3>\n", l.tone.class(), words)
		case paragraph, literal:
			b.WriteString("<p>" + words + "</p>\n")
		case tabular:
			b.WriteString(l.table.html())
		case bullet, numbered:
			list := map[lineKind]string{bullet: "ul", numbered: "ol"}[l.kind]
			if i == 0 || doc[i-1].kind != l.kind {
				b.WriteString("<" + list + ">\n")
			}
			b.WriteString("<li>" + words + "</li>\n")
			if i+1 == len(doc) || doc[i+1].kind != l.kind {
				b.WriteString("</" + list + ">\n")
			}
		}
	}
	return b.String()
}

func inlineHTML(t text) string {
	var b strings.Builder
	for _, s := range joinAlike(slices.Clone(t)) {
		words := escapeHTML(s.words)
		switch {
		case s.code:
			b.WriteString("<code>" + words + "</code>")
		case s.url != "":
			b.WriteString(`<a href="` + html.EscapeString(s.url) + `">` + words + "</a>")
		case s.strong:
			b.WriteString("<strong>" + words + "</strong>")
		default:
			b.WriteString(words)
		}
	}
	return b.String()
}

// escapeHTML is for text between tags, where quotation marks take no effect.
var escapeHTML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
