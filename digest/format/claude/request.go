package claude

import (
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/digest/field"
)

// requestOf says what the text of a Claude Code user record is: a request,
// an interrupt, an injected turn, or nothing. vouched means that the record
// states its origin, which built-in commands never do.
func requestOf(text string, vouched bool) event.Event {
	if strings.Contains(text, "<") {
		text = field.DropElements(text, "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "local-command-caveat")
	}
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return event.Event{}
	case strings.HasPrefix(text, "[Request interrupted by user"):
		return event.Event{Kind: event.TurnInterrupted}
	case field.HasAnyPrefix(text, "<command-name>", "<command-message>", "<command-args>"):
		return commandOf(text, vouched)
	case field.HasAnyPrefix(text, "<local-command-", "<bash-", "<user-memory-input>", "<user-prompt-submit-hook>",
		"Caveat: The messages below", "Operation stopped by hook", "Unknown slash command:", "Unknown skill:",
		"This session is being continued from a previous conversation"):
		return event.Event{}
	case field.Unwrap(text) == "", field.HasAnyPrefix(text, "<task-notification>",
		"<ci-monitor-event>", "<cross-session-message", "<teammate-message",
		"<agent-notification>", "<scheduled-task", "<channel ", "<system-reminder>", "Stop hook feedback:",
		"Another Claude session sent a message:", "<hook", "<workflow-notification", "<system_notification", "[SYSTEM NOTIFICATION"):
		// The words that follow these tags are the sender's too.
		return event.Event{Kind: event.Working}
	}
	return event.Event{Kind: event.HumanText, Text: text}
}

// commandOf reads a slash command. A skill is a request and starts with its
// message tag. A built-in command is not and starts with its name tag, but so do
// the skills of some versions, which are then known by having arguments.
func commandOf(text string, vouched bool) event.Event {
	name, args := strings.TrimPrefix(field.Element(text, "command-name"), "/"), field.Element(text, "command-args")
	switch {
	case name == "exit" || name == "quit" || name == "clear":
		return event.Event{Kind: event.UserExited}
	case name == "" || slices.Contains(strings.Fields(settingCommands), name):
		return event.Event{}
	case vouched || args != "" || strings.HasPrefix(text, "<command-message>"):
		return event.Event{Kind: event.HumanText, Text: strings.TrimSpace("/" + name + " " + args)}
	}
	return event.Event{}
}

// settingCommands are the built-in commands that take arguments and ask for no work.
const settingCommands = `add-dir advisor agents branch btw cd color compact config context copy effort export fast
	feedback fork hooks ide login mcp memory model output-style permissions plugin plugins remote-control rename
	resume rewind sandbox status theme usage voice`
