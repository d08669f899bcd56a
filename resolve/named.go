package resolve

import (
	"path/filepath"
	"strings"

	"sweep/digest"
)

// File returns the session of a transcript that the user names.
func (s *Survey) File(path string) (*Session, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(filepath.Base(path), ".jsonl")
	session := &Session{ID: strings.TrimPrefix(stem, "agent-"), Live: Unknown, By: byFile, Source: digest.Source{Files: s.m.Files, Path: path}}
	d, err := digest.Peek(session.Source)
	if err != nil {
		return nil, err
	}
	session.Agent, session.Source.Format = Agent(d.Format), d.Format
	switch d.Format {
	case digest.Claude:
		session.Source.Child = strings.HasPrefix(stem, "agent-")
		addClaudeChildren(s.m, session)
	case digest.Pi, digest.Omp, digest.Gajae:
		_, err := s.m.stat(strings.TrimSuffix(filepath.Dir(path), string(filepath.Separator)+"tasks") + ".jsonl")
		session.ID, session.Source.Child = d.ID, err == nil
		addPiChildren(s.m, session)
	default:
		session.ID, session.Source.Child = d.ID, d.Parent != ""
	}
	return session, nil
}
