package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// withHint adds to the error of an unknown flag what may have been meant.
func (f *flags) withHint(err error) error {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown {
		return usageError{err}
	}
	meant := f.meaningOf(unknown.GetSpecifiedName())
	for _, d := range f.definitions() {
		if meant == "" && isNearMiss(unknown.GetSpecifiedName(), d.name) {
			meant = "--" + d.name
		}
	}
	if meant == "" {
		return usageError{err}
	}
	return wrongCall("%w; did you mean %s?", err, meant)
}

// meaningOf returns the flag that a word names or is a value of, as "--format html" for "html", or nothing.
func (f *flags) meaningOf(word string) string {
	for _, d := range f.definitions() {
		switch {
		case d.name == word:
			return "--" + word
		case slices.Contains(d.choices, word):
			return "--" + d.name + " " + word
		}
	}
	return ""
}

// isNearMiss reports whether a word starts a name, or differs from it in one place by at most two letters.
func isNearMiss(word, name string) bool {
	const shortest, maxWrong = 3, 2
	start, end := 0, 0
	for start < min(len(word), len(name)) && word[start] == name[start] {
		start++
	}
	for start+end < min(len(word), len(name)) && word[len(word)-1-end] == name[len(name)-1-end] {
		end++
	}
	wrong := max(len(word), len(name)) - start - end
	return len(word) >= shortest && (strings.HasPrefix(name, word) || wrong <= maxWrong && wrong < start+end)
}
