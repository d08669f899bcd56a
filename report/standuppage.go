package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"sweep/sweep/schema"
)

//go:embed standup.css
var standupStyle string

// standupPage is the standup as a page to send. It has the outcomes and their timeline, and nothing of the sessions.
func standupPage(r *schema.Report, zone *time.Location) string {
	projects := standupProjects(r)
	title := "Standup, " + r.GeneratedAt.In(zone).Format("Monday 2 January")
	return fmt.Sprintf(pageHead, title, themeStyle+standupStyle) + "<main>\n<h1>" + title + "</h1>\n" +
		`<p class="faint">Since ` + periodStart(r, zone) + "</p>\n" + timeline(r, projects, zone) + outcomesHTML(r, projects, "h2") + "</main>\n</body>\n</html>\n"
}

// outcomesHTML has a heading of this tag and a list for each project.
func outcomesHTML(r *schema.Report, projects []standupProject, headingTag string) string {
	var b strings.Builder
	for _, p := range projects {
		fmt.Fprintf(&b, "<%s>%s</%[1]s>\n<ul class=\"outcomes\">\n", headingTag, escapeHTML(p.name))
		for _, item := range p.items {
			fmt.Fprintf(&b, "<li><b%s>%s</b> <div>%s", item.standing().tone.class(), item.standing().words, inlineHTML(item.linkedWords()))
			for _, subject := range item.below() {
				b.WriteString("\n<small>" + inlineHTML(subject) + "</small>")
			}
			b.WriteString("</div></li>\n")
		}
		if p.questions > 0 {
			b.WriteString(`<li><b></b> <div class="faint">` + p.lookedInto() + "</div></li>\n")
		}
		b.WriteString("</ul>\n")
	}
	if note := standupNote(r, projects); note != "" {
		b.WriteString(`<p class="faint">` + note + "</p>\n")
	}
	return b.String()
}

// linkedWords are an item's words, in which the number of its pull request is a link.
func (item standupItem) linkedWords() text {
	words := item.words()
	for i, s := range slices.Backward(words) {
		if s.words == fmt.Sprint("PR ", item.PR.Number) {
			words[i].url = item.PR.URL
			break
		}
	}
	return words
}

// timeline draws a lane for each project. Each outcome is a bar from its first change to when it last moved.
func timeline(r *schema.Report, projects []standupProject, zone *time.Location) string {
	period := max(r.GeneratedAt.Sub(r.Since), time.Minute)
	percent := func(t time.Time) float64 { return 100 * min(max(t.Sub(r.Since).Seconds()/period.Seconds(), 0), 1) }
	var b strings.Builder
	for _, p := range projects {
		bars := ""
		for _, item := range p.items {
			from, to := percent(cmp.Or(item.Began, item.At)), percent(item.At)
			bars += fmt.Sprintf(`<i%s style="margin-left:%.1f%%;width:%.1f%%" title="%s"></i>`,
				item.standing().tone.class(), min(from, to), max(0, to-from), html.EscapeString(item.standing().words+": "+plainOf(item.work())))
		}
		if bars != "" {
			b.WriteString("<b>" + escapeHTML(p.name) + "</b><div>" + bars + "</div>\n")
		}
	}
	if b.Len() == 0 {
		return ""
	}
	labels := ""
	for _, t := range ticks(r.Since.In(zone), r.GeneratedAt) {
		layout := "15:04"
		if t.Hour() == 0 {
			layout = "Mon 2"
		}
		labels += fmt.Sprintf(`<span style="left:%.1f%%">%s</span>`, percent(t), t.Format(layout))
	}
	return "<figure aria-hidden=\"true\">\n" + b.String() + `<b></b><div class="axis">` + labels + "</div>\n" +
		"<figcaption>Each mark is a line below, from its first change to when it last moved.</figcaption>\n</figure>\n"
}

// ticks lists a few round hours or midnights between two times.
func ticks(from, to time.Time) (times []time.Time) {
	const most = 4
	hours := int(to.Sub(from).Hours())
	step := 24 * (hours/(24*most) + 1)
	for _, finer := range []int{24, 12, 6, 3, 1} {
		if hours <= most*finer {
			step = finer
		}
	}
	for hour := 0; hour <= hours+24; hour += step {
		if t := time.Date(from.Year(), from.Month(), from.Day(), hour, 0, 0, 0, from.Location()); !t.Before(from) && !t.After(to) {
			times = append(times, t)
		}
	}
	return times
}
