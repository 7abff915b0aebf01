package monitor

import (
	"errors"
	"reflect"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/policy"
)

// lookup is a cell that an expression read as fact[KEY].
type lookup struct {
	fact *fact
	cell cell
}

// otherKeys is a keyed register as CEL sees it in fact[KEY]. It can only be indexed.
type otherKeys struct {
	frame *frame
	input *input
}

// Get implements traits.Indexer.
func (o otherKeys) Get(index ref.Val) ref.Val {
	f, fact, key := o.frame, o.input.fact, expr.Plain(index)
	found, err := f.cell(fact, key)
	if err != nil {
		return types.WrapErr(err)
	}
	if r := &f.readings[fact.index]; o.input.View == policy.Previous && r.epoch == f.epoch && r.err == nil && r.key == key {
		found = r.previous
	}
	f.lookups = append(f.lookups, lookup{fact, found})
	return fact.valueIn(found)
}

var errOnlyIndexed = errors.New("a register with a key can only be looked up")

// These complete ref.Val.

func (otherKeys) ConvertToNative(reflect.Type) (any, error) { return nil, errOnlyIndexed }
func (otherKeys) ConvertToType(ref.Type) ref.Val            { return types.WrapErr(errOnlyIndexed) }
func (otherKeys) Equal(ref.Val) ref.Val                     { return types.False }
func (otherKeys) Type() ref.Type                            { return types.MapType }
func (o otherKeys) Value() any                              { return o }
