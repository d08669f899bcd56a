// Package digest turns one transcript into what a status report needs: its
// ask, its last text records, the evidence of work, and how it ends.
//
// Each agent's reader pairs its own calls with their results and emits one
// shared kind of event, newest first. The window, the evidence and the ending
// are computed from those events and know no agent.
//
// The package only reads, and only what a Source names. Its text is raw: it is
// neither masked nor shortened, and must not be printed as it is.
package digest

import (
	"sweep/digest/event"
	"sweep/digest/evidence"
	"sweep/digest/fold"
	"sweep/digest/walk"
)

// Read digests a transcript, keeping its last tail text records.
func Read(src event.Source, tail int) (event.Digest, error) {
	return walk.Read(readers(), src, fold.ToStart, tail)
}

// Peek reads only a transcript's header and its last turn. It fills in the
// Facts found there and the state of the turn.
func Peek(src event.Source) (event.Digest, error) { return walk.Read(readers(), src, fold.ToEnding, 0) }

// Names reads as far as it takes to know the Names and the Title that a
// transcript currently has.
func Names(src event.Source) (event.Facts, error) {
	d, err := walk.Read(readers(), src, fold.ToNames, 0)
	return d.Facts, err
}

// LastRequest reads back only as far as the last request. It fills in the Ending, and finds
// no work.
func LastRequest(src event.Source) (event.Digest, error) {
	return walk.Read(readers(), src, fold.ToRequest, 0)
}

// LastChanges reads back only as far as the last request too. It finds the edits that were made for it, and the folders in which its commands ran.
func LastChanges(src event.Source) (event.Digest, error) {
	return walk.Read(readers(), src, fold.ToLastChanges, 0)
}

// ShellCalls returns when each shell call of a transcript ran that may have left a process running.
func ShellCalls(src event.Source) ([]event.Period, error) {
	d, err := walk.Read(readers(), src, fold.ToShellCalls, 0)
	return d.ShellCalls, err
}

// IsPlan reports whether a file is a plan, by its path.
func IsPlan(file string) bool { return evidence.IsPlan(file) }
