package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"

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

// writeHTML renders the Markdown with the decisions first, then a lane for each session, then the blocks.
func writeHTML(w io.Writer, r *sweep.Report, doc document) error {
	var decisions, blocks document
	inBlocks := false
	for _, l := range doc {
		if l.kind == section {
			inBlocks = l.spans[0].words == sessionsTitle
		}
		if inBlocks {
			blocks = append(blocks, l)
		} else {
			decisions = append(decisions, l)
		}
	}
	var page bytes.Buffer
	fmt.Fprintf(&page, pageHead, stamp(r.GeneratedAt), pageStyle)
	page.WriteString(navigation(r, slices.Concat(decisions, blocks)) + "<main>\n")
	if err := renderHTML(&page, decisions); err != nil {
		return err
	}
	page.WriteString(lanes(r))
	if err := renderHTML(&page, blocks); err != nil {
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
		stuckTitle:    fmt.Sprintf("%d stuck", len(c.those(func(s sweep.Session) bool { return isStuck(s) && !s.Stuck.Stale() }))+len(r.Leftovers)),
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
