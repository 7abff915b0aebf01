package design

import (
	"maps"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/spec/expr"
)

// Raised returns the design with a parameter a little larger: an int by one, and a list of
// ints or strings by a new last element. It is false for any other, or if the design refuses the value.
func (d *Design) Raised(param string) (*Design, bool) {
	var text string
	switch value := d.symbols[param].constant.(type) {
	case types.Int:
		text = expr.Format(value + 1)
	case traits.Lister:
		var items []string
		var next ref.Val = types.String("another")
		for i := types.IntZero; i < value.Size().(types.Int); i++ {
			switch item := value.Get(i).(type) {
			case types.Int:
				next = item + 1
			case types.String:
				next = item + "+"
			}
			items = append(items, expr.Format(value.Get(i)))
		}
		text = "[" + strings.Join(append(items, expr.Format(next)), ", ") + "]"
	default:
		return nil, false
	}
	set := map[string]string{}
	maps.Copy(set, d.set)
	set[param] = text
	raised, err := Parse(d.File.Name, []byte(d.File.Text), set)
	return raised, err == nil
}
