package sqlite

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"
)

func create(t *testing.T, dir, journal string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(dir, "a.db"))
	if err == nil {
		db.SetMaxOpenConns(1)
		_, err = db.Exec("PRAGMA journal_mode = " + journal + "; CREATE TABLE t (n); INSERT INTO t VALUES (1)")
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func count(path string) (n int, err error) {
	db := At(path, time.Hour)
	defer db.Close()
	return n, db.View(func(tx *sql.Tx) error { return tx.QueryRow("SELECT count(*) FROM t").Scan(&n) })
}

func TestNoSidecarIsCreated(t *testing.T) {
	dir := t.TempDir()
	if err := create(t, dir, "wal").Close(); err != nil {
		t.Fatal(err)
	}
	odd := filepath.Join(t.TempDir(), "a#c%41")
	if runtime.GOOS != "windows" {
		odd += "?b"
	}
	if err := os.Rename(dir, odd); err != nil {
		t.Fatal(err)
	}
	for _, mode := range []os.FileMode{0o555, 0o755} {
		if err := os.Chmod(odd, mode); err != nil {
			t.Fatal(err)
		}
		n, err := count(filepath.Join(odd, "a.db"))
		if files, _ := os.ReadDir(odd); n != 1 || err != nil || len(files) != 1 {
			t.Errorf("in a folder of mode %v: %d rows, %v, and the files %v", mode, n, err, files)
		}
	}
}

func TestAReadNeverRefusesTheOwnersWrite(t *testing.T) {
	for _, journal := range []string{"delete", "persist", "truncate", "wal"} {
		dir := t.TempDir()
		owner, db := create(t, dir, journal), At(filepath.Join(dir, "a.db"), time.Hour)
		var write sync.Once
		err := db.View(func(tx *sql.Tx) error {
			var n int
			err := tx.QueryRow("SELECT count(*) FROM t").Scan(&n)
			write.Do(func() {
				if _, err := owner.Exec("INSERT INTO t VALUES (2)"); err != nil {
					t.Errorf("%s: the owner's write failed: %v", journal, err)
				}
			})
			return err
		})
		if db.Close(); err != nil {
			t.Errorf("%s: %v", journal, err)
		}
	}
}

func TestAHalfDoneWriteIsNotRead(t *testing.T) {
	dir := t.TempDir()
	// A small cache makes the open transaction spill into the file.
	if _, err := create(t, dir, "delete").Exec("PRAGMA cache_size = 1; BEGIN; INSERT INTO t VALUES (zeroblob(200000))"); err != nil {
		t.Fatal(err)
	}
	if n, err := count(filepath.Join(dir, "a.db")); !errors.Is(err, errChanged) {
		t.Errorf("got %d rows, %v", n, err)
	}
}

func TestAWriterThatArrivesIsNoticed(t *testing.T) {
	dir := t.TempDir()
	if err := create(t, dir, "wal").Close(); err != nil {
		t.Fatal(err)
	}
	db, n := At(filepath.Join(dir, "a.db"), time.Hour), 0
	defer db.Close()
	err := db.View(func(tx *sql.Tx) error {
		if n == 0 {
			writer, err := sql.Open("sqlite", db.path)
			if err != nil {
				return err
			}
			t.Cleanup(func() { _ = writer.Close() })
			if _, err := writer.Exec("INSERT INTO t VALUES (2)"); err != nil {
				return err
			}
		}
		return tx.QueryRow("SELECT count(*) FROM t").Scan(&n)
	})
	if n != 2 || err != nil {
		t.Errorf("got %d rows, %v", n, err)
	}
}
