package monitor

import (
	"iter"
	"slices"
)

// memory holds the registers and obligations of a thread or a task, by the index
// of their fact or check.
type memory struct {
	registers   sparse[register]
	obligations sparse[obligations]
	// packed, if set, holds them in place of the two.
	packed *packed
}

func (m *memory) clone() *memory {
	return &memory{registers: m.registers.clone((*register).clone), obligations: m.obligations.clone((*obligations).clone), packed: m.packed}
}

// adopt moves into a task's memory what a thread would have shared with it.
func (m *memory) adopt(own *memory, p *Program) {
	for index, r := range own.registers.all() {
		if p.facts[index].Shared {
			m.registers.ensure(index).adopt(r)
			*r = register{}
		}
	}
	for index, owed := range own.obligations.all() {
		if p.checks[index].shared {
			m.obligations.ensure(index).adopt(owed, p.checks[index])
			*owed = obligations{}
		}
	}
}

// sparse is an array that takes room only for the elements in use. Most threads of
// a large trace touch a few of the rules.
type sparse[T any] []sparseEntry[T]

type sparseEntry[T any] struct {
	index int
	value T
}

func (s sparse[T]) position(index int) int {
	low, high := 0, len(s)
	for low < high {
		if middle := (low + high) / 2; s[middle].index < index {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// find returns an element, or nil if it was never used. The pointer lasts until the next ensure.
func (s sparse[T]) find(index int) *T {
	if at := s.position(index); at < len(s) && s[at].index == index {
		return &s[at].value
	}
	return nil
}

func (s *sparse[T]) ensure(index int) *T {
	at := s.position(index)
	if at == len(*s) || (*s)[at].index != index {
		*s = slices.Insert(*s, at, sparseEntry[T]{index: index})
	}
	return &(*s)[at].value
}

func (s sparse[T]) all() iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		for i := range s {
			if !yield(s[i].index, &s[i].value) {
				return
			}
		}
	}
}

func (s sparse[T]) clone(copyOf func(*T) T) sparse[T] {
	clone := slices.Clone(s)
	for i := range clone {
		clone[i].value = copyOf(&s[i].value)
	}
	return clone
}
