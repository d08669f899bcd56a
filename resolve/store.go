package resolve

import (
	"strings"

	"sweep/resolve/internal/sqlite"
)

// storeFault words why a database could not be read.
func storeFault(path string, err error) string {
	if strings.Contains(err.Error(), "no such ") {
		return path + " has a schema that sweep does not know, perhaps a newer one: " + err.Error()
	}
	return path + " could not be read: " + err.Error()
}

func (s *Survey) store(path string) *sqlite.DB {
	return s.stores.get(path, func() *sqlite.DB { return sqlite.At(path) })
}

// Close releases the databases that the survey opened.
func (s *Survey) Close() {
	s.stores.values.Range(func(_, db any) bool {
		db.(func() *sqlite.DB)().Close()
		return true
	})
}
