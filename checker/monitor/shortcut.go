package monitor

import (
	"slices"

	"github.com/google/cel-go/common/types/ref"

	"github.com/reentry/reentry/spec/policy"
)

// shortcut is the value that a formula has, on one kind of event, for as long as a register
// has never been written. Most registers are about something rare, such as an undo, so in
// most threads the formulas that ask them need not run.
type shortcut struct {
	register *fact
	value    ref.Val
}

// mostShortcuts bounds the work of planning a formula that reads very many registers.
const mostShortcuts = 8

// shortcutsOf has cel-go evaluate a formula with each of its registers empty in turn.
func (p *planner) shortcutsOf(f *formula) []shortcut {
	if f.looksUp {
		return nil
	}
	var registers []*fact
	for _, in := range f.inputs {
		if in.fact == nil {
			continue
		}
		if in.fact.plain == nil {
			registers = append(registers, in.fact)
		}
		for _, s := range p.plan.shortcuts[in.fact.index] {
			registers = append(registers, s.register)
		}
	}
	var found []shortcut
	for at, register := range registers[:min(len(registers), mostShortcuts)] {
		if slices.Contains(registers[:at], register) {
			continue
		}
		value := p.fold(f, func(in input) ref.Val { return p.valueIfEmpty(register, in) })
		if value != nil {
			found = append(found, shortcut{register, value})
		}
	}
	return found
}

// valueIfEmpty returns the value of a fact while a register is empty, or nil if that does not decide it.
func (p *planner) valueIfEmpty(register *fact, in input) ref.Val {
	if in.fact == register && (in.View == policy.Current || in.View == policy.Previous) && register.hasSafeKey() {
		return register.zero
	}
	for _, s := range p.plan.shortcuts[in.fact.index] {
		if s.register == register {
			return s.value
		}
	}
	return p.plan.constants[in.fact.index]
}

// hasSafeKey reports whether reading a register cannot fail, so that leaving it unread hides no error.
func (f *fact) hasSafeKey() bool {
	return f.key == nil || f.key.IsVariable() && f.key.inputs[0].Field != nil
}

// shortcut returns the value of a formula if an unwritten register decides it, and otherwise nil.
// A formula whose fields are being watched must run.
func (f *frame) shortcut(formula *formula, shortcuts []shortcut) ref.Val {
	for _, s := range shortcuts {
		if f.unwritten(s.register) && (f.thread.doubts == nil || formula.watchers == nil) {
			return s.value
		}
	}
	return nil
}

func (f *frame) unwritten(register *fact) bool {
	return !f.memory(register.Shared).registers.has(register.index)
}

// nothingToClear reports whether a register's `until` can change nothing, whether or not it holds.
// Those of a user's own file run all the same, to show their errors and the fields that they read.
func (f *frame) nothingToClear(u *update) bool {
	return u.fact.builtin && !u.fact.cited && f.unwritten(u.fact) && u.fact.from.watchers == nil
}

// isFlag reports whether a register has no key, and holds only true or false.
func (f *fact) isFlag() bool { return f.key == nil && f.stored == nil && !f.Count }

// flagIs reports whether a flag has been given this value before, so that giving it again changes nothing.
func (f *frame) flagIs(flag *fact, value bool) bool {
	r := f.memory(flag.Shared).registers.find(flag.index)
	return r != nil && r.first.cause != nil && (r.first.value != nil) == value
}
