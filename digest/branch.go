package digest

// A branch follows parent links from the newest record, and passes on the
// events that were not rewound. Where a link is broken, file order serves.
type branch struct {
	emit     func(*event)
	patience int // how many off-branch texts to hold while looking for a parent

	want      string // the parent being looked for
	held      []node // what was passed on the way, newest first
	heldTexts int
	rooted    bool // the first prompt was reached: all that is older was rewound
}

// maxHeld bounds the memory that a broken link can cost.
const maxHeld = 4000

// seeking reports whether enough is held to fill the window should the parent
// never turn up, so that only the parent's own line is still of interest.
func (b *branch) seeking() bool { return b.heldTexts > 2*b.patience || len(b.held) > maxHeld }

func (b *branch) add(n node) {
	switch {
	case b.rooted:
	case n.id == "" && len(b.held) == 0:
		b.pass(n)
	case n.id == "" || b.want != "" && n.id != b.want:
		if !b.seeking() {
			b.held = append(b.held, n)
			b.heldTexts += n.count(humanText) + n.count(agentText)
		}
	default:
		b.release()
		b.pass(n)
		b.rooted = b.want != "" && n.parent == "" && n.count(humanText) > 0
		b.want = n.parent
	}
}

// release settles the records that a link passed over. Parallel calls branch
// too, so they were rewound only if they hold a prompt or the end of a turn.
func (b *branch) release() {
	rewound := b.seeking()
	for _, n := range b.held {
		rewound = rewound || n.count(humanText)+n.count(turnEnded) > 0
	}
	if !rewound {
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
