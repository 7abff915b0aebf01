package loader

import (
	"iter"

	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/paged"
	"github.com/reentry/reentry/events/internal/pi/format"
)

// Index numbers the rows of a file from 1. Zero is no row.
type Index int32

// Row is what loading needs to know of a row.
type Row struct {
	Kind format.Kind
	Line int
	// ID and ParentID are as stored. A root has no ParentID.
	ID, ParentID string
	// Target is the id of the first row that a compaction keeps, or of the row that an edit changes.
	Target string
	// Items are what the row gives the model.
	Items []conversation.Index
	// Replacement is where an edit's new text lies. It is nil in one that leaves its target out.
	Replacement *conversation.Place

	// Follows is the row that it followed in the process that wrote it. That is its
	// parent, or the row before it where the file has no such parent.
	Follows Index
	// Unlinked is true if it has no parentId at all, not even null. A restart takes it for a root.
	Unlinked bool
	// Glued is true if it shares its line with something else, so that pi cannot parse it.
	Glued bool
}

// NeedsParent reports whether the row was meant to follow another.
func (r *Row) NeedsParent() bool { return r.ParentID != "" || r.Unlinked }

// Tree holds the rows of a file, in file order. The zero Tree is empty.
type Tree struct {
	rows paged.List[Index, Row]
	// newest has the last row of each id.
	newest map[string]Index
}

// Add appends a row.
func (t *Tree) Add(row Row) Index {
	if t.newest == nil {
		t.newest = map[string]Index{}
	}
	t.newest[row.ID] = t.rows.Add(row)
	return t.rows.Last()
}

// At returns a row, which is valid until the next Add.
func (t *Tree) At(i Index) *Row { return t.rows.At(i) }

// Last returns the newest row.
func (t *Tree) Last() Index { return t.rows.Last() }

// Written returns the last row with an id, whether or not pi can read it.
func (t *Tree) Written(id string) Index {
	if id == "" {
		return 0
	}
	return t.newest[id]
}

// Stored returns the row that a restart finds under an id.
func (t *Tree) Stored(id string) Index {
	if i := t.Written(id); !t.At(i).Glued {
		return i
	}
	return 0
}

// Leaf returns the row at which a restart goes on: the last that it can read.
func (t *Tree) Leaf() Index {
	i := t.Last()
	for t.At(i).Glued {
		i--
	}
	return i
}

// Running yields a row and those above it, as the process that wrote them had them.
func (t *Tree) Running(from Index) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		for i := from; i != 0 && yield(t.At(i)); {
			i = t.At(i).Follows
		}
	}
}
