package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"sweep/report"
	"sweep/sweep/schema"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func requireWords(t *testing.T, page string, words []string) {
	t.Helper()
	text := readPage(t, page)
	for _, word := range words {
		if !strings.Contains(text, "`"+word+"`") {
			t.Errorf("%s is missing from %s", word, page)
		}
	}
	if len(words) == 0 {
		t.Errorf("nothing is required of %s", page)
	}
}

// Each sample in the docs follows a comment with the flags that print it.
func TestSamplesInDocsAreRealOutput(t *testing.T) {
	sample := regexp.MustCompile("(?s)<!-- sweep (--demo[^>]*) -->\n```\\w+\n(.*?)```")
	for _, page := range []string{"README.md", "docs/guide.md", "docs/report.md"} {
		text := readPage(t, page)
		samples := sample.FindAllStringSubmatch(text, -1)
		if len(samples) == 0 {
			t.Fatalf("%s has no sample", page)
		}
		for _, found := range samples {
			cmd := exec.Command("sweep-main", strings.Fields(found[1])...)
			cmd.Env = []string{"COLUMNS=80", "TZ=UTC", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
			got, err := cmd.Output()
			if *update {
				text = strings.Replace(text, found[0], strings.TrimSuffix(found[0], found[2]+"```")+string(got)+"```", 1)
				err = errors.Join(err, os.WriteFile(page, []byte(text), 0o644))
			}
			if err != nil || string(got) != found[2] && !*update {
				t.Errorf("%s: sweep %s prints something else (error: %v):\n%s", page, found[1], err, got)
			}
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	page := readPage(t, "docs/flags.md")
	for _, d := range new(flags).definitions() {
		for _, word := range append([]string{"--" + d.name}, d.choices...) {
			if !strings.Contains(page, "`"+word) {
				t.Errorf("%s is missing from docs/flags.md", word)
			}
		}
		if strings.ContainsAny(d.help, "'[]") {
			t.Errorf("the help of --%s would break a completion script", d.name)
		}
	}
}

func jsonFields(t reflect.Type) (names []string) {
	switch {
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice:
		return jsonFields(t.Elem())
	case t.Kind() != reflect.Struct:
		return nil
	}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(append(names, name), jsonFields(field.Type)...)
		}
	}
	return names
}

func TestEveryFieldAndColumnIsDocumented(t *testing.T) {
	requireWords(t, "docs/json.md", append(jsonFields(reflect.TypeFor[schema.Report]()), jsonFields(reflect.TypeFor[schema.Excerpt]())...))
	var header strings.Builder
	if err := report.Write(&header, &schema.Report{}, report.Options{Format: report.TSV}); err != nil {
		t.Fatal(err)
	}
	var columns []string
	for i, name := range strings.Fields(header.String()) {
		columns = append(columns, fmt.Sprint(i+1, " ", name))
	}
	requireWords(t, "docs/json.md", columns)
}

func TestEveryReasonHasItsAdvice(t *testing.T) {
	var codes []string
	source := readPage(t, "sweep/schema/reason.go") + readPage(t, "sweep/schema/session.go")
	for _, found := range regexp.MustCompile(`(?:Reason|StuckKind) += "(.+)"`).FindAllStringSubmatch(source, -1) {
		codes = append(codes, found[1])
	}
	requireWords(t, "docs/troubleshooting.md", codes)
}

func TestLinksBetweenPagesLeadSomewhere(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([\w./]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`[^\w\n# -]`)
	pages, _ := filepath.Glob("docs/*.md") // the pattern is well-formed
	for _, page := range append(pages, "README.md") {
		for _, found := range link.FindAllStringSubmatch(readPage(t, page), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			headings := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(readPage(t, target)), ""), " ", "-")
			if found[2] != "" && !strings.Contains(headings, "#-"+found[2]+"\n") {
				t.Errorf("%s links to %s, which has no heading %s", page, target, found[2])
			}
		}
	}
}
