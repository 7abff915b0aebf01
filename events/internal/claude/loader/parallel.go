package loader

import (
	"cmp"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
)

// withParallel adds to a chain the rest of each reply on it, and the results of its
// calls. Each result is the child of its own call, so all but one lie beside the chain.
func withParallel(rows *Tree, items *conversation.Items, chain []RowIndex, passedOver func(RowIndex) bool) []RowIndex {
	beside := besideChain{rows: rows, items: items, replies: map[uint64][]RowIndex{}, results: map[string][]RowIndex{}}
	for i := RowIndex(1); i <= rows.Last(); i++ {
		if passedOver(i) {
			beside.add(i)
		}
	}
	if len(beside.replies)+len(beside.results) == 0 {
		return chain
	}
	whole := make([]RowIndex, 0, rows.Last())
	for len(chain) > 0 {
		end := exchangeEnd(rows, chain)
		whole, chain = append(whole, beside.complete(chain[:end])...), chain[end:]
	}
	return whole
}

// exchangeEnd returns how many rows at the start of a chain are one reply, its results
// and what lies between those. Any other row stands alone.
func exchangeEnd(rows *Tree, chain []RowIndex) int {
	first, end := rows.At(chain[0]), 1
	for n := 1; n < len(chain) && first.Kind.IsModel(); n++ {
		switch row := rows.At(chain[n]); {
		case row.Kind == format.ResultRow, row.Kind.IsModel() && row.message == first.message:
			end = n + 1
		case row.Kind != format.ContextRow && row.Kind != format.ProgressRow:
			return end
		}
	}
	return end
}

// besideChain finds the rows that are not on a chain: replies by their message, and results by their call.
type besideChain struct {
	rows    *Tree
	items   *conversation.Items
	replies map[uint64][]RowIndex
	results map[string][]RowIndex
}

func (b *besideChain) add(i RowIndex) {
	switch row := b.rows.At(i); {
	case row.Kind.IsModel() && row.message != 0:
		b.replies[row.message] = append(b.replies[row.message], i)
	case row.Kind == format.ResultRow:
		for _, call := range b.callsIn([]RowIndex{i}, events.Result) {
			b.results[call] = append(b.results[call], i)
		}
	}
}

func (b *besideChain) callsIn(rows []RowIndex, half events.ItemKind) (calls []string) {
	for _, item := range b.rows.ItemsOf(rows...) {
		if b.items.Kind(item) == half {
			calls = append(calls, b.items.Call(item))
		}
	}
	return calls
}

// complete returns an exchange with the rows that belong to it: first the reply's, then the others.
func (b *besideChain) complete(exchange []RowIndex) []RowIndex {
	first := b.rows.At(exchange[0])
	if !first.Kind.IsModel() {
		return exchange
	}
	moreReply := b.replies[first.message]
	delete(b.replies, first.message)
	var moreResults []RowIndex
	for _, call := range b.callsIn(slices.Concat(exchange, moreReply), events.Call) {
		moreResults = append(moreResults, b.results[call]...)
		delete(b.results, call)
	}
	if len(moreReply)+len(moreResults) == 0 {
		return exchange
	}
	var reply, rest []RowIndex
	for _, i := range exchange {
		if b.rows.At(i).Kind.IsModel() {
			reply = append(reply, i)
		} else {
			rest = append(rest, i)
		}
	}
	return slices.Concat(reply, b.merge(nil, moreReply), b.merge(rest, moreResults))
}

// merge puts each further row in front of the first row of the chain that is later in the file.
func (b *besideChain) merge(onChain, further []RowIndex) (merged []RowIndex) {
	slices.SortFunc(further, func(x, y RowIndex) int { return cmp.Compare(b.rows.At(x).position, b.rows.At(y).position) })
	further = slices.Compact(further)
	for _, i := range onChain {
		for len(further) > 0 && b.rows.Above(further[0], i) {
			merged, further = append(merged, further[0]), further[1:]
		}
		merged = append(merged, i)
	}
	return append(merged, further...)
}
