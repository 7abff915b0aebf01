package search

import (
	"slices"

	"github.com/reentry/reentry/spec/design"
)

// outcome is what one move does to every state that its memo path matches.
type outcome struct {
	action *design.Action
	args   []design.Binding
	writes []write
	// late holds the edits that wait for their entries to be known.
	late   []edited
	events uint32
	// patch is the writes in the current layout, a mask and the new bits for each word.
	patch []patch
}

type write struct {
	slot int
	id   uint32
}

type patch struct{ keep, bits uint64 }

func (o *outcome) edit(e edited) {
	if writes, complete := e.writes(); complete {
		o.writes = append(o.writes, writes...)
	} else {
		o.late = append(o.late, e)
	}
}

// catchUp makes the late edits, once their entries are known.
func (o *outcome) catchUp() {
	for _, e := range o.late {
		writes, _ := e.writes()
		o.writes = append(o.writes, writes...)
	}
	o.late = nil
}

func (o *outcome) lay(l layout) {
	o.patch = slices.Repeat([]patch{{keep: ^uint64(0)}}, l.words)
	for _, w := range o.writes {
		f := l.fields[w.slot]
		p := &o.patch[f.word]
		p.keep &^= uint64(f.mask) << f.shift
		p.bits = p.bits&^(uint64(f.mask)<<f.shift) | uint64(w.id&f.mask)<<f.shift
	}
}
