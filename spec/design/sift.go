package design

import (
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/value"
)

// Sieve is a set or a map that a Store can give in part. A loop such as
// sent.exists(m, m.kind == ask) then reads only the entries that could matter to it,
// and a search need not run it again for a state that differs in the others.
type Sieve interface {
	// Sift returns the settled collection without the entries that are idle, or nil if it cannot.
	// Idle is given a collection of one entry, which need not be in this state. For one
	// question it always answers the same.
	Sift(question Question, idle func(alone ref.Val) bool) ref.Val
}

// Question is a loop, with the values of the choices and loop variables that it reads.
type Question struct {
	loops  *pipeline
	locals string
}

// pipeline is loops of which each goes through the list of the one before, and the first through a variable.
type pipeline struct {
	design *Design
	source string
	stages []stage
	// locals are the names that the loops read, and that the design does not declare.
	locals []string
	// neutral returns what the loops make of no entry.
	neutral func() ref.Val
}

type stage struct {
	*expr.Loop
	// defined is set for a loop that is part of a definition, and result for the whole of one.
	defined bool
	result  *expr.Expr
}

// frameName is no identifier, so an expression cannot read it.
const frameName = "#frame"

// shortcut returns a way to run a loop over less, or nil.
func (p *parser) shortcut(last *expr.Loop) expr.Shortcut {
	line := &pipeline{design: p.design}
	declared := func(name string) bool { _, ok := p.design.symbols[name]; return ok }
	for next := (stage{Loop: last}); ; {
		if slices.ContainsFunc(next.Around, declared) {
			return nil // A name has two meanings here.
		}
		line.stages = slices.Insert(line.stages, 0, next)
		line.locals = append(line.locals, slices.DeleteFunc(slices.Clone(next.Free), declared)...)
		source := p.design.symbols[next.Name]
		switch definition := source.definition; {
		case next.Over == nil && definition == nil && source.constant == nil:
			line.source, line.neutral = next.Name, sync.OnceValue(func() ref.Val {
				f := &frame{design: p.design}
				return line.through(value.NewList(nil), f, f)
			})
			return line.run
		case next.Paired:
			return nil
		case next.Over != nil:
			next = stage{Loop: next.Over, defined: next.defined}
		case definition != nil && definition.Loop != nil && definition.Loop.BuildsList:
			next = stage{Loop: definition.Loop, defined: true, result: definition}
		default:
			return nil
		}
	}
}

func (p *pipeline) run(variables cel.Activation) ref.Val {
	source, _ := variables.ResolveName(p.source)
	sieve, ok := source.(Sieve)
	if !ok || p.stages[0].Paired && value.IsSet(source.(ref.Val).Type()) {
		return nil
	}
	var locals []Binding
	var key []byte
	for _, name := range p.locals {
		local, _ := variables.ResolveName(name)
		given, ok := local.(ref.Val)
		if !ok {
			continue // It names a type.
		}
		settled, err := value.Settle(given, cel.DynType)
		if err != nil {
			return nil
		}
		locals, key = append(locals, Binding{name, settled}), value.AppendKey(key, settled)
	}
	collection := sieve.Sift(Question{p, string(key)}, func(alone ref.Val) bool { return p.idle(alone, locals) })
	if collection == nil {
		return nil
	}
	outermost, _ := variables.ResolveName(frameName)
	return p.through(collection, variables, outermost.(*frame))
}

// through runs the loops over a collection. Those of definitions see no loop variable of their user.
func (p *pipeline) through(collection ref.Val, variables cel.Activation, outermost *frame) ref.Val {
	for _, s := range p.stages {
		if s.defined {
			collection = s.Run(collection, outermost)
		} else {
			collection = s.Run(collection, variables)
		}
		if types.IsError(collection) {
			break
		}
		if s.result != nil {
			var err error
			if collection, err = settleResult(s.result, collection, cel.DynType); err != nil {
				return types.WrapErr(err)
			}
		}
	}
	return collection
}

// idle reports whether the loops make of one entry what they make of none, whatever else the state holds.
func (p *pipeline) idle(alone ref.Val, locals []Binding) bool {
	strayed := false
	f := &frame{design: p.design, args: locals, state: &blind{strayed: &strayed}, before: &blind{strayed: &strayed}}
	if source, ok := p.design.symbols[p.source]; ok && alone.Type() == types.MapType {
		own := &blind{&strayed, source.variable, alone.(*value.Map)}
		if source.previous {
			f.before = own
		} else {
			f.state = own
		}
	}
	result := p.through(alone, f, f)
	return !strayed && !types.IsError(result) && p.neutral().Equal(result) == types.True
}

// blind is a Store that knows at most one entry of one map, and notes any other use.
type blind struct {
	strayed  *bool
	variable int
	entry    *value.Map
}

func (b *blind) Get(variable int) ref.Val {
	if b.entry == nil || variable != b.variable {
		*b.strayed = true
		return types.NewErr("not known")
	}
	return &value.LazyMap{
		Lazy: value.Lazy{Of: types.MapType, Whole: func() ref.Val {
			*b.strayed = true
			return b.entry
		}},
		Lookup: func(key ref.Val) ref.Val {
			v, found := b.entry.Find(key)
			*b.strayed = *b.strayed || !found
			return v
		},
	}
}

func (*blind) Set(int, []ref.Val, ref.Val) error { panic("a loop assigns nothing") }
