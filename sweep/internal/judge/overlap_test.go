package judge

import (
	"fmt"
	"testing"
)

func TestOverlaps(t *testing.T) {
	session := func(id string, changes ...change) *Case {
		return caseOf(append(changes, func(it *Case) { it.ID = id })...)
	}
	a := session("a", edited("/api", "tax.go", 9))
	for want, other := range map[string][]*Case{
		"[{worktree /api [a b]}]":    {session("b", edited("/api", "tax.go", 8)), session("b", edited("/api", "vat.go", 8))},
		"[{file api: tax.go [a b]}]": {session("b", edited("/wt", "tax.go", 8))},
		"[]": {
			session("b", edited("/wt", "vat.go", 8)), session("b", edited("/api", "tax.go", 8), dead), session("b", edited("/api", "*", 8)),
			session("fork", edited("/api", "tax.go", 9), edited("/api", "vat.go", 8)),
		},
	} {
		for i, b := range other {
			if got := fmt.Sprint(Overlaps([]*Case{a, b})); got != want {
				t.Errorf("case %d: got %s, want %s", i, got, want)
			}
		}
	}
}
