package digest

import "slices"

// A branch follows parent links from the newest record, and passes on the
// events that were not rewound. Where a link is broken, file order serves.
type branch struct {
	emit     func(*event)
	patience int // how many off-branch texts to hold while looking for a parent

	want      string // the parent being looked for
	held      []node // what was passed on the way, newest first
	heldTexts int
	parents   map[string]string // of the records seen so far
	rooted    bool              // the first prompt was reached: all that is older was rewound
}

// maxHeld bounds the memory that a broken link can cost.
const maxHeld = 4000

// seeking reports whether enough is held to fill the window should the parent
// never turn up, so that only the parent's own line is still of interest.
func (b *branch) seeking() bool { return b.heldTexts > 2*b.patience || len(b.held) > maxHeld }

func (b *branch) add(n node) {
	switch {
	case b.rooted:
		return
	case n.id == "" && len(b.held) == 0:
		b.pass(n)
	case n.id == "" || b.want != "" && n.id != b.want:
		if b.seeking() {
			return
		}
		n.events = slices.Clone(n.events) // the reader reuses them
		b.held = append(b.held, n)
		b.heldTexts += n.count(humanText) + n.count(agentText)
	default:
		b.release(n.parent)
		b.pass(n)
		b.rooted = b.want != "" && n.parent == "" && n.count(humanText) > 0
		b.want = b.unseen(n.parent)
	}
	if n.id != "" && n.id != b.want {
		b.parents[n.id] = n.parent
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
// were rewound only if they hold a prompt or the end of a turn, and not the next parent.
func (b *branch) release(next string) {
	rewound := b.seeking() || slices.ContainsFunc(b.held, func(n node) bool { return n.count(humanText)+n.count(turnEnded) > 0 })
	if !rewound || next != "" && slices.ContainsFunc(b.held, func(n node) bool { return n.id == next }) {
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

func (b *branch) pass(n node) {
	for i := len(n.events) - 1; i >= 0; i-- {
		b.emit(&n.events[i])
	}
}

func (n *node) count(kind eventKind) (count int) {
	for i := range n.events {
		if n.events[i].kind == kind {
			count++
		}
	}
	return count
}
