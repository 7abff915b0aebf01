package monitor

import (
	"cmp"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/policy"
)

// frame is the event in progress. Facts are read when first needed, and once.
type frame struct {
	program *Program
	state   *State
	thread  *thread
	// task is the memory that the thread shares.
	task   *memory
	plan   *plan
	event  *events.Event
	number int
	// err is the first failure at this event; failures counts them all.
	err      error
	failures int

	// epoch tells the readings of this event from older ones.
	epoch    int
	readings []reading
	running  *formula
	marked   *mark
	// lookups lists the cells that this event read by their key, which are evidence.
	lookups []lookup
	// fetched is the event with its text, if that was still in the log.
	fetched events.Event
}

// reading is a fact at the event in progress.
type reading struct {
	epoch             int
	key               string
	previous, current cell
	changed           bool
	err               error
}

func (f *frame) begin(state *State, t *thread, p *plan, event *events.Event, number int) {
	f.state, f.thread, f.task, f.plan, f.event, f.number = state, t, state.shared(t, event), p, event, number
	f.err, f.marked, f.lookups = nil, nil, f.lookups[:0]
	f.epoch++
}

func (f *frame) memory(shared bool) *memory {
	if shared {
		return f.task
	}
	return &f.thread.own
}

func (f *frame) cell(fact *fact, key string) (cell, error) {
	return f.memory(fact.Shared).registers.find(fact.index).get(key, f.state.archive)
}

// fetch reads the event's text from the log, and leaves the caller's event as it is.
func (f *frame) fetch() {
	if f.event.Unread != nil {
		f.fetched = *f.event
		f.fetched.Measure()
		f.event = &f.fetched
	}
}

// field returns a field of the event.
func (f *frame) field(in *input) ref.Val {
	if in.blindToResults && f.event.Kind == events.ToolResult && f.thread.hosted {
		return in.Field(&events.Event{})
	}
	if in.FromText {
		f.fetch()
	}
	value := in.Field(f.event)
	if f.thread.doubts != nil {
		f.watch(in, value)
	}
	return value
}

// isBareText reports whether an input is a string that can be taken straight from the event, with nothing to fetch or watch.
func (f *frame) isBareText(in *input) bool {
	return in.Text != nil && !in.FromText && f.thread.doubts == nil
}

func (f *frame) read(fact *fact) *reading {
	r := &f.readings[fact.index]
	if r.epoch == f.epoch {
		return r
	}
	*r = reading{epoch: f.epoch}
	if fact.plain != nil {
		r.current.value = f.plan.constants[fact.index]
		if r.current.value == nil {
			r.current.value = f.shortcut(fact.plain, f.plan.shortcuts[fact.index])
		}
		if r.current.value == nil {
			r.current.value, r.err = f.recall(fact.plain, &f.plan.memos[fact.index])
		}
		return r
	}
	if fact.key != nil {
		if r.key, r.err = f.plain(fact.key); r.err != nil {
			return r
		}
	}
	r.previous, r.err = f.cell(fact, r.key)
	r.current = r.previous
	return r
}

func (m *Monitor) update(u *update) {
	from := m.holds(&u.from)
	if !from && (m.nothingToClear(u) || !m.holds(&u.until)) {
		return
	}
	if u.fact.isFlag() && m.flagIs(u.fact, from) {
		return
	}
	r := m.read(u.fact)
	value, err := u.fact.zero, r.err
	switch {
	case !from || err != nil:
	case u.fact.stored != nil:
		value, err = m.recall(u.fact.stored, u.stored)
	case u.fact.Count:
		value = u.fact.valueIn(r.previous).(types.Int) + 1
	default:
		value = types.True
	}
	if err != nil {
		m.fail(err)
		return
	}
	unchanged := value.Equal(u.fact.valueIn(r.previous)) == types.True
	// An `until` that finds nothing to clear still explains why the fact is false.
	if unchanged && (from || r.previous.cause != nil || !u.fact.cited) {
		return
	}
	if !from && !u.fact.cited && !u.fact.Shared && m.state.forget(&m.thread.own, u.fact.index, r.key) {
		r.current, r.changed = cell{}, true
		m.explainRegister(u.fact, r)
		return
	}
	r.current, r.changed = cell{cause: m.mark()}, !unchanged
	if value.Equal(u.fact.zero) != types.True {
		r.current.value = value
	}
	m.fail(m.state.write(m.memory(u.fact.Shared), u.fact.index, r.key, r.current))
	m.explainRegister(u.fact, r)
}

