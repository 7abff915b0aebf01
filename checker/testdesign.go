package checker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
)

// TestDesign runs the tests inside a design file. Each searches the whole design,
// with the file's own rules and parameters.
func TestDesign(d *spec.Design) []TestResult {
	var results []TestResult
	for _, test := range d.Compiled().Tests {
		result := TestResult{Name: test.Name, File: test.Position.FileName(), Line: test.Position.Line, Expected: sortedSet(test.Expect)}
		if err := result.search(d.Compiled(), test); err != nil {
			result.Mismatches = append(result.Mismatches, err.Error())
		}
		results = append(results, result)
	}
	return results
}

func (r *TestResult) search(compiled *design.Design, test design.Test) error {
	d, err := spec.ParseDesign(compiled.File.Name, []byte(compiled.File.Text), test.Set)
	if err != nil {
		return err
	}
	t, err := newTrial(d, machine.Faults{Max: test.MaxFaults}, SearchOptions{})
	if err != nil {
		return err
	}
	found := t.verify(context.Background(), toTheEnd)
	r.Findings, r.Actual = t.report.Findings, rulesOf(t.report.Findings)
	for _, problem := range t.report.Errors {
		r.Mismatches = append(r.Mismatches, problem.String())
	}
	r.Mismatches = append(r.Mismatches, t.report.Doubts...)
	if test.States != nil && *test.States != found.States {
		r.Mismatches = append(r.Mismatches, fmt.Sprintf("expected %d states, found %d", *test.States, found.States))
	}
	for _, want := range test.Steps {
		var got []machine.Move
		if i := slices.IndexFunc(found.Counterexamples, func(c machine.Counterexample) bool { return want.Rule == "" || want.Rule == c.Rule.ID }); i >= 0 {
			got = machine.Moves(found.Counterexamples[i].Run)
		}
		if !slices.EqualFunc(want.Steps, got, namesMove) {
			r.Mismatches = append(r.Mismatches, fmt.Sprintf("expected the %s counterexample %s, found %s", cmp.Or(want.Rule, "shortest"), stepList(want.Steps), stepList(got)))
		}
	}
	return nil
}

// namesMove reports whether text is the move's action, with its arguments or without.
func namesMove(text string, move machine.Move) bool {
	return text == move.Action.Name || strings.ReplaceAll(text, " ", "") == strings.ReplaceAll(move.String(), " ", "")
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
