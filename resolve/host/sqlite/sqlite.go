// Package sqlite reads a database that its owner may be writing, and creates or
// changes no file in doing so.
//
// A plain read-only open does not achieve that: it creates or rewrites the
// "-shm" and "-wal" files, and its lock can refuse the owner's write. So the mode
// follows the files that are there. Without a log, it reads with no lock, and again if the file changed.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"

	"sweep/digest/walk"
)

const attempts = 4

var errChanged = errors.New("it kept changing while it was read")

// A DB is one database, opened on first use with a single connection.
type DB struct {
	path     string
	deadline time.Duration

	mu     sync.Mutex
	db     *sql.DB
	frozen os.FileInfo // the file as it was, if it was opened as immutable
}

// At names a database without opening it. Each transaction must end within the deadline.
func At(path string, deadline time.Duration) *DB { return &DB{path: path, deadline: deadline} }

// View runs read in one short transaction. It runs it again if the database
// was busy or changed underneath, so read must start afresh each time.
func (d *DB) View(read func(*sql.Tx) error) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for attempt := range attempts {
		time.Sleep(time.Duration(attempt) * 10 * time.Millisecond)
		if err = d.view(read); !transient(err) {
			break
		}
		d.close()
	}
	return err
}

func (d *DB) view(read func(*sql.Tx) error) error {
	if d.db == nil {
		if err := d.open(); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), d.deadline)
	defer cancel()
	tx, err := d.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // nothing was written
	err = read(tx)
	if d.frozen != nil {
		now, statErr := os.Stat(d.path)
		if statErr != nil || now.Size() != d.frozen.Size() || !now.ModTime().Equal(d.frozen.ModTime()) || size(d.path+"-wal") > 0 || isMidWrite(d.path) {
			return errChanged
		}
	}
	return err
}

func (d *DB) open() (err error) {
	if d.path, err = filepath.EvalSymlinks(d.path); err != nil {
		return err
	}
	info, err := os.Stat(d.path)
	if err != nil {
		return err
	}
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if info, err := os.Stat(d.path + suffix); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", info.Name())
		}
	}
	mode := "mode=ro&_pragma=busy_timeout(250)&_pragma=temp_store(memory)"
	d.frozen = nil
	switch wal := size(d.path + "-wal"); {
	case wal >= 0 && size(d.path+"-shm") >= 0:
		mode += "&readonly_shm=1"
	case wal > 0:
		return errOrphanLog
	default: // a reader's lock would refuse the owner's write, where there is no log
		mode, d.frozen = mode+"&immutable=1", info
	}
	escaped := strings.NewReplacer("%", "%25", "?", "%3f", "#", "%23").Replace(filepath.ToSlash(d.path))
	if d.db, err = sql.Open("sqlite", "file:"+escaped+"?"+mode); err == nil {
		d.db.SetMaxOpenConns(1)
	}
	return err
}

var errOrphanLog = errors.New("its write-ahead log has no index file, and reading it would create one")

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.Size()
}

// isMidWrite reports whether a rollback journal shows a write that is under way, or that a crash cut short.
// One that is empty or starts with zeros is only kept for the next write.
func isMidWrite(path string) bool {
	f, err := os.Open(path + "-journal")
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	var first [1]byte
	_, err = io.ReadFull(f, first[:])
	return err == nil && first[0] != 0
}

func transient(err error) bool {
	const busy, readOnly, cannotOpen = 5, 8, 14
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		code := e.Code() & 0xff
		return code == busy || code == readOnly || code == cannotOpen
	}
	return errors.Is(err, errChanged) || errors.Is(err, errOrphanLog)
}

// Close releases the database, unless a read that was given up on still holds it.
func (d *DB) Close() {
	if d.mu.TryLock() {
		d.close()
		d.mu.Unlock()
	}
}

func (d *DB) close() {
	if d.db != nil {
		_ = d.db.Close() // opened for reading
		d.db = nil
	}
}

// Each scans every row of a query into dest and calls visit.
func Each(tx *sql.Tx, query string, args, dest []any, visit func()) error {
	return walk.EachRow(tx, query, args, dest, func() bool {
		visit()
		return true
	})
}

// Tables lists the database's tables.
func Tables(tx *sql.Tx) (map[string]bool, error) {
	var name string
	tables := map[string]bool{}
	return tables, Each(tx, `SELECT name FROM sqlite_master WHERE type = 'table'`, nil, []any{&name}, func() { tables[name] = true })
}
