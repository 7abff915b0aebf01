package verify

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/reentry/reentry/checker/internal/search"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
)

// Replay takes the steps of a counterexample in a design, which may have changed since.
func Replay(ctx context.Context, design *spec.Design, counterexample verdict.Finding, options Options) (*verdict.Report, error) {
	t, err := newTrial(design, machine.Faults{Max: options.MaxFaults}, options)
	if err != nil {
		return nil, err
	}
	steps, loop := counterexample.Steps, counterexample.Loop
	if loop != nil && (*loop < 0 || *loop >= len(steps)) {
		return nil, errors.New("the loop of the counterexample starts at none of its steps")
	}
	rule := t.machine.Rule(counterexample.Rule)
	if rule < 0 {
		t.report.Doubt("the steps violated %s, which is not in force here", counterexample.Rule)
	}
	run, closed := t.start(), 0
	if run != nil {
		t.addViolations(run)
		run = t.follow(run, steps)
	}
	whole := len(run) > len(steps)
	if whole && loop != nil {
		run, closed = t.repeat(run, steps[*loop:])
		whole = closed > 0
	}
	for i, times := range t.machine.Triggered() {
		t.report.Rules[i].Triggered = times
	}
	unfair := ""
	if len(t.report.Errors) == 0 && len(t.machine.LivenessRules()) > 0 {
		unfair = t.judgeForever(run, closed, counterexample.Rule)
	}
	if len(t.report.Errors) == 0 {
		t.judgeEnd(ctx, run, counterexample.Rule)
	}
	switch taken := max(len(run)-1, 0); {
	case rule >= 0 && t.report.Rules[rule].Findings > 0:
		t.report.Search.Replay = &verdict.Replayed{Outcome: verdict.StillFails}
		t.report.Remark("Replay: it still violates %s.", counterexample.Rule)
	case len(t.report.Doubts) > 0:
	case whole && unfair != "":
		t.report.Search.Replay = &verdict.Replayed{Outcome: verdict.NoLongerFails}
		t.report.Remark("Replay: %s. This is one run; verify tries them all.", unfair)
	case whole:
		t.report.Search.Replay = &verdict.Replayed{Outcome: verdict.NoLongerFails}
		t.report.Remark("Replay: every step is taken, and %s now holds. This is one run; verify tries them all.", counterexample.Rule)
	case taken >= len(steps):
		rounds, step := (taken-*loop)/(len(steps)-*loop), *loop+(taken-*loop)%(len(steps)-*loop)
		t.report.Search.Replay = &verdict.Replayed{Outcome: verdict.NotEnabled, Step: step + 1}
		t.report.Remark("Replay: step %d, %s, is no longer enabled in round %d of the loop. This is one run; verify tries them all.", step+1, steps[step].Action, rounds+1)
	default:
		t.report.Search.Replay = &verdict.Replayed{Outcome: verdict.NotEnabled, Step: taken + 1}
		t.report.Remark("Replay: step %d, %s, is no longer enabled. This is one run; verify tries them all.", taken+1, steps[taken].Action)
	}
	return t.report.Conclude(), nil
}

// addViolations reports what the last step of a run violates.
func (t *trial) addViolations(run []machine.Step) {
	for _, violation := range run[len(run)-1].Violations {
		t.add(machine.Counterexample{Violation: violation, Run: run})
	}
}

// follow extends a run by steps for as long as they are enabled, and reports what they violate.
func (t *trial) follow(run []machine.Step, steps []verdict.Step) []machine.Step {
	for _, step := range steps {
		move, ok := t.moveFor(step, run)
		if !ok {
			break
		}
		var err error
		if run, err = t.machine.Extend(run, move); err != nil {
			t.fail(err)
			break
		}
		t.addViolations(run)
	}
	return run
}

func (t *trial) moveFor(step verdict.Step, run []machine.Step) (machine.Move, bool) {
	actions, state := t.machine.Design.Actions, run[len(run)-1].State
	switch i := slices.IndexFunc(actions, func(a *design.Action) bool { return a.Name == step.Action }); {
	case i < 0:
		t.report.Doubt("step %d cannot be tried: the design has no action %s", len(run), step.Action)
		return machine.Move{}, false
	case !t.offers(actions[i], step.Args):
		t.report.Doubt("step %d cannot be tried: the action %s does not have the saved choices", len(run), step.Action)
		return machine.Move{}, false
	case actions[i].Fault && !t.machine.MayFault(state.Faults):
		t.report.Doubt("step %d cannot be tried: %s is a fault past --max-faults", len(run), step.Action)
		return machine.Move{}, false
	}
	moves, err := t.machine.Enabled(state)
	if err != nil {
		t.fail(&machine.Error{Moves: machine.Moves(run), Err: err})
	}
	for _, move := range moves {
		moves = append(moves, move.Unquoted())
	}
	for _, move := range moves {
		if move.Action.Name == step.Action && maps.Equal(move.NamedArgs(), step.Args) {
			return t.machine.NewMove(move.Action, move.Bindings), true
		}
	}
	return machine.Move{}, false
}

// offers reports whether an action could have these choices in some state.
func (t *trial) offers(action *design.Action, args map[string]string) bool {
	missing := func(choice design.Choice) bool {
		_, given := args[choice.Name]
		return !given
	}
	if len(action.Each) != len(args) || slices.ContainsFunc(action.Each, missing) {
		return false
	}
	d := t.machine.Design
	return slices.ContainsFunc(action.Instances, func(fixed []design.Binding) bool {
		return !slices.ContainsFunc(fixed, func(b design.Binding) bool {
			return d.Plain(b.Value) != args[b.Name] && d.Show(b.Value) != args[b.Name]
		})
	})
}

// judgeEnd reports a deadlock at the end of a run, and the obligations that can no longer be met there.
func (t *trial) judgeEnd(ctx context.Context, run []machine.Step, about string) {
	state := run[len(run)-1].State
	if rule := t.machine.Rule(design.Deadlock); rule >= 0 {
		t.report.Rules[rule].Triggered = len(run)
	}
	var violations []machine.Violation
	moves, err := t.machine.Enabled(state)
	if err == nil && len(moves) == 0 {
		violations, err = t.machine.Stuck(state)
	}
	if err != nil {
		t.fail(&machine.Error{Moves: machine.Moves(run), Err: err})
	}
	for _, violation := range violations {
		t.add(machine.Counterexample{Violation: violation, Run: run})
	}
	// It takes a search to tell whether an obligation can be met, so only the rule in question gets one.
	undecided := func(v machine.Violation) bool {
		return v.Rule.ID == about && t.report.Rule(about).Findings == 0 && !t.machine.LeadsTo(machine.ObligationOf(v))
	}
	if len(moves) == 0 || !slices.ContainsFunc(t.machine.Open(state), undecided) {
		return
	}
	result := search.Run(ctx, t.machine, run, t.bounds())
	for _, found := range result.Counterexamples {
		if len(found.Run) == len(run) {
			t.add(found)
		}
	}
	t.explainStop(result, t.bounds())
}
