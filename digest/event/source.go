package event

import (
	"database/sql"
	"io/fs"
)

// A Format is the way an agent writes its transcripts.
type Format string

// A Source says where a transcript is.
type Source struct {
	Format Format // for a file, empty means: tell from its first records
	Child  bool   // a subagent: keep sidechain records, and take its task as the ask
	Dir    string // the session's folder, if known
	Home   string // the user's, which is no scratch folder wherever it lies

	Files   fs.FS // takes native paths; its files are io.ReaderAts
	Path    string
	Earlier []Part // files that the transcript continues, oldest first
	TaskDir string // a folder of task files

	// Store runs a function in a short read transaction on the database at Path.
	// It may run it again if the database changed underneath.
	Store func(func(*sql.Tx) error) error
	ID    string // the session within Store, or the subagent within its parent's file
}

// A Part is the first Length bytes of a file.
type Part struct {
	Path   string
	Length int64
}
