package conversation

// Compaction is the replacement of a context by a shorter one.
type Compaction struct {
	// ID is that of the context.compacted or context.switched event.
	ID string
	// Next is the context that it leaves.
	Next Context
	// StandIn is the new item in Next that stands for what is left out: a summary, or a
	// Marker. A blank summary stands for nothing, and is given as no item. Where a log
	// has the summary only later, compact to a Marker now, and from that to the summary then.
	StandIn Index
	// Switch is true if nothing was summarised, and the old context was left behind on purpose.
	Switch bool
	// Except lists items that leave, but that the stand-in was not made from.
	Except []Index
}

// compactions finds a compaction by its stand-in.
type compactions map[Index]applied

// applied is a compaction and the context that it replaced.
type applied struct {
	Compaction
	from Context
}

func (m *compactions) add(compaction Compaction, from Context) {
	if *m == nil {
		*m = compactions{}
	}
	if compaction.StandIn != 0 {
		(*m)[compaction.StandIn] = applied{compaction, from}
	}
}

// coveredBy returns the items that a stand-in replaced. Any other item covers none.
func (m *compactions) coveredBy(standIn Index, contexts *Contexts) []Index {
	a := (*m)[standIn]
	replaced, _ := contexts.Difference(a.from, a.Next)
	return Without(replaced, a.Except)
}
