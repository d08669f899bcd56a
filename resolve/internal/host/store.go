package host

import (
	"strings"

	"sweep/resolve/internal/host/sqlite"
)

// StoreFault words why a database could not be read.
func StoreFault(path string, err error) string {
	if strings.Contains(err.Error(), "no such ") {
		return path + " has a schema that sweep does not know, perhaps a newer one: " + err.Error()
	}
	return path + " could not be read: " + err.Error()
}

func (s *Host) Store(path string) *sqlite.DB {
	return s.stores.Get(path, func() *sqlite.DB { return sqlite.At(path) })
}

// Close releases the databases that the survey opened.
func (s *Host) Close() {
	s.stores.values.Range(func(_, db any) bool {
		db.(func() *sqlite.DB)().Close()
		return true
	})
}
