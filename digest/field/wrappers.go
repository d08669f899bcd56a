package field

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var openingTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<([A-Za-z][\w-]*)(?:\s[^<>]*)?>`) })

// Unwrap returns the user's own words of a message. A closed element that stands before them was put there by a
// launcher, an editor or a hook. A message of elements alone is a machine's too, unless the last is named as a person's request.
func Unwrap(text string) string {
	name, inner := "", ""
	for text = strings.TrimSpace(text); strings.HasPrefix(text, "<"); {
		tag := openingTag().FindStringSubmatch(text)
		if tag == nil {
			break
		}
		within, after, isClosed := strings.Cut(text[len(tag[0]):], "</"+tag[1]+">")
		if !isClosed {
			break
		}
		name, inner, text = tag[1], within, strings.TrimSpace(after)
	}
	if text == "" && isPersonsElement(name) {
		return strings.TrimSpace(inner)
	}
	if text == "" && strings.Contains(inner, "attached") {
		return attachmentsIn(inner)
	}
	return text
}

// attachmentsIn names the files in a list of paths. A person who sends only files asks about those.
func attachmentsIn(list string) string {
	var names []string
	for line := range strings.Lines(list) {
		if file, isItem := strings.CutPrefix(strings.TrimSpace(line), "- "); isItem && strings.ContainsAny(file, `/\`) {
			names = append(names, file[strings.LastIndexAny(file, `/\`)+1:])
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "Attached: " + strings.Join(names, ", ")
}

// isPersonsElement tells <task> from <task-notification>: programs name their elements with several words.
func isPersonsElement(name string) bool {
	if strings.ContainsAny(name, "_-") {
		return slices.Contains([]string{"user_query", "user_request", "user_message"}, name)
	}
	return name != "heartbeat" // which wakes a thread of the Codex app
}

// IsInjected reports whether the text of a user message was written by a plugin or a hook.
func IsInjected(text string) bool {
	text = strings.TrimSpace(text)
	isOnlyReminder := strings.HasPrefix(text, "<system-reminder") && DropElements(text, "system-reminder") == ""
	return isOnlyReminder || strings.Contains(text, "_INTERNAL_INITIATOR") ||
		HasAnyPrefix(text, "[SYSTEM DIRECTIVE", "[SYSTEM REMINDER", "[BACKGROUND TASK",
			"<task-notification", "<task_result", "<system_reminder", "<hook")
}
