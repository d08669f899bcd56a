package sweep

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"sweep/sweep/schema"
)

// The limits of a saved report. They are far beyond what sweep writes.
const (
	maxSaved        = 32 << 20
	maxSavedRows    = 10_000
	maxSavedObjects = 250_000 // each costs far more memory than its two braces
)

// load reads another host's report. Its errors never quote the file.
func load(saved Saved) (*schema.Report, error) {
	f, err := saved.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, maxSaved+1))
	switch {
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("it is empty; did the command that makes it fail?")
	case len(data) >= maxSaved || bytes.Count(data, []byte("{")) > maxSavedObjects:
		return nil, fmt.Errorf("it is larger than a report may be (%d MiB, %d objects)", maxSaved>>20, maxSavedObjects)
	}
	data, version := findReport(data)
	if version > schema.Version {
		return nil, fmt.Errorf("it has schema %d, and this sweep reads schema %d; upgrade sweep", version, schema.Version)
	}
	var report schema.Report
	if version != schema.Version || json.Unmarshal(data, &report) != nil || report.Sessions == nil {
		return nil, errors.New("it is not a whole report from sweep --json")
	}
	if len(report.Sessions)+len(report.Branches)+len(report.Outcomes)+len(report.Gaps) > maxSavedRows {
		return nil, fmt.Errorf("it is larger than a report may be (%d sessions, branches, outcomes and gaps)", maxSavedRows)
	}
	return &report, nil
}

// findReport returns the first JSON object that has a schema. Text around it, such as an ssh banner, is skipped.
func findReport(data []byte) (report []byte, version int) {
	const maxBraces = 32 // in a banner
	for range maxBraces {
		start := bytes.IndexByte(data, '{')
		if start < 0 {
			break
		}
		var head struct {
			Schema int `json:"schema"`
		}
		decoder := json.NewDecoder(bytes.NewReader(data[start:]))
		if decoder.Decode(&head) == nil && head.Schema > 0 {
			return data[start : start+int(decoder.InputOffset())], head.Schema
		}
		data = data[start+1:]
	}
	return nil, 0
}
