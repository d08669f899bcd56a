// Package concurrent runs work side by side, and under deadlines, so that a panic or a hang in one piece costs only that piece.
package concurrent

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A Limit is how many pieces of work run at once.
type Limit int

// Waiting is the limit for work that mostly waits for a disk or for another program.
const Waiting Limit = 64

// Computing returns the limit for work that keeps a processor busy. It is low, for each reader of a transcript can have a line of 32 MiB in memory.
func Computing() Limit { return Limit(min(max(2, runtime.GOMAXPROCS(0)), 8)) }

// Map calls work for each element, and returns the results in their order.
// A call that panics leaves a zero result, and is described in the error.
func Map[T, R any](limit Limit, list []T, work func(T) R) ([]R, error) {
	results, faults := make([]R, len(list)), make([]error, len(list))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(int(limit), len(list)) {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(list)); i = taken.Add(1) - 1 {
				func() {
					defer recoverInto(&faults[i])
					results[i] = work(list[i])
				}()
			}
		})
	}
	workers.Wait()
	return results, errors.Join(faults...)
}

// Each is Map for work that has no result.
func Each[T any](limit Limit, list []T, work func(T)) error {
	_, err := Map(limit, list, func(element T) struct{} {
		work(element)
		return struct{}{}
	})
	return err
}

// WithDeadline runs work, and returns an error if it panics, takes longer than the limit, or the context ends first.
// A system call cannot be interrupted, so work that is given up on may go on for a while: it must hand back its result and change nothing else.
func WithDeadline[T any](ctx context.Context, limit time.Duration, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it took more than %v", limit))
	defer cancel()
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() { done <- r }()
		defer recoverInto(&r.err)
		r.value, r.err = work()
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
}

// recoverInto turns a panic into an error. It must be deferred.
func recoverInto(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("a fault in sweep stopped it: %v", fault)
	}
}

// A Cache computes a value once for each key, also when several ask at the same time. Its zero value is ready to use.
type Cache[V any] struct{ computed sync.Map }

// Get returns the value of a key, and computes it if nobody has asked for it before.
func (c *Cache[V]) Get(key string, compute func() V) V {
	value, _ := c.Try(key, func() (V, error) { return compute(), nil })
	return value
}

// Try is Get for a computation that can fail. Its failure is kept too.
func (c *Cache[V]) Try(key string, compute func() (V, error)) (V, error) {
	once, ok := c.computed.Load(key)
	if !ok {
		once, _ = c.computed.LoadOrStore(key, sync.OnceValues(compute))
	}
	return once.(func() (V, error))()
}

// Values yields the values that were asked for so far.
func (c *Cache[V]) Values(yield func(V) bool) {
	for _, once := range c.computed.Range {
		if value, _ := once.(func() (V, error))(); !yield(value) {
			return
		}
	}
}
