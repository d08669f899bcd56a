package main

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var spanPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d*\.?\d+) *([a-zµ]+) *`) })

// unitOf returns the length of a unit of time, or zero if the word is none.
func unitOf(word string) time.Duration {
	switch word {
	case "ns":
		return time.Nanosecond
	case "us", "µs":
		return time.Microsecond
	case "ms":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return 24 * time.Hour
	case "w", "wk", "week", "weeks":
		return 7 * 24 * time.Hour
	}
	return 0
}

// duration reads a length of time as people type it: 90m, 30min, 1d12h, 2 weeks. An empty text is zero.
func duration(flag, text string) (total time.Duration, err error) {
	if text == "" {
		return 0, nil
	}
	rest := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "+")
	for {
		part := spanPart().FindStringSubmatch(rest)
		if part == nil || unitOf(part[2]) == 0 {
			break
		}
		number, _ := strconv.ParseFloat(part[1], 64) // the pattern admits only numbers
		total += time.Duration(number * float64(unitOf(part[2])))
		rest = rest[len(part[0]):]
	}
	if rest != "" || total <= 0 {
		return 0, wrongCall("--%s %q is not a length of time such as 90m, 36h or 3d", flag, text)
	}
	return total, nil
}

// since reads the start of a period: a length of time, a day's name, a time of day, a date,
// or a time as a report prints it. What names no zone is in that of now.
func since(text string, now time.Time) (time.Time, error) {
	word, isPast := strings.CutPrefix(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), " ago"), "last ")
	if word == "" {
		return time.Time{}, nil
	}
	if isPast && unitOf(word) >= time.Hour { // "last week"
		word = "1" + word
	}
	if d, err := duration("since", word); err == nil {
		return now.Add(-d), nil
	}
	at := func(daysBack, hour, minute int) time.Time {
		return time.Date(now.Year(), now.Month(), now.Day()-daysBack, hour, minute, 0, 0, now.Location())
	}
	for back, relative := range []string{"today", "yesterday", "", "", "", "", "", ""} {
		weekday := strings.ToLower(at(back, 12, 0).Weekday().String())
		mayBeMeant := back > 0 || !isPast // "last friday" is never today
		isThatDay := mayBeMeant && len(word) >= 3 && strings.HasPrefix(weekday, word)
		if word == relative || isThatDay {
			return at(back, 0, 0), nil
		}
	}
	for _, layout := range []string{"15:04", "3pm", "3:04pm"} {
		if t, err := time.Parse(layout, strings.ReplaceAll(word, " ", "")); err == nil && at(0, t.Hour(), t.Minute()).After(now) {
			return at(1, t.Hour(), t.Minute()), nil
		} else if err == nil {
			return at(0, t.Hour(), t.Minute()), nil
		}
	}
	layouts := []string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02 15:04",
		"2006-01-02T15:04", "2006-01-02 15:04 MST", "Mon 2 Jan 15:04 MST"}
	for _, layout := range layouts {
		t, err := time.ParseInLocation(layout, strings.TrimSpace(text), now.Location())
		if t.Year() == 0 { // the last such day
			if t = t.AddDate(now.Year(), 0, 0); t.After(now) {
				t = t.AddDate(-1, 0, 0)
			}
		}
		if err == nil && !t.After(now) {
			return t, nil
		}
	}
	return time.Time{}, wrongCall("--since %q is not a length of time (90m, 36h, 3d), a day (yesterday, monday), a time of day or a past date (2026-12-24)", text)
}

// previousWorkingDay returns this hour of the last day before now that was no Saturday or Sunday.
func previousWorkingDay(now time.Time) time.Time {
	for back := 1; ; back++ {
		t := time.Date(now.Year(), now.Month(), now.Day()-back, now.Hour(), 0, 0, 0, now.Location())
		if t.Weekday() != time.Saturday && t.Weekday() != time.Sunday {
			return t
		}
	}
}
