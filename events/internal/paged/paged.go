// Package paged holds a list that grows without copying, so that millions of
// rows never need twice their size.
package paged

const pageSize = 64

// List numbers its rows from 1, which leaves 0 to mean none. Row 0 is the zero T.
type List[I ~int32, T any] struct {
	pages [][]T
	last  I
	none  T
}

// Add appends a row and returns its number. Pointers from At do not outlive it.
func (l *List[I, T]) Add(row T) I {
	if l.last%pageSize == 0 {
		l.pages = append(l.pages, nil)
	}
	page := &l.pages[len(l.pages)-1]
	if len(*page) == cap(*page) {
		// A list has room for a few rows at first, since there may be one for each of very many threads.
		room := pageSize
		if l.last < pageSize/4 {
			room = max(4, 4*cap(*page))
		}
		*page = append(make([]T, 0, room), *page...)
	}
	*page = append(*page, row)
	l.last++
	return l.last
}

// At returns row i.
func (l *List[I, T]) At(i I) *T {
	if i == 0 {
		return &l.none
	}
	at := uint32(i - 1)
	return &l.pages[at/pageSize][at%pageSize]
}

// Last returns the number of the newest row.
func (l *List[I, T]) Last() I { return l.last }
