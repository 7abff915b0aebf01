// Package design is the compiled form of a design file, and the meaning of its
// actions and conditions.
package design

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/sentence"
	"github.com/reentry/reentry/spec/source"
)

const (
	// Deadlock is the id of the rule that every design has.
	Deadlock = "deadlock"
	// CanFinish is the id of the rule that `done` can be reached: from the start, and in a fault matrix from every state.
	CanFinish = "can-finish"
	// Redacted stands for a value that is left out of a report.
	Redacted = "[redacted]"
	// Conforms is the id of the rule that a log is a behaviour of a design.
	Conforms = "conforms-to-design"
)

// Design is a state machine, merged with those that it extends. Nothing in it
// changes after Parse.
type Design struct {
	File      *source.File
	Name      string
	Params    []string
	Variables []*Variable
	Actions   []*Action
	// Init, if set, is the first of Actions. It is the only first step of a run, and is never
	// taken again. The states that it leads to are the initial ones.
	Init *Action
	// Constraint, if set, bounds a search: no step is taken from a state where it is false.
	Constraint *expr.Expr
	// Done says where it is no deadlock to stop. It may be nil.
	Done *expr.Expr
	// Finish adjusts CanFinish, which is not among Rules, since it judges a whole search and no state.
	Finish     Adjustment
	Invariants []*Invariant
	Goals      []*Goal
	// Policies hold every rule in force. The design's own rules are in one of
	// them with no checks, so that they are chosen and reported like any other.
	Policies []*policy.Policy
	Tests    []Test

	symbols map[string]symbol
	names   map[string]bool
	// set holds the values that replaced those of the parameters.
	set map[string]string
}

// Adjustment is what a selection of rules says of one by name. An empty Severity is the default.
type Adjustment struct {
	Skipped  bool
	Severity string
}

// symbol is what a name in an expression stands for: a constant, a definition,
// or else a variable.
type symbol struct {
	constant   ref.Val
	definition *expr.Expr
	variable   int
	previous   bool
}

// Variable is one part of the state.
type Variable struct {
	Name    string
	Type    *cel.Type
	Initial ref.Val
	// Replaced is set if some action assigns the variable as a whole. A list that
	// is not replaced keeps its length.
	Replaced bool
	// KeptLevels is the fewest subscripts with which an action assigns the variable. With
	// 2, a list of lists keeps its length, and so does each list in it. It is
	// value.MaxDepth if no action assigns the variable.
	KeptLevels int
	// Sliced is set if some action assigns a slice to the variable or to a part of it, as it would to a queue.
	Sliced bool
}

// Action is a guarded step.
type Action struct {
	Name  string
	Fault bool
	Fair  Fairness
	// Forgotten is the `fault` or `fair` that the action of a base design had, as YAML, if
	// this one replaces it and gives neither. That is allowed, and most often an oversight.
	Forgotten string
	Each      []Choice
	// Instances holds each way to bind the fixed choices.
	Instances [][]Binding

	when []*expr.Expr
	do   []assignment
	emit []emission
}

// Choice is one name of an `each`, with the values that it ranges over.
type Choice struct {
	Name string
	// Fixed is set if neither this choice nor an earlier one depends on the state.
	Fixed bool

	typ *cel.Type
	// The values are those of items, or else the elements or keys of from.
	items []*expr.Expr
	from  *expr.Expr
}

// Binding is the value chosen for a name of an `each`.
type Binding struct {
	Name  string
	Value ref.Val
}

type assignment struct {
	at       source.Position
	variable int
	path     []subscript
	// typ is the type of the place that path leads to.
	typ   *cel.Type
	value *expr.Expr
}

// subscript is [index], or else .field.
type subscript struct {
	index *expr.Expr
	// key is the type that index must have.
	key   *cel.Type
	field string
}

type emission struct {
	at     source.Position
	kind   events.Kind
	each   []Choice
	when   []*expr.Expr
	fields []eventField
	// given names the fields, and item is the value of that field if it is a constant.
	given []string
	item  events.ItemKind
}

type eventField struct {
	value *expr.Expr
	typ   *cel.Type
	set   func(*events.Event, ref.Val)
}

// Invariant is a rule over the state. A rule with `each` has one for each choice.
type Invariant struct {
	Rule string
	sentence.Sentence
	Args    []Binding
	Message expr.Template
}

// Goal is a `sometimes` condition. Its name is the id of its rule.
type Goal struct {
	Rule      string
	Condition *expr.Expr
}

// Test says what a search of the design must find.
type Test struct {
	Position source.Position
	Name     string
	Set      map[string]string
	// MaxFaults and States are nil unless the test gives them.
	MaxFaults, States *int
	Expect            []string
	Steps             []ExpectedSteps
}

// ExpectedSteps is the counterexample to a rule, or with no Rule the shortest of all.
type ExpectedSteps struct {
	Rule  string
	Steps []string
}

// Rules returns the rules in force.
func (d *Design) Rules() []*policy.Rule {
	var rules []*policy.Rule
	for _, p := range d.Policies {
		rules = append(rules, p.Rules...)
	}
	return rules
}

// MustFinish reports whether the design has a `done`, and CanFinish is not skipped.
func (d *Design) MustFinish() bool { return d.Done != nil && !d.Finish.Skipped }

// IsGoal reports whether a rule is a `sometimes` condition.
func (d *Design) IsGoal(id string) bool {
	return slices.ContainsFunc(d.Goals, func(goal *Goal) bool { return goal.Rule == id })
}
