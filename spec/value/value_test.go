package value_test

import (
	"bytes"
	"flag"
	"testing"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"pgregory.net/rapid"

	"github.com/reentry/reentry/spec/value"
)

// draw returns a settled value from so few that two are often equal, or nearly so.
func draw(t *rapid.T, depth int) ref.Val {
	simple := rapid.SampledFrom([]ref.Val{types.True, types.Int(0), types.Int(1), types.String(""), types.String("1"), types.String("[]")})
	kind := rapid.IntRange(0, min(4*depth, 4)).Draw(t, "kind")
	if kind == 0 {
		return simple.Draw(t, "simple")
	}
	parts := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) ref.Val { return draw(t, depth-1) }), 0, 2).Draw(t, "parts")
	switch kind {
	case 1:
		return value.NewList(parts)
	case 2:
		return value.NewSet(parts)
	case 3:
		return value.NewMap([]value.Entry{{Key: simple.Draw(t, "key"), Value: value.NewList(parts)}})
	}
	shape := value.NewShape(rapid.SampledFrom([]string{"A", "B"}).Draw(t, "record"))
	shape.Declare("f", types.DynType, types.IntZero)
	record, err := shape.New(map[string]ref.Val{"f": value.NewList(parts)})
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func TestEqualityOrderKeyAndTextAgree(t *testing.T) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		a, b := draw(t, 2), draw(t, 2)
		equal, order := a.Equal(b) == types.True, value.Compare(a, b)
		sameKey, sameText := bytes.Equal(value.AppendKey(nil, a), value.AppendKey(nil, b)), value.Format(a) == value.Format(b)
		if equal != (order == 0) || equal != sameKey || equal != sameText || value.Compare(b, a) != -order {
			t.Fatalf("%s and %s: equal %t, order %d, same key %t", value.Format(a), value.Format(b), equal, order, sameKey)
		}
	})
}
