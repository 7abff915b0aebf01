package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/internal/liveness"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec/design"
)

// repeat goes round the last steps of a run, which are those of a saved loop, until
// a round ends where one began. In a changed design that may take many rounds, or a
// guard may refuse a step. It returns the longer run and the length of its loop,
// which is 0 if none closed.
func (t *trial) repeat(run []machine.Step, loop []verdict.Step) (longer []machine.Step, closed int) {
	began := map[string]int{t.machine.Key(run[len(run)-1-len(loop)].State): len(run) - len(loop)}
	for {
		key, length := t.machine.Key(run[len(run)-1].State), len(run)
		if earlier, seen := began[key]; seen {
			return run, length - earlier
		}
		if most := cmp.Or(t.options.MaxDepth, DefaultMaxDepth); length > most {
			t.report.Doubt("the loop goes on past %d steps (--max-depth), and never comes back to a state", most)
			return run, 0
		}
		began[key] = length
		if run = t.follow(run, loop); len(run) < length+len(loop) {
			return run, 0
		}
	}
}

// judgeForever reports the `leads to` rules that a run breaks if it repeats its last
// steps for ever, or with a loop of 0 if it stops. Where the run would break the rule
// in question but is not fair, it returns the reason.
func (t *trial) judgeForever(run []machine.Step, loop int, about string) (unfair string) {
	if i := slices.IndexFunc(run[len(run)-loop:], func(step machine.Step) bool { return step.Action.Fault }); i >= 0 {
		return fmt.Sprintf("the loop cannot go on for ever, since %s is a fault", run[len(run)-loop+i].Move)
	}
	ending, err := liveness.Judge(t.machine, run, loop)
	if err != nil {
		t.fail(err)
	}
	for _, violation := range ending.Violations() {
		t.add(machine.Counterexample{Violation: violation, Run: run, Loop: loop})
	}
	waits := slices.ContainsFunc(ending.Unmet, func(v machine.Violation) bool { return v.Rule.ID == about })
	switch {
	case !waits || len(ending.Neglected) == 0:
		return ""
	case loop > 0:
		return "the loop is not fair, since it never takes " + moveList(ending.Neglected)
	default:
		return "a fair run does not stop here, since it can take " + moveList(ending.Neglected)
	}
}

// explainFairness names the moves that a counterexample to a `leads to` rule passes
// by, since whether it may do so is the first thing that its reader asks.
func (t *trial) explainFairness(found machine.Counterexample) {
	if !t.machine.LeadsTo(machine.ObligationOf(found.Violation)) {
		return
	}
	ending, _ := liveness.Judge(t.machine, found.Run, found.Loop) // The search has seen that it works.
	excused := map[design.Fairness][]machine.Move{}
	for _, move := range ending.Excused {
		excused[move.Action.Fair] = append(excused[move.Action.Fair], move)
	}
	if moves := excused[design.WeaklyFair]; len(moves) > 0 {
		t.report.Remark("%s: the loop enables %s only now and then; `fair: strong` would force that step.", found.Rule.ID, moveList(moves))
	}
	if moves := excused[design.Unfair]; len(moves) > 0 {
		t.report.Remark("%s: the run need not take %s, because of `fair: false`.", found.Rule.ID, moveList(moves))
	}
}

func moveList(moves []machine.Move) string {
	const mostShown = 5
	var names []string
	for _, move := range moves[:min(len(moves), mostShown)] {
		names = append(names, move.String())
	}
	if len(moves) > mostShown {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}
