package monitor

import (
	"iter"
	"maps"
	"slices"

	"github.com/google/cel-go/common/types/ref"
)

// cell is a register's content, and the event that last changed it. A nil value
// stands for the zero of its type, and a nil cause for a cell that was never written.
type cell struct {
	value ref.Val
	cause *mark
}

// mostKeysInMemory is how many keys a register holds before it moves them to
// the state's archive.
const mostKeysInMemory = 1 << 15

// register holds the cells of one fact, by key. A nil register is an empty one.
type register struct {
	// first is the cell of firstKey. Most registers have no other, and so need no map.
	first    cell
	firstKey string
	others   *moreCells
}

type moreCells struct {
	cells map[string]cell
	// archived leads to the cells that were moved out, and stuck counts those that could not be.
	archived *archiveIndex
	stuck    int
}

func (r *register) get(key string, a *archive) (cell, error) {
	switch {
	case r == nil:
		return cell{}, nil
	case key == r.firstKey:
		return r.first, nil
	case r.others == nil:
		return cell{}, nil
	}
	c, ok := r.others.cells[key]
	if ok || r.others.archived == nil {
		return c, nil
	}
	return a.find(r.others.archived, key)
}

func (r *register) put(key string, c cell, a *archive) error {
	if r.first.cause == nil || key == r.firstKey {
		r.first, r.firstKey = c, key
		return nil
	}
	if r.others == nil {
		r.others = &moreCells{cells: map[string]cell{}}
	}
	more := r.others
	more.cells[key] = c
	if a == nil || len(more.cells) < mostKeysInMemory+2*more.stuck {
		return nil
	}
	if more.archived == nil {
		more.archived = &archiveIndex{}
	}
	err := a.move(more.cells, more.archived)
	more.stuck = len(more.cells)
	return err
}

// sorted yields the cells that are in memory, by key.
func (r *register) sorted() iter.Seq2[string, cell] {
	return func(yield func(string, cell) bool) {
		keys := []string{r.firstKey}
		if r.others != nil {
			keys = slices.AppendSeq(keys, maps.Keys(r.others.cells))
			slices.Sort(keys)
		}
		for _, key := range keys {
			c, _ := r.get(key, nil) // Only the archive can fail.
			if c.cause != nil && !yield(key, c) {
				return
			}
		}
	}
}

func (r *register) clone() register {
	clone := *r
	if r.others != nil {
		clone.others = &moreCells{maps.Clone(r.others.cells), r.others.archived, r.others.stuck}
	}
	return clone
}

// adopt takes the cells of another register, where they were written later than its own.
func (r *register) adopt(other *register) {
	if r.first.cause == nil {
		*r = *other
		return
	}
	for key, c := range other.sorted() {
		own := r.first
		if key != r.firstKey {
			own = cell{}
			if r.others != nil {
				own = r.others.cells[key]
			}
		}
		if own.cause == nil || own.cause.number < c.cause.number {
			_ = r.put(key, c, nil) // Only the archive can fail.
		}
	}
}
