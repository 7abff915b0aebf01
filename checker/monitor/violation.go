package monitor

import (
	"fmt"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/policy"
)

const redacted = "[redacted]"

// Violation is a check that does not hold.
type Violation struct {
	Rule *policy.Rule
	// Check is the place of the check in its rule, and Key its `per` value.
	Check   int
	Key     string
	Thread  string
	Message string
	// Subject says what the violation is about, without a position or a time.
	Subject string
	// Evidence is in trace order, and ends with the offending event.
	Evidence []Evidence
}

// Subject is that of a violation by an event.
func Subject(e *events.Event) string { return fmt.Sprintf("%s %q %q", e.Kind, e.ID, e.Turn) }

func (m *Monitor) violation(c *check, key string, opener *opening) Violation {
	return Violation{
		Rule: m.program.Rules[c.rule], Check: c.number, Key: key, Thread: m.event.Thread,
		Message:  c.Message.Render(func(value *expr.Expr) string { return m.show(c.message[value]) }),
		Subject:  Subject(m.event),
		Evidence: append(m.earlierEvidence(c, opener), m.offender(c)),
	}
}

func (m *Monitor) show(f *formula) string {
	value, err := m.eval(f)
	switch kind := f.Type.Kind(); {
	case err != nil:
		m.fail(err)
		return "?"
	case m.Redact && f.showsText && kind != types.BoolKind && kind != types.IntKind:
		return redacted
	case f.showsText:
		return Excerpt(expr.Plain(value))
	}
	return expr.Plain(value)
}

// cite gives a message the excerpt or line of the event that set a register.
func (r *reading) cite(view policy.View) ref.Val {
	cause := r.current.cause
	if r.current.value == nil && r.previous.cause != nil {
		cause = r.previous.cause
	}
	switch {
	case view == policy.Line && cause == nil:
		return types.IntZero
	case view == policy.Line:
		return types.Int(cause.line)
	case cause == nil || cause.excerpt == "":
		return types.String("")
	}
	return types.String(`"` + cause.excerpt + `"`)
}
