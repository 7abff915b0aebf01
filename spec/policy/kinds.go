package policy

import (
	"slices"

	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
)

const declareKind = "docs/events.md lists the kinds; declare one of your own under kinds:"

var itemKinds = []events.Kind{events.ItemRecorded, events.ItemUndone, events.ItemRedone, events.ItemEntered, events.ItemLeft, events.ItemStayed}

// kindsOnRequest reach only the files that name them. A rule with no test of the
// kind, a negation or a counter would otherwise change its meaning with each new kind.
var kindsOnRequest = events.Kinds()[slices.Index(events.Kinds(), events.LogAppended)+1:]

// kindsByField lists the fields that only such kinds have. To read one is to name them.
var kindsByField = map[string][]events.Kind{
	"event.item": itemKinds, "event.call": itemKinds, "event.made_up": itemKinds,
	"event.input_tokens": {events.UsageReported}, "event.output_tokens": {events.UsageReported},
}

// KindsNamed returns the standard kinds that an expression of the policy names: as a
// string, through a parameter, or by a field that only they have.
func (p *Policy) KindsNamed(e *expr.Expr) []events.Kind {
	var kinds []events.Kind
	values := e.Literals()
	for _, name := range e.Reads {
		kinds, values = append(kinds, kindsByField[name]...), append(values, p.Inputs[name].Constant)
	}
	for _, kind := range events.Kinds() {
		if slices.ContainsFunc(values, func(value ref.Val) bool { return expr.HasString(value, string(kind)) }) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// request lets events of these kinds reach the file.
func (p *parser) request(kinds ...events.Kind) {
	p.policy.NamesResults = p.policy.NamesResults || slices.Contains(kinds, events.ToolResult)
	p.policy.Unnamed = slices.DeleteFunc(p.policy.Unnamed, func(kind events.Kind) bool { return slices.Contains(kinds, kind) })
}

func (p *parser) checkKinds(e *expr.Expr) *expr.Expr {
	if e != nil {
		e.CheckCompared("event.kind", "event kind", p.kinds, declareKind)
		p.request(p.policy.KindsNamed(e)...)
	}
	return e
}

func (p *parser) kind(node source.Node) events.Kind {
	name := node.String()
	if node.Present() && !slices.Contains(p.kinds, name) {
		err := node.Unknown("event kind", name, p.kinds)
		if err.Hint == "" {
			err.WithHint(declareKind)
		}
	}
	return events.Kind(name)
}

func kindNames(kinds []events.Kind) []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return names
}
