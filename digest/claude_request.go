package digest

import (
	"slices"
	"strings"
)

// claudeRequest says what the text of a Claude Code user record is: a request,
// an interrupt, an injected turn, or nothing. vouched means that the record
// states its origin, which built-in commands never do.
func claudeRequest(text string, vouched bool) event {
	if strings.Contains(text, "<") {
		text = dropElements(text, "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "local-command-caveat")
	}
	switch text = strings.TrimSpace(text); {
	case text == "":
		return event{}
	case strings.HasPrefix(text, "[Request interrupted by user"):
		return event{kind: interrupted}
	case hasAnyPrefix(text, "<command-name>", "<command-message>", "<command-args>"):
		return claudeCommand(text, vouched)
	case hasAnyPrefix(text, "<local-command-", "<bash-", "<user-memory-input>", "<user-prompt-submit-hook>",
		"Caveat: The messages below", "Operation stopped by hook", "Unknown slash command:", "Unknown skill:",
		"This session is being continued from a previous conversation"):
		return event{}
	case hasAnyPrefix(text, "<task-notification>", "<ci-monitor-event>", "<cross-session-message", "<teammate-message",
		"<agent-notification>", "<scheduled-task", "<channel ", "<system-reminder>", "Stop hook feedback:"):
		return event{kind: working}
	}
	return event{kind: humanText, text: text}
}

// claudeCommand reads a slash command. A skill is a request and starts with its
// message tag. A built-in command is not and starts with its name tag, but so do
// the skills of some versions, which are then known by having arguments.
func claudeCommand(text string, vouched bool) event {
	name, args := strings.TrimPrefix(element(text, "command-name"), "/"), element(text, "command-args")
	switch {
	case name == "exit" || name == "quit" || name == "clear":
		return event{kind: left}
	case name == "" || slices.Contains(strings.Fields(claudeSettings), name):
		return event{}
	case vouched || args != "" || strings.HasPrefix(text, "<command-message>"):
		return event{kind: humanText, text: strings.TrimSpace("/" + name + " " + args)}
	}
	return event{}
}

// claudeSettings are the built-in commands that take arguments and ask for no work.
const claudeSettings = `add-dir advisor agents branch btw cd color compact config context copy effort export fast
	feedback fork hooks ide login mcp memory model output-style permissions plugin plugins remote-control rename
	resume rewind sandbox status theme usage voice`
