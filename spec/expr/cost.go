package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
	"github.com/reentry/reentry/spec/value"
)

// One evaluation may take so many steps, each a turn of a loop or an element that
// a function goes through, and may pass so many bytes of text to functions. Both
// limits grow with the text in the expression's variables, so that work which is
// linear in that text is never refused. cel-go's own count cannot do that, and
// takes time that is quadratic in the length of a loop.
const (
	baseSteps, stepsPerByte = 100_000, 32
	baseBytes, passesOfText = 100 << 20, 4096
	// keptWeight is how much more a new string counts that a loop may pile up in memory.
	keptWeight = 16
)

// ErrCostly is the cause of an evaluation that goes over its limits.
var ErrCostly = fmt.Errorf("the expression costs more than the limit of %d operations, beyond what is linear in its text", baseSteps)

// meter is the variables of one evaluation, and what it has spent.
type meter struct {
	cel.Activation
	reads        []string
	steps, bytes int64
	// text is the size of the variables, once sized is set.
	text  int64
	sized bool
	// left is the length of the first of two sets that are being compared.
	left int64
}

// meterName is no identifier, so an expression cannot read it.
const meterName = "#meter"

func (m *meter) ResolveName(name string) (any, bool) {
	if name == meterName {
		return m, true
	}
	return m.Activation.ResolveName(name)
}

// spend stops the evaluation, in cel-go's own way, once it is over a limit.
func (m *meter) spend(steps, bytes int64) {
	m.steps, m.bytes = m.steps+steps, m.bytes+bytes
	if m.steps <= baseSteps && m.bytes <= baseBytes {
		return
	}
	if !m.sized {
		m.sized = true
		for _, name := range m.reads {
			value, _ := m.Activation.ResolveName(name)
			m.text += textSize(types.DefaultTypeAdapter.NativeToValue(value))
		}
	}
	if m.steps > baseSteps+stepsPerByte*m.text || m.bytes > baseBytes+passesOfText*m.text {
		panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: ErrCostly.Error()})
	}
}

func textSize(value ref.Val) (size int64) {
	switch v := value.(type) {
	case types.String:
		return int64(len(v))
	case traits.Lister:
		for it := v.Iterator(); it.HasNext() == types.True; {
			size += textSize(it.Next())
		}
	case traits.Mapper:
		for it := v.Iterator(); it.HasNext() == types.True; {
			size += textSize(v.Get(it.Next()))
		}
	}
	return size
}

// charge bills a meter for the value of one node of an expression.
type charge func(*meter, ref.Val)

func chargeTurn(m *meter, _ ref.Val)     { m.spend(1, 0) }
func chargeText(m *meter, v ref.Val)     { m.spend(0, bytesIn(v)) }
func chargeKeptText(m *meter, v ref.Val) { m.spend(0, keptWeight*bytesIn(v)) }
func chargeWhole(m *meter, v ref.Val)    { m.spend(elementsIn(v), bytesIn(v)) }
func chargePairs(m *meter, v ref.Val)    { m.spend(elementsIn(v)*elementsIn(v), 0) }
func chargeLeftSet(m *meter, v ref.Val)  { m.left = elementsIn(v) }
func chargeRightSet(m *meter, v ref.Val) { m.spend(m.left*elementsIn(v), 0) }

// chargeSet is for a set that is copied, which takes far less for each element than a turn of a loop.
func chargeSet(m *meter, v ref.Val) {
	if set, ok := v.(*value.Set); ok {
		m.spend(int64(len(value.Elements(set)))/16, 0)
	}
}

func bytesIn(value ref.Val) int64 {
	text, _ := value.(types.String)
	return int64(len(text))
}

func elementsIn(value ref.Val) int64 {
	if list, ok := value.(traits.Lister); ok {
		return int64(list.Size().(types.Int))
	}
	return 0
}

// charges says, by the id of a node, what its value costs.
type charges map[int64][]charge

// chargesOf returns nothing for an expression that neither loops nor builds large values,
// unless it is known to be costly.
func chargesOf(checked *cel.Ast, costly bool) charges {
	all := charges{}
	for _, node := range nodes(checked) {
		switch node.Kind() {
		case ast.ComprehensionKind:
			costly = true
			all.add(node.AsComprehension().LoopStep(), chargeTurn)
		case ast.CallKind:
			costly = costly || slices.Contains([]string{"lists.range", "replace", "join"}, node.AsCall().FunctionName())
			all.addCall(node)
		}
	}
	if !costly {
		return nil
	}
	return all
}

func (c charges) addCall(node ast.Expr) {
	call := node.AsCall()
	operands := call.Args()
	if call.IsMemberFunction() {
		operands = append([]ast.Expr{call.Target()}, operands...)
	}
	switch name := call.FunctionName(); name {
	case "lists.range":
		c.add(node, chargeWhole)
	case operators.Add:
		c.add(node, chargeKeptText)
		c.add(node, chargeSet)
	case operators.Subtract:
		c.add(operands[0], chargeSet)
	case "replace", "join":
		c.add(operands[0], chargeWhole)
		c.add(node, chargeKeptText)
	case "distinct":
		c.add(operands[0], chargePairs)
	case "sets.contains", "sets.equivalent", "sets.intersects":
		c.add(operands[0], chargeLeftSet)
		c.add(operands[1], chargeRightSet)
	case operators.In:
		c.add(operands[1], chargeWhole)
	case "size", "slice":
		c.add(operands[0], chargeText)
	case "startsWith", "endsWith", "dyn", "type", "string", "cel.@mapInsert", inOrder, operators.NotStrictlyFalse:
	default:
		if _, isOperator := operators.FindReverse(name); !isOperator && len(operands) > 0 && !strings.Contains(name, callMark) {
			c.add(operands[0], chargeWhole)
		}
	}
}

// add leaves out what is written in the expression, which cel-go prepares once.
func (c charges) add(node ast.Expr, price charge) {
	if node.Kind() != ast.LiteralKind && node.Kind() != ast.ListKind {
		c[node.ID()] = append(c[node.ID()], price)
	}
}

func (c charges) decorate(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	prices := c[node.ID()]
	if prices == nil {
		return node, nil
	}
	if attribute, ok := node.(interpreter.InterpretableAttribute); ok {
		return &chargedAttribute{attribute, charged{node, prices}}, nil
	}
	return &charged{node, prices}, nil
}

// chargedAttribute stays an attribute, which cel-go needs of whatever it indexes or uses as an index.
type chargedAttribute struct {
	interpreter.InterpretableAttribute
	charged charged
}

func (c *chargedAttribute) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return c.charged.Exec(frame)
}

func (c *chargedAttribute) Eval(variables interpreter.Activation) ref.Val {
	return c.charged.Eval(variables)
}

type charged struct {
	interpreter.InterpretableV2
	prices []charge
}

func (c *charged) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	value := c.InterpretableV2.Exec(frame)
	found, _ := frame.ResolveName(meterName)
	if m, ok := found.(*meter); ok {
		for _, price := range c.prices {
			price(m, value)
		}
	}
	return value
}

func (c *charged) Eval(variables interpreter.Activation) ref.Val {
	return c.Exec(interpreter.AsFrame(variables))
}

// metered returns the variables with a meter, if the expression needs one.
func (e *Expr) metered(variables cel.Activation) cel.Activation {
	if e.prices == nil {
		return variables
	}
	return &meter{Activation: variables, reads: e.Reads}
}
