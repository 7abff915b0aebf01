package monitor

import "github.com/google/cel-go/common/types/ref"

// cell is a register's content, and the event that last changed it. A nil value
// stands for the zero of its type.
type cell struct {
	value ref.Val
	cause *mark
}

// mostKeysInMemory is how many keys a register holds before it moves them to
// the state's archive.
const mostKeysInMemory = 1 << 15

// register holds the cells of one fact in one thread, by key.
type register struct {
	cells map[string]cell
	// archived leads to the cells that were moved out, and stuck counts those that could not be.
	archived *archiveIndex
	stuck    int
}

func (r *register) get(key string, a *archive) (cell, error) {
	c, ok := r.cells[key]
	if ok || r.archived == nil {
		return c, nil
	}
	return a.find(r.archived, key)
}

func (r *register) put(key string, c cell, a *archive) error {
	if r.cells == nil {
		r.cells = map[string]cell{}
	}
	r.cells[key] = c
	if a == nil || len(r.cells) < mostKeysInMemory+2*r.stuck {
		return nil
	}
	if r.archived == nil {
		r.archived = &archiveIndex{}
	}
	err := a.move(r.cells, r.archived)
	r.stuck = len(r.cells)
	return err
}
