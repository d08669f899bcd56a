package digest

import (
	"database/sql"
	"errors"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/jsonl"
)

// A rowWalk reads one session's rows, whose JSON is picked apart here and not
// in SQL, where one malformed row would abort the query.
type rowWalk struct {
	Sink
	facts *Facts // for the reader to fill in

	fold   *fold
	tx     *sql.Tx
	parser jsonl.Parser
	read   int
}

func newRowWalk(f *fold, tx *sql.Tx) *rowWalk {
	return &rowWalk{Sink: f, facts: &f.Facts, fold: f, tx: tx}
}

// each scans every row of a query into dest, and calls visit until it returns false.
func (w *rowWalk) each(query string, dest []any, visit func() bool) (err error) {
	rows, err := w.tx.Query(query, w.fold.src.ID)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if !visit() {
			break
		}
	}
	return rows.Err()
}

// parse returns a row's JSON, or nothing if it is damaged.
func (w *rowWalk) parse(data string) gjson.Result {
	w.read += len(data)
	if records, damaged := w.parser.Parse([]byte(data)); damaged || len(records) != 1 {
		w.fold.damaged++
		return gjson.Result{}
	}
	return gjson.Parse(data)
}

// more reports whether older rows are wanted, and the budget allows them.
func (w *rowWalk) more() bool {
	w.fold.cutShort = w.read > budget
	return !w.fold.cutShort && w.fold.more()
}

// first sets the first human message from rows in ascending order, if the walk
// from the end did not get that far or no longer kept text.
func (w *rowWalk) first(query string, dest []any, decode func() node) error {
	f := w.fold
	if f.to != toStart || !f.cutShort && !f.full() {
		return nil
	}
	w.read = 0
	defer func(counted int) { f.damaged = counted }(f.damaged)
	return w.each(query, dest, func() bool {
		for _, e := range decode().events {
			if e.kind == humanText {
				f.First = Message{At: e.at, Human: true, Text: e.text}
				return false
			}
		}
		return w.read <= budget
	})
}
