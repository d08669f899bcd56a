package walk

import (
	"database/sql"
	"errors"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/fold"
	"sweep/digest/jsonl"
)

// A Rows reads one session's rows, whose JSON is picked apart here and not
// in SQL, where one malformed row would abort the query.
type Rows struct {
	event.Sink
	Facts *event.Facts // for the reader to fill in

	fold   *fold.Fold
	tx     *sql.Tx
	parser jsonl.Parser
	read   int
}

func newRowWalk(f *fold.Fold, tx *sql.Tx) *Rows {
	return &Rows{Sink: f, Facts: &f.Facts, fold: f, tx: tx}
}

// Each is EachRow for a query whose one argument is the session's id.
func (w *Rows) Each(query string, dest []any, visit func() bool) error {
	return EachRow(w.tx, query, []any{w.fold.Src.ID}, dest, visit)
}

// EachRow scans every row of a query into dest, and calls visit until it returns false.
func EachRow(tx *sql.Tx, query string, args, dest []any, visit func() bool) (err error) {
	rows, err := tx.Query(query, args...)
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

// Parse returns a row's JSON, or nothing if it is damaged.
func (w *Rows) Parse(data string) gjson.Result {
	w.read += len(data)
	if records, damaged := w.parser.Parse([]byte(data)); damaged || len(records) != 1 {
		w.fold.Damaged++
		return gjson.Result{}
	}
	return gjson.Parse(data)
}

// More reports whether older rows are wanted, and the budget allows them.
func (w *Rows) More() bool {
	w.fold.CutShort = w.read > fold.Budget
	return !w.fold.CutShort && w.fold.More()
}

// First sets the first human message from rows in ascending order, if the walk
// from the end did not get that far or no longer kept text.
func (w *Rows) First(query string, dest []any, decode func() event.Node) error {
	f := w.fold
	sawAll := !f.CutShort && !f.Full()
	if f.To != fold.ToStart || sawAll {
		return nil
	}
	w.read = 0
	defer func(counted int) { f.Damaged = counted }(f.Damaged)
	return w.Each(query, dest, func() bool {
		for _, e := range decode().Events {
			if e.Kind == event.HumanText {
				f.First = event.Message{At: e.At, Human: true, Text: e.Text}
				return false
			}
		}
		return w.read <= fold.Budget
	})
}
