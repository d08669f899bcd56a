package sweep

import (
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
)

// How long a step may take before it becomes a gap. The slow parts of
// finding and inspecting have shorter deadlines of their own.
const (
	findDeadline    = 30 * time.Second
	readDeadline    = 10 * time.Second
	inspectDeadline = 15 * time.Second
	mergeDeadline   = time.Minute // ssh may ask for a password
)

// guarded runs work so that its panic, or its never returning, is only an
// error. Work that is given up on may go on, so it must hand back its result
// and share nothing.
func guarded[T any](limit time.Duration, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				done <- result{err: fmt.Errorf("a fault in sweep stopped it: %v", fault)}
			}
		}()
		value, err := work()
		done <- result{value, err}
	}()
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case r := <-done:
		return r.value, r.err
	case <-timer.C:
		var none T
		return none, fmt.Errorf("it took more than %v", limit)
	}
}

// inParallel calls work for each element, a few at a time: each can hold a line of 32 MiB.
func inParallel[T any](list []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(min(max(2, runtime.GOMAXPROCS(0)), 8))
	for _, element := range list {
		group.Go(func() error {
			work(element)
			return nil
		})
	}
	_ = group.Wait() // work returns no error
}
