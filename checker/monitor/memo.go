package monitor

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// memo keeps what cel-go gave for one formula on one kind of event. It is a decision tree:
// a node names the input that cel-go read next, and has a branch for each value seen there.
// A path is thus all that one evaluation read, and a later event that agrees with it has the
// same result. Following it reads the same inputs in the same order, so nothing else changes.
// Monitors on all cores share a memo, so a tree is never changed, only replaced.
type memo struct {
	root atomic.Pointer[decision]
}

// decision is a node of a memo. A leaf has a result.
type decision struct {
	result   ref.Val
	input    *input
	branches []branch
	// paths counts those below, whether or not they end in a result.
	paths int
}

type branch struct {
	value scalar
	next  *decision
}

const (
	// The bounds leave an input such as an id, which seldom repeats, to cel-go.
	mostBranches, mostPaths, longestScalar = 8, 256, 64
	// At one event in so many, a full node trades its oldest branch for a new one, and thus follows a slow counter.
	renewEvery = 31
)

// scalar is a bool, an int or a short string. The zero scalar stands for any other value.
type scalar struct {
	of     types.Kind
	number int64
	text   string
}

func (in *input) scalarOf(value ref.Val) scalar {
	switch v := value.(type) {
	case types.Bool:
		if v {
			return scalar{of: types.BoolKind, number: 1}
		}
		return scalar{of: types.BoolKind}
	case types.Int:
		return scalar{of: types.IntKind, number: int64(v)}
	case types.String:
		return in.scalarOfText(string(v))
	}
	return scalar{}
}

func (in *input) scalarOfText(text string) scalar {
	switch {
	case in.compared != nil && !slices.Contains(in.compared, text):
		return anyOtherText
	case len(text) > longestScalar:
		return scalar{}
	}
	return scalar{of: types.StringKind, text: text}
}

// anyOtherText stands for the texts that a formula cannot tell apart, such as all ids in `event.id != ""`.
var anyOtherText = scalar{of: types.StringKind, number: 1}

// find returns the result of the running formula at the event in progress. Without
// one, it reports whether the tree has room for it.
func (m *memo) find(f *frame) (result ref.Val, hasRoom bool) {
	root := m.root.Load()
	if root == nil {
		return nil, true
	}
	at := root
	for at.result == nil {
		value := f.scalar(at.input)
		i := at.branchFor(value)
		if i < 0 {
			full := len(at.branches) == mostBranches
			return nil, value != scalar{} && (!full && root.paths < mostPaths || full && f.number%renewEvery == 0)
		}
		at = at.branches[i].next
	}
	return at.result, true
}

func (d *decision) branchFor(value scalar) int {
	for i := range slices.Backward(d.branches) {
		if d.branches[i].value == value {
			return i
		}
	}
	return -1
}

// scalar reads an input as cel-go would, and makes no CEL value of a plain field.
func (f *frame) scalar(in *input) scalar {
	if f.isBareText(in) {
		return in.scalarOfText(in.Text(f.event))
	}
	return in.scalarOf(f.resolve(in))
}

// trail gives cel-go the variables of the running formula, and notes what it read.
type trail struct {
	*frame
	reads []observed
}

type observed struct {
	input *input
	value scalar
}

// ResolveName implements cel-go's Activation.
func (t *trail) ResolveName(name string) (any, bool) {
	in := t.running.input(name)
	if in == nil {
		return nil, false
	}
	value := t.resolve(in)
	settled := in.Constant != nil || name == "event.kind" && t.plan.kind != ""
	if !settled && !slices.ContainsFunc(t.reads, func(o observed) bool { return o.input == in }) {
		t.reads = append(t.reads, observed{in, in.scalarOf(value)})
	}
	return value, true
}

// keep adds an evaluation to the tree. If another core has just added one, this one is left out.
func (m *memo) keep(reads []observed, result ref.Val) {
	root := m.root.Load()
	m.root.CompareAndSwap(root, root.with(reads, result))
}

// with returns a tree that has one more path. At a value that is no scalar, the path ends
// in a node with no branch for it, which tells later events that there is nothing to learn.
func (d *decision) with(reads []observed, result ref.Val) *decision {
	if d == nil && len(reads) == 0 {
		return &decision{result: result, paths: 1}
	}
	if d == nil {
		d = &decision{input: reads[0].input, paths: 1}
	}
	// cel-go compares two maps of its own in no fixed order, so the inputs may not match.
	if len(reads) == 0 || d.input != reads[0].input || reads[0].value == (scalar{}) {
		return d
	}
	grown := &decision{input: d.input, branches: slices.Clone(d.branches)}
	value := reads[0].value
	i := d.branchFor(value)
	if i < 0 {
		value.text = strings.Clone(value.text)
		grown.branches = append(grown.branches[max(len(d.branches)+1-mostBranches, 0):], branch{value: value})
		i = len(grown.branches) - 1
	}
	grown.branches[i].next = grown.branches[i].next.with(reads[1:], result)
	for _, b := range grown.branches {
		grown.paths += b.next.paths
	}
	return grown
}
