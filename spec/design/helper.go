package design

import (
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"

	"github.com/reentry/reentry/spec/expr"
)

var signature = regexp.MustCompile(`^\w+ *\(([^()]*)\)$`)

// helper declares a definition that has parameters.
func (p *parser) helper(d *declaration) {
	library := p.scope.Library
	helper := &expr.Helper{Compile: func([]*cel.Type) *expr.Expr { return nil }}
	match := signature.FindStringSubmatch(d.key.String())
	switch {
	case match == nil || !expr.IsName(d.name):
		d.key.Failf("%q cannot declare a helper", d.key.String()).WithHint(`write name(a, b), and within { } put it in quotes`)
		return
	case library.IsBuiltin(d.name):
		d.key.Failf("%s is a function of CEL", d.name).WithHint("choose another name")
		return
	}
	if helper.Params = p.parameters(d, match[1]); p.declareMentioned(d, d.value) {
		helper.Compile = func(params []*cel.Type) *expr.Expr {
			scope := p.scope.Inner()
			for i, name := range helper.Params {
				scope.Scope[name] = params[i]
			}
			return compile(scope, d.value, nil)
		}
	}
	library.Helpers[d.name] = helper
	helper.Body(nil) // A helper that nothing calls is checked too.
}

func (p *parser) parameters(d *declaration, list string) (names []string) {
	if strings.TrimSpace(list) == "" {
		return nil
	}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		pending := p.pending[name] != nil && !p.pending[name].isHelper
		switch {
		case !expr.IsName(name):
			d.key.Failf("%q cannot be the name of a parameter", name).WithHint("give the name alone; its type is that of the argument")
		case pending || p.scope.Scope[name] != nil || p.scope.Library.Records[name] != nil || slices.Contains(names, name):
			d.key.Failf("the name %q is already in use", name).WithHint("choose another name for the parameter")
		}
		names = append(names, name)
	}
	return names
}
