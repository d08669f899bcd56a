package sweep

import (
	"fmt"
	"sync/atomic"

	"sweep/resolve/git"
)

// Progress is how far a sweep has come. It may be read while that runs.
type Progress struct{ git atomic.Pointer[git.Client] }

// String says what the sweep is doing.
func (p *Progress) String() string {
	if g := p.git.Load(); g != nil {
		if answered, asked := g.Questions(); answered < asked {
			return fmt.Sprintf("waiting for git, which has answered %d of %d questions so far", answered, asked)
		}
	}
	return "reading the sessions"
}
