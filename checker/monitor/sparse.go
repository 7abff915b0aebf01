package monitor

import (
	"iter"
	"math/bits"
	"slices"
)

// sparse is an array that takes room only for the elements in use. Most threads of
// a large trace touch a few of the rules.
type sparse[T any] struct {
	// used has a bit for each index, and values the elements whose bits are set, in order.
	used   []uint64
	values []T
}

func (s *sparse[T]) has(index int) bool {
	return index>>6 < len(s.used) && s.used[index>>6]&(1<<(index&63)) != 0
}

// position counts the elements in front of an index that has a bit.
func (s *sparse[T]) position(index int) int {
	at := bits.OnesCount64(s.used[index>>6] & (1<<(index&63) - 1))
	for _, word := range s.used[:index>>6] {
		at += bits.OnesCount64(word)
	}
	return at
}

// find returns an element, or nil if it was never used. The pointer lasts until the next ensure.
func (s *sparse[T]) find(index int) *T {
	if !s.has(index) {
		return nil
	}
	return &s.values[s.position(index)]
}

func (s *sparse[T]) ensure(index int) *T {
	if !s.has(index) {
		for len(s.used) <= index>>6 {
			s.used = append(s.used, 0)
		}
		s.used[index>>6] |= 1 << (index & 63)
		var zero T
		s.values = slices.Insert(s.values, s.position(index), zero)
	}
	return s.find(index)
}

func (s *sparse[T]) all() iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		at := 0
		for i, word := range s.used {
			for ; word != 0; word, at = word&(word-1), at+1 {
				if !yield(i<<6+bits.TrailingZeros64(word), &s.values[at]) {
					return
				}
			}
		}
	}
}

func (s *sparse[T]) clone(copyOf func(*T) T) sparse[T] {
	clone := sparse[T]{slices.Clone(s.used), slices.Clone(s.values)}
	for i := range clone.values {
		clone.values[i] = copyOf(&s.values[i])
	}
	return clone
}

// emptied returns an array with no elements that uses the room of s.
func (s *sparse[T]) emptied() sparse[T] { return sparse[T]{s.used[:0], s.values[:0]} }
