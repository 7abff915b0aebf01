package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/internal/search"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
)

// Test searches a whole design as one of its tests says. It returns the findings, and
// the ways in which the search differs from the test, other than in the rules violated.
func Test(compiled *design.Design, test design.Test) (findings []verdict.Finding, mismatches []string) {
	d, err := spec.ParseDesign(compiled.File.Name, []byte(compiled.File.Text), test.Set)
	if err != nil {
		return nil, []string{err.Error()}
	}
	t, err := newTrial(d, machine.Faults{Max: test.MaxFaults}, Options{})
	if err != nil {
		return nil, []string{err.Error()}
	}
	found := t.verify(context.Background(), toTheEnd)
	for _, problem := range t.report.Errors {
		mismatches = append(mismatches, problem.String())
	}
	if found.Stop == search.AtConstraint && found.States > 0 {
		// The design chose this bound, so it is no mismatch, unless it leaves the rules nothing to check.
		t.report.Doubts = nil
		t.doubtUnreachedWithinConstraint(found)
		t.report.DoubtIfIdle()
	}
	mismatches = append(mismatches, t.report.Doubts...)
	if test.States != nil && *test.States != found.States {
		mismatches = append(mismatches, fmt.Sprintf("expected %d states, found %d", *test.States, found.States))
	}
	for _, want := range test.Steps {
		var got []machine.Move
		if i := slices.IndexFunc(found.Counterexamples, func(c machine.Counterexample) bool { return want.Rule == "" || want.Rule == c.Rule.ID }); i >= 0 {
			got = machine.Moves(found.Counterexamples[i].Run)
		}
		if !slices.EqualFunc(want.Steps, got, namesMove) {
			mismatches = append(mismatches, fmt.Sprintf("expected the %s counterexample %s, found %s", cmp.Or(want.Rule, "shortest"), stepList(want.Steps), stepList(got)))
		}
	}
	return t.report.Findings, mismatches
}

func (t *trial) doubtUnreachedWithinConstraint(found search.Result) {
	for _, goal := range t.machine.Goals {
		if found.Triggered[t.machine.Rule(goal.Rule)] == 0 {
			t.report.Doubt("%s is not reached within the constraint, and may be beyond it", goal.Rule)
		}
	}
}

// namesMove reports whether text is the move's action, with its arguments or without.
func namesMove(text string, move machine.Move) bool {
	spells := func(m machine.Move) bool {
		return strings.ReplaceAll(text, " ", "") == strings.ReplaceAll(m.String(), " ", "")
	}
	return text == move.Action.Name || spells(move) || spells(move.Unquoted())
}

// stepList writes steps as a YAML list, to be pasted into the test.
func stepList[T string | machine.Move](steps []T) string {
	items := make([]string, len(steps))
	for i, step := range steps {
		if items[i] = fmt.Sprint(step); strings.ContainsAny(items[i], ",[{:") {
			items[i] = fmt.Sprintf("%q", items[i])
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}
