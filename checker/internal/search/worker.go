package search

import (
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/sentence"
)

// instance is an action with its fixed choices made.
type instance struct {
	action *design.Action
	given  []design.Binding
}

// observation is what the policies make of some events, given their memory.
type observation struct {
	memory              uint32
	violated, triggered []int
	met                 []machine.Obligation
}

// transition is a move from the state in hand.
type transition struct {
	*outcome
	// seen is nil if the move emits nothing.
	seen *observation
}

// worker finds the successors of states. CEL runs only where its memos miss.
type worker struct {
	*plan
	machine *machine.Machine

	outcomes     memo[[]outcome]
	truths       memo[design.Truth]
	observations map[[2]uint32]*observation
	recent       recent
	reader       reader

	// transitions and targets are the latest successors, side by side.
	transitions []transition
	targets     []uint64
}

func newWorker(p *plan, m *machine.Machine) *worker {
	w := &worker{plan: p, machine: m.Fork(), reader: reader{space: p.space}}
	w.forget()
	w.relay()
	return w
}

func (w *worker) forget() {
	w.outcomes = newMemo[[]outcome](len(w.instances))
	w.truths = newMemo[design.Truth](len(w.machine.Invariants) + len(w.machine.Goals) + 2)
	w.observations = map[[2]uint32]*observation{}
	w.reader.siftings = siftings{}
}

// view starts a computation in a state.
func (w *worker) view(state []uint64) *view {
	w.reader.begin(state)
	return &view{reader: &w.reader}
}

// relay brings the worker into a new layout.
func (w *worker) relay() {
	w.recent = make(recent, recentStates*w.words)
	for _, outcomes := range w.outcomes.results {
		for i := range outcomes {
			outcomes[i].catchUp()
			outcomes[i].lay(w.layout)
		}
	}
}

// successors fills in transitions and targets, in the order of machine.Enabled,
// and notes in t what the rules make of each.
func (w *worker) successors(state []uint64, index int, t *tally) *failure {
	if w.outcomes.size()+w.truths.size()+len(w.observations)+len(w.reader.siftings) > w.memoLimit {
		w.forget()
	}
	transitions, targets, fields := w.transitions[:0], w.targets[:0], w.fields
	mayFault := w.machine.MayFault(int(fields[w.faultSlot].get(state)))
	first, end := w.inits, len(w.instances)
	if w.unchosen(state) {
		first, end = 0, w.inits
	}
	for i := first; i < end; i++ {
		if !mayFault && w.instances[i].action.Fault {
			continue
		}
		outcomes := w.outcomes.find(i, state, fields)
		if outcomes == nil {
			var failed *failure
			if outcomes, failed = w.run(i, state); failed != nil {
				return failed
			}
		}
		t.taken[i] += len(*outcomes)
		for j := range *outcomes {
			o := &(*outcomes)[j]
			transitions = append(transitions, transition{outcome: o})
			for word, p := range o.patch {
				targets = append(targets, state[word]&p.keep|p.bits)
			}
		}
	}
	w.transitions, w.targets = transitions, targets
	for i := range transitions {
		if o := transitions[i].outcome; o.events != 0 || len(w.remembering) > 0 || o.action.Fault {
			if err := w.remember(&transitions[i], w.target(i), spot{index, i}, t); err != nil {
				return &failure{err: err, outcome: o}
			}
		}
	}
	return nil
}

func (w *worker) target(i int) []uint64 { return w.targets[i*w.words : (i+1)*w.words] }

// remember updates the part of a target that is not variables.
func (w *worker) remember(move *transition, target []uint64, at spot, t *tally) (err error) {
	if faults := w.fields[w.faultSlot]; move.action.Fault {
		faults.set(target, faults.get(target)+1) // The field has no bits if faults are unbounded.
	}
	if memory := w.fields[w.memorySlot]; move.events != 0 {
		if move.seen, err = w.observe(memory.get(target), move.events); err != nil {
			return err
		}
		memory.set(target, move.seen.memory)
		for _, rule := range move.seen.triggered {
			t.triggered[rule]++
		}
		for _, rule := range move.seen.violated {
			t.note(rule, at)
		}
	}
	for _, invariant := range w.remembering {
		if err := w.judge(invariant, target, at, t); err != nil {
			return err
		}
	}
	return nil
}

