package expr

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/reentry/reentry/spec/value"
)

// setFunctions declares what can be done with a set. The operators and size need no
// code here, since cel-go asks the value itself.
func setFunctions() []cel.EnvOption {
	set, list := value.SetType(typeT), cel.ListType(typeT)
	of := func(operands ...*cel.Type) []*cel.Type { return operands }
	options := []cel.EnvOption{
		cel.Function("set",
			cel.Overload("list_to_set", of(list), set), cel.Overload("set_to_set", of(set), set), cel.SingletonUnaryBinding(value.ToSet)),
		cel.Function(operators.Add, cel.Overload("add_set_set", of(set, set), set), cel.Overload("add_set_list", of(set, list), set)),
		cel.Function(operators.Subtract, cel.Overload("subtract_set_set", of(set, set), set), cel.Overload("subtract_set_list", of(set, list), set)),
		cel.Function(operators.In, cel.Overload("in_set", of(typeT, set), cel.BoolType)),
		cel.Function(overloads.Size, cel.Overload("size_set", of(set), cel.IntType), cel.MemberOverload("set_size", of(set), cel.IntType)),
	}
	for name, holds := range map[string]func(a, b ref.Val) bool{
		"sets.contains":   includes,
		"sets.equivalent": func(a, b ref.Val) bool { return includes(a, b) && includes(b, a) },
		"sets.intersects": func(a, b ref.Val) bool { return anyElement(b, a, types.True) },
	} {
		binding := cel.BinaryBinding(func(a, b ref.Val) ref.Val { return types.Bool(holds(a, b)) })
		options = append(options, cel.Function(name,
			cel.Overload(name+"_set_set", of(set, set), cel.BoolType, binding),
			cel.Overload(name+"_set_list", of(set, list), cel.BoolType, binding),
			cel.Overload(name+"_list_set", of(list, set), cel.BoolType, binding)))
	}
	return options
}

func includes(whole, part ref.Val) bool { return !anyElement(part, whole, types.False) }

// anyElement reports whether asking a container about some element of a collection gives this answer.
func anyElement(collection, container, answer ref.Val) bool {
	return slices.ContainsFunc(value.Elements(collection), func(element ref.Val) bool {
		return container.(traits.Container).Contains(element) == answer
	})
}
