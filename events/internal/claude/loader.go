package claude

import "slices"

// loader rebuilds a conversation from its rows as Claude Code does on resume.
type loader struct {
	rules
	rows    *tree
	storage *storage
	// relinked gives the preserved rows of the last boundary their new parents, and
	// tail is the last of them. Both are empty if no boundary is applied.
	relinked map[rowIndex]rowIndex
	tail     rowIndex
}

// chain is what a loader restores.
type chain struct {
	// rows are oldest first.
	rows []rowIndex
	// broken is the row whose missing or circular parent ended the walk.
	broken   rowIndex
	circular bool
	// skipped is set if that parent, or a preserved row, is in the part of the file that was not read.
	skipped bool
	// byHint is set if a last-prompt row chose the branch.
	byHint bool
	// relinked is set if the last boundary was applied; unpreserved if it could not be.
	relinked, unpreserved bool
}

func (t *thread) load(with rules) chain {
	l := loader{rules: with, rows: &t.rows, storage: &t.storage}
	if l.byTime {
		return l.walk(t.storage.newest)
	}
	kept, whole := t.storage.boundary.preserved(&t.rows)
	skipped := whole && slices.ContainsFunc(kept, func(i rowIndex) bool { return !l.reads(i) })
	if whole && !skipped {
		l.relink(kept)
	}
	c := l.choose()
	c.relinked, c.unpreserved, c.skipped = l.tail != 0, !whole, c.skipped || skipped
	return c
}

func (l *loader) relink(kept []rowIndex) {
	l.relinked = make(map[rowIndex]rowIndex, len(kept))
	parent := l.storage.boundary.anchor
	if !l.rows.exists(parent) {
		parent = l.storage.boundary.row
	}
	for _, i := range kept {
		l.relinked[i], parent, l.tail = parent, i, i
	}
}

func (l *loader) choose() chain {
	s := l.storage
	last := s.last
	if l.tail != 0 && (last == s.boundary.anchor || last == s.boundary.row) {
		last = l.tail
	}
	usable := l.reads(s.hint) && !l.discarded(s.hint) && l.rows.At(s.hint).kind != boundaryRow
	if usable && l.followsHints && s.again != 0 {
		last = s.again // It counts only against a hint.
	}
	if !s.pinned || !usable && s.hint != 0 {
		if !usable || !l.followsHints || l.descends(last, s.hint) {
			return l.walk(last)
		}
	}
	c := l.walk(s.hint)
	c.byHint = true
	return c
}

// reads tells whether a row is in the part of the file that the loader reads.
func (l *loader) reads(i rowIndex) bool {
	return l.rows.exists(i) && (!l.skipsCompacted || !l.rows.above(i, l.storage.skippable))
}

// discarded tells whether applying the boundary drops a row.
func (l *loader) discarded(i rowIndex) bool {
	if l.tail == 0 || !l.reads(i) || !l.rows.above(i, l.storage.boundary.row) {
		return false
	}
	_, kept := l.relinked[i]
	return !kept
}

func (l *loader) parent(i rowIndex) rowIndex {
	if parent, ok := l.relinked[i]; ok {
		return parent
	}
	parent := l.rows.At(i).parent
	switch {
	case parent == 0:
	case l.tail != 0 && (parent == l.storage.boundary.anchor || l.discarded(parent)):
		return l.tail
	case !l.rows.exists(parent) && l.bridges && l.storage.bridges[i] != 0:
		return l.storage.bridges[i]
	}
	return parent
}

// descends tells whether a row is, or comes after, an ancestor.
func (l *loader) descends(i, ancestor rowIndex) bool {
	for steps := l.rows.Last(); steps > 0 && i != ancestor && l.rows.exists(i); steps-- {
		i = l.parent(i)
	}
	return i == ancestor
}

// walk follows parents from a leaf to the start or to a boundary.
func (l *loader) walk(leaf rowIndex) chain {
	var c chain
	// The rows are counted first, since a list that grows to millions leaves several times its size behind.
	count := 0
	for i, child := leaf, rowIndex(0); i != 0; i, child = l.parent(i), i {
		row := l.rows.At(i)
		if count > 0 && (!l.reads(i) || row.walked) {
			c.broken, c.circular, c.skipped = child, row.walked, l.rows.exists(i) && !row.walked
			break
		}
		row.walked = true
		if count++; row.kind == boundaryRow {
			break
		}
	}
	c.rows = make([]rowIndex, count)
	for i := leaf; count > 0; i = l.parent(i) {
		count--
		c.rows[count], l.rows.At(i).walked = i, false
	}
	return c
}
