package host

import (
	"path"
	"strings"
	"testing"
)

// The shortcut for clean paths must answer as cleaning does. This tries every short path of these parts.
func TestCleanAndParent(t *testing.T) {
	var try func(name string, more int)
	try = func(name string, more int) {
		if !strings.HasPrefix(name, "//") && (Clean(name) != path.Clean(name) || Parent(Clean(name)) != path.Dir(path.Clean(name))) {
			t.Fatalf("%q is cleaned to %q, in %q", name, Clean(name), Parent(Clean(name)))
		}
		for _, part := range []string{"/", ".", "a"} {
			if more > 0 {
				try(name+part, more-1)
			}
		}
	}
	try("/", 7)
}
