package monitor

import (
	"encoding/binary"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/sentence"
)

// manyThreads is how many threads a long state has before it packs all but the one at hand.
const manyThreads = 4096

// packed is a memory in a quarter of the room. The cells of one thread repeat a few
// keys, values and events, so each is kept once, and a cell is a row of small numbers.
type packed struct {
	// rows holds varints: the count of registers, a row for each, and then a row for each obligation.
	rows string
	// parts holds what the rows point at.
	parts []any
}

// packer has the buffers that packing uses again.
type packer struct {
	rows  []byte
	parts []any
	spare sparse[register]
}

func (p *packer) number(n int) { p.rows = binary.AppendUvarint(p.rows, uint64(n)) }

// put adds a pointer to a part. Zero stands for the zero of its type.
func put[T comparable](p *packer, part T) {
	var zero T
	if part == zero {
		p.number(0)
		return
	}
	at := slices.IndexFunc(p.parts, func(known any) bool {
		same, ok := known.(T)
		return ok && same == part
	})
	if at < 0 {
		at, p.parts = len(p.parts), append(p.parts, part)
	}
	p.number(at + 1)
}

// pack leaves alone a memory with many obligations, which it would be slow to unpack at each event.
func (p *packer) pack(m *memory) {
	const mostObligations = 4
	for _, owed := range m.obligations.all() {
		if len(owed.byKey) > mostObligations || len(owed.deadlines) > 0 {
			return
		}
	}
	p.rows, p.parts = p.rows[:0], p.parts[:0]
	p.number(len(m.registers.values))
	for index, r := range m.registers.all() {
		p.number(index)
		put(p, r.firstKey)
		put(p, r.first.cause)
		put(p, r.others)
		switch r.first.value.(type) {
		case nil, types.Bool, types.Int, types.String:
			put(p, r.first.value)
		default: // Go cannot compare every other value.
			p.parts = append(p.parts, r.first.value)
			p.number(len(p.parts))
		}
	}
	for index, owed := range m.obligations.all() {
		for key, o := range owed.byKey {
			p.number(index)
			p.number(int(o.state))
			put(p, key)
			put(p, o.opener)
		}
	}
	p.spare = m.registers.emptied()
	*m = memory{packed: &packed{string(p.rows), slices.Clone(p.parts)}}
}

// unpack makes a memory fit for use, if it is packed.
func (p *packer) unpack(m *memory) {
	if m.packed == nil {
		return
	}
	p.rows = append(p.rows[:0], m.packed.rows...)
	rows := unpacker{p.rows, m.packed.parts}
	*m, p.spare = memory{registers: p.spare}, sparse[register]{}
	for range rows.number() {
		r := m.registers.ensure(rows.number())
		r.firstKey, r.first.cause, r.others, r.first.value = part[string](&rows), part[*mark](&rows), part[*moreCells](&rows), part[ref.Val](&rows)
	}
	for len(rows.rest) > 0 {
		owed, state, key := m.obligations.ensure(rows.number()), sentence.Obligation(rows.number()), part[string](&rows)
		if owed.byKey == nil {
			owed.byKey = map[string]obligation{}
		}
		owed.byKey[key] = obligation{state, part[*opening](&rows)}
	}
}

type unpacker struct {
	rest  []byte
	parts []any
}

func (u *unpacker) number() int {
	n, size := binary.Uvarint(u.rest)
	u.rest = u.rest[size:]
	return int(n)
}

func part[T any](u *unpacker) (zero T) {
	if at := u.number(); at > 0 {
		return u.parts[at-1].(T)
	}
	return zero
}
