// Package policy is the compiled form of a policy file.
package policy

import (
	"slices"
	"time"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/sentence"
	"github.com/reentry/reentry/spec/source"
)

// Policy is a policy file. Nothing in it changes after Parse.
type Policy struct {
	File *source.File
	// Kinds are the event kinds that the file declares.
	Kinds []events.Kind
	// Unnamed are the kinds that do not reach the file, since it does not ask for them.
	Unnamed []events.Kind
	// NamesResults is set if the file names tool.result. Only then does it see the text that a host's log gives one.
	NamesResults bool
	// Shared is set if the threads of a task share the file's obligations.
	Shared bool
	// Builtin is set for a file that comes with reentry.
	Builtin bool
	Params  []string
	// Overrides holds the values that replaced the file's own, by parameter.
	Overrides map[string]string
	Facts     []*Fact
	Rules     []*Rule
	// ReadTests may be nil. It is a function so that a check need not read the tests of the built-in files.
	ReadTests func() []Test
	// Inputs gives the meaning of every variable in the policy's expressions.
	Inputs map[string]Input
}

// Tests returns those in the file.
func (p *Policy) Tests() []Test {
	if p.ReadTests == nil {
		return nil
	}
	return p.ReadTests()
}

// Input is what a variable stands for. One of Constant, Field and Fact is set.
type Input struct {
	Constant ref.Val
	// Field is the Get of a field of the event. Text, FromText and Optional are that field's too.
	Field    func(*events.Event) ref.Val
	Text     func(*events.Event) string
	FromText bool
	Optional []events.Kind

	Fact *Fact
	View View
	// ByKey is set if the variable is the fact under every key, as in x[KEY].
	ByKey bool
}

// View is a way to read a fact.
type View uint8

// The views, and how the fact x is spelt in each.
const (
	Current  View = iota // x
	Previous             // previous.x
	Quoted               // quoted.x, in messages
	Line                 // line.x, in messages
)

// Fact is a named expression, or a register if From is set.
type Fact struct {
	Name string
	// Label says, in a finding, what the event that set the register did.
	Label string
	Type  *cel.Type

	// Expr defines a plain fact.
	Expr *expr.Expr

	Key, From, Until, Value *expr.Expr
	Count                   bool
	// Shared is set if the threads of a task share the register.
	Shared bool
}

// Rule is one id, which is violated when any of its checks is.
type Rule struct {
	Policy      *Policy
	Position    source.Position
	ID          string
	Severity    string
	Description string
	// Remedy tells an agent what to do first, when a guard refuses its call.
	Remedy string
	Checks []*Check
}

// Remembers reports whether the rule's verdict on an event can depend on earlier ones.
func (r *Rule) Remembers() bool {
	return slices.ContainsFunc(r.Checks, func(c *Check) bool {
		return c.Form.Remembers() || r.Policy.readsRegister(c.A) || r.Policy.readsRegister(c.B)
	})
}

func (p *Policy) readsRegister(e *expr.Expr) bool {
	return e != nil && slices.ContainsFunc(e.Reads, func(name string) bool {
		fact := p.Inputs[name].Fact
		return fact != nil && (fact.From != nil || p.readsRegister(fact.Expr))
	})
}

// Check is one invariant of a rule.
type Check struct {
	sentence.Sentence
	// Within is the time that the sentence allows, in the form that has one.
	Within  time.Duration
	Message expr.Template
	// Label says, in a finding, what the offending event did.
	Label string
	Per   *expr.Expr
	// Sweep makes C the deadline of the obligations of all keys.
	Sweep bool
	// Trigger, if set, says which events give the check something to judge, in place of its sentence.
	Trigger *expr.Expr
	// With NamesEvidence, the facts in Evidence are shown in place of those that the check reads.
	NamesEvidence bool
	Evidence      []*Fact
	// Needs lists the kinds without which the check cannot be decided.
	Needs []events.Kind
}

// Test is a trace, and the ids of the rules that it must violate.
type Test struct {
	Position source.Position
	Name     string
	Trace    []events.Event
	Expect   []string
}

// Severities lists the severities, the gravest first.
var Severities = []string{"error", "warning", "note"}
