// Package screen reads the prompt that Claude Code shows at the foot of its screen.
package screen

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sweep/digest/event"
)

// Read returns the prompt on a screen. Its Kind is empty if there is none, as
// when the screen ends in the input box.
func Read(screen string) event.Wait {
	lines := strings.Split(strings.TrimRight(screen, " \r\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(strings.ReplaceAll(line, "\u00a0", " "), " \r│")
		if rest, boxed := strings.CutPrefix(lines[i], "│"); boxed {
			lines[i] = " " + rest
		}
	}
	lines = mendWords(lines)
	first := firstOptionIndex(lines)
	if first < 0 {
		return event.Wait{}
	}
	divider := dividerAbove(lines, first)
	body := lines[divider+1 : first]
	bodyLines := contentLines(body)
	if len(bodyLines) == 0 {
		return event.Wait{}
	}
	options, question := optionsFrom(lines[first:]), bodyLines[len(bodyLines)-1]
	switch preview := framed(body); {
	case isQuestionForm(bodyLines[0]) || slices.ContainsFunc(options, isFreeAnswer):
		if isQuestionForm(bodyLines[0]) {
			bodyLines = bodyLines[1:]
		}
		return newWait(event.Question, event.Prompt{Text: strings.Join(bodyLines, " "), Options: slices.DeleteFunc(options, isFreeAnswer)})
	case strings.HasPrefix(question, "Would you like to proceed") || strings.HasPrefix(bodyLines[0], "Ready to code"):
		if len(preview) == 0 { // the plan may lie above the nearest divider
			preview = append(framed(lines[dividerAbove(lines, max(divider, 0))+1:first]), question)
		}
		return newWait(event.Plan, event.Prompt{Text: preview[0], Options: options})
	case strings.HasPrefix(bodyLines[0], "Bash command") || strings.HasPrefix(bodyLines[0], "PowerShell command"):
		if len(preview) == 0 && len(bodyLines) > 2 { // older versions have no frame: drop the heading, the description and the question
			preview = bodyLines[1:max(2, len(bodyLines)-2)]
		}
		return newWait(event.Permission, event.Prompt{Text: strings.Join(preview, " "), Options: options, Command: true})
	case strings.HasPrefix(question, "Do you want"):
		if len(preview) == 0 && divider >= 0 { // with no preview, the lines above say what for
			question = strings.Join(bodyLines, " ")
		}
		return newWait(event.Permission, event.Prompt{Text: question, Options: options})
	case divider >= 0:
		return newWait(event.Dialog, event.Prompt{Text: bodyLines[0], Options: options})
	}
	return event.Wait{}
}

// mendWords rejoins a word that was broken because it is longer than a line. It
// may be a secret, which the mask would not know in pieces.
func mendWords(lines []string) (mended []string) {
	const margins, narrowest = 8, 32
	i := slices.IndexFunc(lines, func(line string) bool { return isDivider(line, "─") })
	if i < 0 || utf8.RuneCountInString(lines[i]) < narrowest {
		return lines
	}
	wrapWidth, previous := utf8.RuneCountInString(lines[i])-margins, ""
	for _, line := range lines {
		start, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		end := previous[strings.LastIndex(previous, " ")+1:]
		isPlain := !strings.ContainsFunc(end+start, func(r rune) bool { return r > unicode.MaxASCII })
		if isPlain && end != "" && start != "" && len(previous) >= wrapWidth && len(end+start) >= wrapWidth {
			mended[len(mended)-1] += strings.TrimSpace(line)
		} else {
			mended = append(mended, line)
		}
		previous = line
	}
	return mended
}

func newWait(kind event.WaitKind, p event.Prompt) event.Wait {
	if p.Text == "" {
		return event.Wait{}
	}
	return event.Wait{Kind: kind, Prompts: []event.Prompt{p}}
}

// firstOptionIndex finds option 1 of a menu that has the cursor and ends the screen.
func firstOptionIndex(lines []string) int {
	hasCursor := false
	for i, line := range slices.Backward(lines) {
		text := strings.TrimSpace(line)
		number, _ := parseOption(line)
		isInputBox := strings.HasPrefix(text, "❯") && number == ""
		isConversation := strings.HasPrefix(text, "●")
		if isInputBox || isConversation {
			return -1
		}
		hasCursor = hasCursor || strings.HasPrefix(text, "❯")
		// A numbered line typed into the input box stands right under its rule.
		if number == "1" && hasCursor && i > 0 && !isDivider(lines[i-1], "─") {
			return i
		}
	}
	return -1
}

func parseOption(line string) (number, label string) {
	number, label, _ = strings.Cut(strings.TrimLeft(line, " ❯↓↑"), ". ")
	if len(number) == 0 || len(number) > 2 || strings.Trim(number, "0123456789") != "" {
		return "", ""
	}
	label = strings.TrimSpace(label)
	for _, box := range []string{"[ ] ", "[✔] ", "[x] "} {
		label = strings.TrimPrefix(label, box)
	}
	label, _, _ = strings.Cut(label, "  ") // a description can follow in a second column
	return number, label
}

func optionsFrom(lines []string) (labels []string) {
	for _, line := range lines {
		if number, label := parseOption(line); number != "" {
			labels = append(labels, label)
		}
	}
	return labels
}

func isFreeAnswer(label string) bool {
	return strings.HasPrefix(label, "Type something") || label == "Chat about this"
}

func isQuestionForm(line string) bool {
	return strings.HasPrefix(line, "Ask  ") || strings.HasPrefix(line, "Ask ·") || strings.ContainsAny(line, "☐☒")
}

func isDivider(line, stroke string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " ╭"), strings.Repeat(stroke, 8))
}

func dividerAbove(lines []string, i int) int {
	for i--; i >= 0 && !isDivider(lines[i], "─"); {
		i--
	}
	return i
}

// framed returns the lines between the first two dashed rules.
func framed(lines []string) []string {
	isDashed := func(line string) bool { return isDivider(line, "╌") }
	start := slices.IndexFunc(lines, isDashed)
	if start < 0 {
		return nil
	}
	return contentLines(lines[start+1 : start+1+max(0, slices.IndexFunc(lines[start+1:], isDashed))])
}

func contentLines(lines []string) (bodyLines []string) {
	for _, line := range lines {
		if text := strings.TrimSpace(line); text != "" && !isDivider(line, "╌") {
			bodyLines = append(bodyLines, text)
		}
	}
	return bodyLines
}
