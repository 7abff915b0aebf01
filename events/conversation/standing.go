package conversation

import (
	"slices"

	"github.com/reentry/reentry/events/internal/paged"
)

// presence says whether the model has an item.
type presence uint8

const (
	// unannounced is the presence of an item that no event has named yet.
	unannounced presence = iota
	present
	// covered is out of the context, with a summary or a marker standing in for it.
	covered
	gone
	// leaving lasts only within a move, until the item is found to be covered or gone.
	leaving
)

// standing is what has become of an item so far.
type standing struct {
	// standIn is the item that covers it.
	standIn  Index
	presence presence
	// spoken is true for an item that a turn put on a branch, and false for one that
	// turned up in a compaction or a restart. Only the former can be undone.
	spoken bool
	// abandoned is true if the user went back to before it. If its text must then
	// stay away from the model, it is undone too; an instruction, for one, is not.
	abandoned, undone bool
}

// standings holds the standing of each item, and can take back the changes of a forecast.
type standings struct {
	list paged.List[Index, standing]
	// journal holds the earlier values, while forecasts is above zero.
	journal   []earlier
	forecasts int
}

type earlier struct {
	item     Index
	standing standing
}

func (s *standings) of(i Index) standing {
	if i > s.list.Last() {
		return standing{}
	}
	return *s.list.At(i)
}

// edit returns a standing to change, at once.
func (s *standings) edit(i Index) *standing {
	for s.list.Last() < i {
		s.list.Add(standing{})
	}
	if s.forecasts > 0 {
		s.journal = append(s.journal, earlier{i, *s.list.At(i)})
	}
	return s.list.At(i)
}

// tentatively runs change, and then takes back its edits.
func (s *standings) tentatively(change func()) {
	start := len(s.journal)
	s.forecasts++
	change()
	s.forecasts--
	for _, e := range slices.Backward(s.journal[start:]) {
		*s.list.At(e.item) = e.standing
	}
	s.journal = s.journal[:start]
}