// judge steps an invariant in a state.
func (w *worker) judge(index int, state []uint64, at spot, t *tally) error {
	invariant := w.machine.Invariants[index]
	truth := w.truths.find(index, state, w.fields)
	if truth == nil {
		found, err := w.machine.Design.Truth(invariant, w.view(state))
		if err != nil {
			return err
		}
		truth = w.truths.keep(index, &w.reader, found)
	}
	rule, obligation := w.invariantRules[index], w.fields[w.firstObligation+index]
	if machine.Triggers(invariant.Form, *truth) {
		t.triggered[rule]++
	}
	past := sentence.Obligation(obligation.get(state))
	next, violated := invariant.Form.Step(past, truth.A, truth.B, truth.C)
	if next != past {
		obligation.set(state, uint32(next))
	}
	if violated {
		t.note(rule, at)
	}
	return nil
}

func (w *worker) reached(goal int, state []uint64) (bool, error) {
	return w.holds(len(w.machine.Invariants)+goal, w.machine.Goals[goal].Condition, state)
}

func (w *worker) done(state []uint64) (bool, error) {
	if w.unchosen(state) {
		return false, nil
	}
	return w.holds(len(w.truths.roots)-1, w.machine.Design.Done, state)
}

func (w *worker) within(state []uint64) (bool, error) {
	if w.machine.Design.Constraint == nil {
		return true, nil
	}
	return w.holds(len(w.truths.roots)-2, w.machine.Design.Constraint, state)
}

func (w *worker) holds(computation int, condition *expr.Expr, state []uint64) (bool, error) {
	if truth := w.truths.find(computation, state, w.fields); truth != nil {
		return truth.A, nil
	}
	holds, err := w.machine.Design.Holds(condition, nil, w.view(state))
	if err == nil {
		w.truths.keep(computation, &w.reader, design.Truth{A: holds})
	}
	return holds, err
}

// run evaluates an instance in a state, and keeps the result.
func (w *worker) run(index int, state []uint64) (*[]outcome, *failure) {
	action, before := w.instances[index].action, w.view(state)
	chosen, err := w.machine.Design.Enabled(action, w.instances[index].given, before)
	if err != nil {
		return nil, &failure{err: err}
	}
	outcomes := make([]outcome, len(chosen))
	for i, args := range chosen {
		o, after := &outcomes[i], &view{reader: &w.reader}
		o.action, o.args = action, args
		emitted, err := w.machine.Design.Run(action, args, before, after)
		if err == nil {
			o.events, err = w.eventsID(emitted)
		}
		if err != nil {
			return nil, &failure{err: err, outcome: o}
		}
		after.store(o)
		if index < w.inits {
			o.writes = append(o.writes, write{w.unchosenSlot, 0})
		}
		o.lay(w.layout)
	}
	return w.outcomes.keep(index, &w.reader, outcomes), nil
}

func (w *worker) observe(memory, emitted uint32) (*observation, error) {
	key := [2]uint32{memory, emitted}
	if known := w.observations[key]; known != nil {
		return known, nil
	}
	clear(w.machine.Triggered())
	seen, err := w.machine.Observe(w.memories.value(memory), w.emitted.value(emitted))
	if err != nil {
		return nil, err
	}
	o := &observation{memory: w.memories.id(w.machine.MemoryKey(seen.Memory), seen.Memory), met: seen.Met}
	for _, violation := range seen.Violations {
		o.violated = append(o.violated, w.machine.Rule(violation.Rule.ID))
	}
	for rule, times := range w.machine.Triggered() {
		if times > 0 {
			o.triggered = append(o.triggered, rule)
		}
	}
	w.observations[key] = o
	return o, nil
}
