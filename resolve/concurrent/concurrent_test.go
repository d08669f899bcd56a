package concurrent

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAPanicCostsOnlyItsOwnResult(t *testing.T) {
	got, err := Map(2, []int{1, 0, 2}, func(n int) int { return 6 / n })
	if !slices.Equal(got, []int{6, 0, 3}) || err == nil || !strings.Contains(err.Error(), "divide by zero") {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWithDeadline(t *testing.T) {
	never := make(chan int)
	defer close(never)
	hang := func() (int, error) { return <-never, nil }
	if _, err := WithDeadline(t.Context(), time.Millisecond, hang); err == nil || err.Error() != "it took more than 1ms" {
		t.Errorf("work that never returns gave %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := WithDeadline(cancelled, time.Hour, hang); !errors.Is(err, context.Canceled) {
		t.Errorf("work that was cancelled gave %v", err)
	}
	if _, err := WithDeadline(t.Context(), time.Hour, func() (int, error) { return 0, io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("work that failed gave %v", err)
	}
	if _, err := WithDeadline(t.Context(), time.Hour, func() (int, error) { panic("boom") }); err == nil {
		t.Error("work that panicked gave no error")
	}
}

func TestACacheComputesOnce(t *testing.T) {
	var cache Cache[int]
	calls := 0
	for range 2 {
		if _, err := cache.Try("a", func() (int, error) { calls++; return 7, io.EOF }); !errors.Is(err, io.EOF) {
			t.Errorf("got %v", err)
		}
	}
	if values := slices.Collect(cache.Values); calls != 1 || !slices.Equal(values, []int{7}) {
		t.Errorf("%d calls gave %v", calls, values)
	}
}
