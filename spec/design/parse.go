package design

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/suggest"
	"github.com/reentry/reentry/spec/value"
)

// The keys of each mapping in a design file.
var (
	FileKeys = []string{
		"version", "design", "description", "extends", "drop", "use", "kinds", "params", "names",
		"records", "state", "define", "init", "actions", "constraint", "done", "rules", "sometimes", "tests",
	}
	VariableKeys = []string{"type", "init"}
	InitKeys     = []string{"each", "when", "do", "emit"}
	ActionKeys   = []string{"name", "description", "fault", "fair", "each", "when", "do", "emit", "also_when", "also_do", "also_emit"}
	EventKeys    = append([]string{"kind", "each", "when", "attrs"}, slices.Sorted(maps.Keys(setters))...)
	RuleKeys     = []string{"id", "severity", "description", "each", "invariant", "message"}
	TestKeys     = []string{"name", "set", "max_faults", "expect", "states", "steps"}
)

type parser struct {
	merged
	design *Design
	scope  expr.Env
	kinds  []string
	// pending holds the variables and definitions that are not compiled yet.
	pending map[string]*declaration
	// errs are the mistakes that have no place in a layer.
	errs []error
}

func newScope() expr.Env {
	return expr.Env{Scope: expr.Scope{}, Library: &expr.Library{Sets: true, Records: map[string]*value.Shape{}, Helpers: map[string]*expr.Helper{}}}
}

// Parse compiles a design. Files that it names are found beside name. Each entry
// of set replaces the value of a parameter.
func Parse(name string, data []byte, set map[string]string) (*Design, error) {
	layers, err := readLayers(name, data)
	if err != nil {
		return nil, err
	}
	top := layers[len(layers)-1]
	stem, _, _ := strings.Cut(filepath.Base(name), ".")
	p := parser{scope: newScope(), pending: map[string]*declaration{}, design: &Design{
		File: top.file, Name: cmp.Or(top.Get("design").String(), stem),
		symbols: map[string]symbol{}, names: map[string]bool{}, set: maps.Clone(set),
	}}
	p.scope.Library.Shortcut = p.shortcut
	for _, l := range layers {
		p.add(l)
	}
	p.declareConstants(set)
	p.declareRecords()
	p.declareState()
	p.compileRules()
	p.declareKinds()
	for _, action := range p.actions {
		p.design.Actions = append(p.design.Actions, p.action(action))
	}
	p.compileInit()
	if p.constraint.Present() {
		p.design.Constraint = compile(p.scope, p.constraint, cel.BoolType)
	}
	if len(p.actions) == 0 && top.file.Err() == nil {
		top.Get("actions").Failf("a design needs at least one action").WithHint("docs/designs.md describes the language")
	}
	for _, test := range top.Get("tests").Items() {
		p.test(test)
	}
	for _, l := range layers {
		p.errs = append(p.errs, l.file.Err())
	}
	if err := errors.Join(p.errs...); err != nil {
		return nil, err
	}
	return p.design, nil
}

func (p *parser) declareConstants(set map[string]string) {
	p.design.Params = p.params.names()
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if !slices.Contains(p.design.Params, name) {
			p.errs = append(p.errs, suggest.Unknown("parameter", name, p.design.Params))
		}
	}
	for _, param := range p.params {
		p.scope.NewName(param.key)
		chosen, typ := expr.Literal(param.value)
		if text, ok := set[param.name]; ok {
			if given, err := expr.Override(param.name, text, typ); err != nil {
				p.errs = append(p.errs, err)
			} else {
				chosen = given
			}
		}
		settled, err := value.Settle(chosen, typ)
		if err != nil && param.value.Present() {
			param.value.Failf("%v", err)
		}
		p.declareConstant(param.name, typ, settled)
	}
	for _, name := range p.names {
		if _, ok := p.scope.NewName(name.key); ok {
			p.design.names[name.name] = true
			p.declareConstant(name.name, cel.StringType, types.String(name.name))
		}
	}
}

func (p *parser) declareKinds() {
	kinds := events.Kinds()
	for _, used := range p.design.Policies {
		kinds = append(kinds, used.Kinds...)
	}
	for _, kind := range kinds {
		p.kinds = append(p.kinds, string(kind))
	}
}
