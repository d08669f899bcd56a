package claude

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
)

// readTaskFiles adds the session's task files, which are newer than any change in its transcript.
func readTaskFiles(src event.Source, sink event.Sink) {
	const maxTaskFile = 1 << 20
	if src.TaskDir == "" || src.Files == nil {
		return
	}
	entries, err := fs.ReadDir(src.Files, src.TaskDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		sink.Problem("its task list could not be read: %v", err)
	}
	var n event.Node
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || path.Ext(entry.Name()) != ".json" {
			continue
		}
		var data []byte
		if info.Size() < maxTaskFile {
			data, _ = fs.ReadFile(src.Files, src.TaskDir+"/"+entry.Name()) // caught below
		}
		file := gjson.Parse(strings.TrimPrefix(string(data), "\ufeff"))
		if !file.Get("status").Exists() {
			sink.Problem("its task file %s could not be read", entry.Name())
			continue
		}
		t := event.Todo{ID: cmp.Or(file.Get("id").String(), entry.Name()),
			Text: file.Get("subject").Str, Status: event.TodoStatus(file.Get("status").Str)}
		n.Add(event.Event{Kind: event.TasksListed, At: info.ModTime().UTC(), Tasks: []event.Todo{t}})
	}
	sink.Add(n)
}
