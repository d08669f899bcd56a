package fold

import (
	"slices"

	"sweep/digest/event"
)

// A branch follows parent links from the newest record, and passes on the
// events that were not rewound. Where a link is broken, file order serves.
type branch struct {
	emit   func(*event.Event)
	window int // how many off-branch texts to hold while looking for a parent

	want      string       // the parent being looked for
	held      []event.Node // what was passed on the way, newest first
	heldTexts int
	parents   map[string]string // of the records seen so far
	rooted    bool              // the first prompt was reached: all that is older was rewound
}

// maxHeld bounds the memory that a broken link can cost.
const maxHeld = 4000

// seeking reports whether enough is held to fill the window should the parent
// never turn up, so that only the parent's own line is still of interest.
func (b *branch) seeking() bool { return b.heldTexts > 2*b.window || len(b.held) > maxHeld }

func (b *branch) add(n event.Node) {
	switch {
	case b.rooted:
		return
	case n.ID == "" && len(b.held) == 0:
		b.pass(n)
	case n.ID == "", b.want != "" && n.ID != b.want:
		if b.seeking() {
			return
		}
		n.Events = slices.Clone(n.Events) // the reader reuses them
		b.held = append(b.held, n)
		b.heldTexts += n.Count(event.HumanText) + n.Count(event.AgentText)
	default:
		b.release(n.Parent)
		b.pass(n)
		b.rooted = b.want != "" && n.Parent == "" && n.Count(event.HumanText) > 0
		b.want = b.unseen(n.Parent)
	}
	if n.ID != "" && n.ID != b.want {
		b.parents[n.ID] = n.Parent
	}
}

// unseen returns the nearest ancestor that is still to come, for a parent can be written after its child.
func (b *branch) unseen(id string) string {
	for {
		parent, seen := b.parents[id]
		if !seen {
			return id
		}
		delete(b.parents, id) // in case of a loop
		id = parent
	}
}

// release settles the records that a link passed over. Parallel calls branch too, so they
// were rewound only if they contain a prompt or the end of a turn, and not the next parent.
func (b *branch) release(next string) {
	rewound := b.seeking() || slices.ContainsFunc(b.held, func(n event.Node) bool { return n.Count(event.HumanText)+n.Count(event.TurnEnded) > 0 })
	hasNextParent := next != "" && slices.ContainsFunc(b.held, func(n event.Node) bool { return n.ID == next })
	if !rewound || hasNextParent {
		for _, n := range b.held {
			b.pass(n)
		}
	}
	b.held, b.heldTexts = nil, 0
}

// flush ends the walk. A parent that was never found is a broken link.
func (b *branch) flush() {
	for len(b.held) > 0 {
		held := b.held
		b.want, b.held, b.heldTexts = "", nil, 0
		clear(b.parents)
		for _, n := range held {
			b.add(n)
		}
	}
}

func (b *branch) pass(n event.Node) {
	for i := len(n.Events) - 1; i >= 0; i-- {
		b.emit(&n.Events[i])
	}
}
