// Package git finds checkouts, asks git about them and parses its answers. It decides nothing about the work in them.
//
// No call may write, run a program that a repository names, or reach a network: run.go and sparse.go see to that.
package git

import (
	"runtime"
	"sync"

	"sweep/resolve/concurrent"
	"sweep/resolve/host"
)

// A Client asks git about the checkouts of one machine. It remembers the answers, and is safe for concurrent use.
type Client struct {
	*host.Host
	program func() string // empty if git is not installed

	watchdog                watchdog
	historySlots, fileSlots chan struct{} // each has an element for every git that runs

	checkouts concurrent.Cache[Checkout] // that each folder lies in
	folders   concurrent.Cache[error]    // why each cannot be seen
	configs   concurrent.Cache[string]   // the text of each repository's configuration
	safety    concurrent.Cache[[]setting]
	statuses  concurrent.Cache[Status]
	indexes   concurrent.Cache[Index]
	answers   concurrent.Cache[string]
}

// New returns a client that has asked nothing yet.
func New(h *host.Host) *Client {
	parallelGits := min(max(4, runtime.NumCPU()), 8)
	g := &Client{
		Host: h, historySlots: make(chan struct{}, parallelGits), fileSlots: make(chan struct{}, parallelGits),
		watchdog: watchdog{parent: h.Context, maxSilence: h.Deadline(maxSilence), maxWait: h.Deadline(MaxWait)},
	}
	g.program = sync.OnceValue(g.findGit)
	return g
}
