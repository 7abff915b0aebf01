package expr

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"

	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/value"
)

var baseEnv = sync.OnceValue(func() *cel.Env {
	return fixed(cel.NewEnv(
		ext.Lists(), ext.Strings(), ext.Sets(), ext.Math(), ext.TwoVarComprehensions(), ext.Bindings(), inOrderFunction,
		cel.CrossTypeNumericComparisons(true), cel.EagerlyValidateDeclarations(true),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
	))
})

// plainEnv is baseEnv without its macros, which only parsing needs, and which each expression's Extend would copy.
var plainEnv = sync.OnceValue(func() *cel.Env { return fixed(baseEnv().Extend(cel.ClearMacros())) })

var envWithSets = sync.OnceValue(func() *cel.Env { return fixed(plainEnv().Extend(setFunctions()...)) })

func fixed(env *cel.Env, err error) *cel.Env {
	if err != nil {
		panic(err) // The options never change.
	}
	return env
}

// Library is what expressions may use beside CEL and their variables. The zero
// Library, which is that of a policy, adds nothing.
type Library struct {
	Sets    bool
	Records map[string]*value.Shape
	Helpers map[string]*Helper
	// Shortcut, if set, is asked for a faster way to run each loop over a variable. It may return nil.
	Shortcut func(*Loop) Shortcut
}

func (l *Library) env() *cel.Env {
	if l.Sets {
		return envWithSets()
	}
	return plainEnv()
}

// IsBuiltin reports whether name(...) has a meaning without any helper.
func (l *Library) IsBuiltin(name string) bool { return name == "has" || l.env().HasFunction(name) }

func (l *Library) functionNames() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(l.Helpers)), maps.Keys(l.env().Functions()))
	return slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "@") })
}

// Compiler compiles expressions. A Scope is one, and so is an Env.
type Compiler interface {
	Compile(text source.Text, want *cel.Type) *Expr
}

// Env is a scope with a library.
type Env struct {
	Scope
	Library *Library
}

// Inner returns a copy to which variables can be added.
func (e Env) Inner() Env { return Env{maps.Clone(e.Scope), e.Library} }

// Compile is Scope.Compile with the library.
func (e Env) Compile(text source.Text, want *cel.Type) *Expr {
	if strings.TrimSpace(text.String()) == "" {
		if !text.Refused() {
			text.At(0).Failf("an expression is missing here")
		}
		return nil
	}
	compiled := e.check(text)
	if compiled == nil {
		return nil
	}
	if want != nil && !Assignable(want, compiled.Type) {
		text.At(0).Failf("this is %s, where %s is needed", compiled.Type, want).WithHint(e.Library.mismatchHint(want, compiled.Type))
		return nil
	}
	if e.Library.Shortcut != nil {
		compiled.findShortcuts(e.Library.Shortcut)
	}
	if err := compiled.prepare(); err != nil {
		text.At(0).Failf("%v", err)
		return nil
	}
	return compiled
}

// check returns an expression that has no program yet. The type of a helper's call follows
// from those of its arguments, which may be calls too, so it checks until no type changes.
func (e Env) check(text source.Text) *Expr {
	found := calls{}
	for round := 0; ; round++ {
		parsed := e.parse(text, found)
		if parsed == nil {
			return nil
		}
		options := append(e.mentioned(parsed), found.declarations()...)
		var records recordProvider
		if len(e.Library.Records) > 0 {
			records = newRecordProvider(e.Library.Records)
			options = append(options, cel.CustomTypeProvider(records))
		}
		env, err := e.Library.env().Extend(options...)
		if err != nil {
			text.At(0).Failf("%v", err)
			return nil
		}
		checked, issues := env.Check(parsed)
		if issues.Err() != nil {
			if issue := issues.Errors()[0]; !records.reportField(text, issue) {
				e.report(text, parsed, issue)
			}
			return nil
		}
		switch changed, ok := found.refine(text, checked); {
		case !ok:
			return nil
		case !changed || round == len(found):
			return &Expr{Text: text, Type: checked.OutputType(), Reads: e.reads(checked, found), AST: checked, env: env, calls: found}
		}
	}
}

// parse returns the tree to check, and adds its calls to found. It returns nil after a mistake.
func (e Env) parse(text source.Text, found calls) *cel.Ast {
	parsed, issues := baseEnv().Parse(text.String())
	if issues.Err() != nil {
		e.report(text, nil, issues.Errors()[0])
		return nil
	}
	e.redirectLookups(parsed)
	rewriteLoops(parsed)
	e.Library.convertSetFields(parsed)
	if !found.collect(e.Library.Helpers, text, parsed) {
		return nil
	}
	return parsed
}
