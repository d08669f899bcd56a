package host

import (
	"strings"
	"time"

	"sweep/resolve/host/sqlite"
)

// StoreFault words why a database could not be read.
func StoreFault(path string, err error) string {
	if strings.Contains(err.Error(), "no such ") {
		return path + " has a schema that sweep does not know, perhaps a newer one: " + err.Error()
	}
	return path + " could not be read: " + err.Error()
}

// Store returns a database, which is opened on first use and shared.
func (h *Host) Store(path string) *sqlite.DB {
	const deadline = 3 * time.Second // of one transaction
	return h.stores.Get(path, func() *sqlite.DB { return sqlite.At(path, h.Deadline(deadline)) })
}