func (f *fact) valueIn(c cell) ref.Val {
	if c.value == nil {
		return f.zero
	}
	return c.value
}

// stirred reports whether the event has a say in the formula's value.
func (f *frame) stirred(formula *formula) bool {
	return formula.readsEvent() || slices.ContainsFunc(formula.inputs, func(in input) bool { return in.fact != nil && f.read(in.fact).changed })
}

// readsEvent reports whether the formula can change its value at an event that changes no register.
func (f *formula) readsEvent() bool {
	return slices.ContainsFunc(f.inputs, func(in input) bool {
		return in.Field != nil || in.fact != nil && (in.fact.plain != nil || in.fact.key != nil)
	})
}

func (f *frame) holds(c *condition) bool {
	if c.formula == nil {
		return c.truth
	}
	return f.evaluate(c)
}

func (f *frame) evaluate(c *condition) bool {
	if truth, ok := f.shortcut(c.formula, c.shortcuts).(types.Bool); ok {
		return bool(truth)
	}
	value, err := f.recall(c.formula, c.memo)
	if err != nil {
		f.fail(err)
		return false
	}
	truth, err := c.formula.Truth(value)
	f.fail(err)
	return truth
}

// recall evaluates a formula, unless it is only a variable or its memo, which may be nil, has the result.
func (f *frame) recall(formula *formula, known *memo) (value ref.Val, err error) {
	outer := f.running
	f.running = formula
	hasRoom := false
	if formula.IsVariable() {
		value = f.resolve(&formula.inputs[0])
	} else if known != nil {
		value, hasRoom = known.find(f)
	}
	switch {
	case value != nil && !types.IsError(value):
	case hasRoom:
		noted := trail{frame: f}
		if value, err = formula.Eval(&noted); err == nil {
			known.keep(noted.reads, value)
		}
	default:
		value, err = formula.Eval(f)
	}
	f.running = outer
	return value, err
}

func (f *frame) keyOf(formula *formula) string {
	key, err := f.plain(formula)
	f.fail(err)
	return key
}

func (f *frame) plain(formula *formula) (string, error) {
	if formula.IsVariable() && f.isBareText(&formula.inputs[0]) {
		return formula.inputs[0].Text(f.event), nil
	}
	value, err := f.eval(formula)
	if err != nil {
		return "", err
	}
	return expr.Plain(value), nil
}

func (f *frame) fail(err error) {
	if err != nil {
		f.err = cmp.Or(f.err, err)
		f.failures++
	}
}

func (f *frame) eval(formula *formula) (ref.Val, error) { return f.recall(formula, nil) }

// ResolveName gives cel-go a variable of the running formula.
func (f *frame) ResolveName(name string) (any, bool) {
	if in := f.running.input(name); in != nil {
		return f.resolve(in), true
	}
	return nil, false
}

// input returns the variable that has a name, or nil.
func (f *formula) input(name string) *input {
	if index := slices.Index(f.Reads, name); index >= 0 {
		return &f.inputs[index]
	}
	return nil
}

func (f *frame) resolve(in *input) ref.Val {
	switch {
	case in.Field != nil:
		return f.field(in)
	case in.ByKey:
		return otherKeys{f, in}
	case in.Constant != nil:
		return in.Constant
	}
	r := f.read(in.fact)
	switch {
	case r.err != nil:
		return types.WrapErr(r.err)
	case in.View == policy.Current:
		return in.fact.valueIn(r.current)
	case in.View == policy.Previous:
		return in.fact.valueIn(r.previous)
	}
	return r.cite(in.View)
}

// Parent completes cel-go's Activation.
func (*frame) Parent() interpreter.Activation { return nil }
