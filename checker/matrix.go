package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reentry/reentry/checker/internal/search"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/suggest"
)

// Matrix says how one design fares under each of its faults.
type Matrix struct {
	Design string `json:"design"`
	File   string `json:"file"`
	// Rows starts with that of no fault.
	Rows []MatrixRow `json:"rows"`
}

// MatrixRow is a search in which only one fault is injected.
type MatrixRow struct {
	// Fault is the name of the action, and empty for the row of no fault.
	Fault string `json:"fault"`
	// Fired is false if the fault cannot occur alone.
	Fired   bool    `json:"fired"`
	Verdict Verdict `json:"verdict"`
	States  int     `json:"states"`
	// Cells has the same rules in every row of a design. If the design has a
	// `done`, the last is "can-finish".
	Cells []MatrixCell `json:"cells"`
}

// MatrixCell is one rule under one fault.
type MatrixCell struct {
	Rule    string  `json:"rule"`
	Verdict Verdict `json:"verdict"`
	// Idle is set if the rule had nothing to check.
	Idle bool `json:"idle,omitzero"`
	// Finding is set if the verdict is Fail, whatever the rule's severity.
	Finding *Finding `json:"finding,omitzero"`
}

// FaultMatrix verifies each design with no fault, and then with each of its faults
// alone. It also asks whether `done` can always be reached with no further fault.
// The report has the shortest finding for each design and rule.
func FaultMatrix(ctx context.Context, designs []*spec.Design, options SearchOptions) (*Report, error) {
	if len(designs) == 0 || options.MaxFaults != nil && *options.MaxFaults == 0 {
		return nil, errors.New("a fault matrix needs a design, and at least one fault in a run")
	}
	// A rule is required of the whole matrix, and not of each search.
	required, ids := options.Require, matrixRules(designs)
	options.Require = nil
	if err := suggest.FirstUnknown("required rule", required, ids); err != nil {
		return nil, err
	}
	report := &Report{Search: &SearchSummary{}}
	names := distinctNames(designs)
	for i, d := range designs {
		matrix, err := report.addMatrix(ctx, d, names[i], options)
		if err != nil {
			return nil, err
		}
		report.Matrix = append(report.Matrix, matrix)
	}
	if report.Search.Subject = names[0]; len(names) > 1 {
		report.Search.Subject = fmt.Sprintf("%d designs", len(names))
	}
	report.requireTriggered(required)
	report.requireAnyTriggered()
	report.Verdict = verdictOf(report, options.FailOn)
	return report, nil
}

// matrixRules returns the ids of the rules that the matrix of some design has.
func matrixRules(designs []*spec.Design) []string {
	var ids []string
	for _, d := range designs {
		for _, rule := range d.Compiled().Rules() {
			if !d.Compiled().IsGoal(rule.ID) {
				ids = append(ids, rule.ID)
			}
		}
		if d.Compiled().Done != nil {
			ids = append(ids, design.CanFinish)
		}
	}
	return sortedSet(ids)
}

// distinctNames gives the files of designs that have the same name.
func distinctNames(designs []*spec.Design) []string {
	var names []string
	for _, d := range designs {
		name := d.Compiled().Name
		if slices.ContainsFunc(designs, func(other *spec.Design) bool { return other != d && other.Compiled().Name == name }) {
			name = d.Compiled().File.Name
		}
		names = append(names, name)
	}
	return names
}

func (r *Report) addMatrix(ctx context.Context, d *spec.Design, name string, options SearchOptions) (Matrix, error) {
	compiled := d.Compiled()
	matrix := Matrix{Design: name, File: compiled.File.Name}
	injected := []machine.Faults{{Max: new(0)}}
	for _, action := range compiled.Actions {
		if action.Fault {
			injected = append(injected, machine.Faults{Max: options.MaxFaults, Only: action.Name})
		}
	}
	for _, faults := range injected {
		t, err := newTrial(d, faults, options)
		if err != nil {
			return matrix, err
		}
		stopped, row := ctx.Err() != nil, t.row(ctx)
		if stopped && len(r.Doubts) > 0 {
			t.report.Doubts = nil // The row that was interrupted has said so.
		}
		matrix.Rows = append(matrix.Rows, row)
		r.addRow(name, t.report, row)
	}
	for column := range matrix.Rows[0].Cells {
		var shortest *Finding
		for _, row := range matrix.Rows {
			if found := row.Cells[column].Finding; found != nil && (shortest == nil || len(found.Steps) < len(shortest.Steps)) {
				shortest = found
			}
		}
		if shortest != nil {
			r.Findings = append(r.Findings, *shortest)
			r.rule(shortest.Rule).Findings++
		}
	}
	return matrix, nil
}

func (t *trial) row(ctx context.Context) MatrixRow {
	d := t.machine.Design
	result := t.verify(ctx, withFinish)
	// What is reachable sometimes may well need another fault than this one.
	t.report.Rules = slices.DeleteFunc(t.report.Rules, func(rule RuleResult) bool { return d.IsGoal(rule.ID) })
	t.report.Findings = slices.DeleteFunc(t.report.Findings, func(f Finding) bool { return d.IsGoal(f.Rule) })
	if d.Done != nil {
		t.addFinish(result)
	}
	fault := t.machine.Faults.Only
	row := MatrixRow{Fault: fault, Fired: fault == "" || result.Fired[fault], States: result.States, Verdict: verdictOf(t.report, t.options.FailOn)}
	for _, rule := range t.report.Rules {
		cell := MatrixCell{Rule: rule.ID, Verdict: Pass, Idle: rule.Triggered == 0}
		if i := slices.IndexFunc(t.report.Findings, func(f Finding) bool { return f.Rule == rule.ID }); i >= 0 {
			cell.Verdict, cell.Finding = Fail, &t.report.Findings[i]
		} else if result.Stop != search.Complete {
			cell.Verdict = Inconclusive
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}

func (t *trial) addFinish(result search.Result) {
	t.report.Rules = append(t.report.Rules, RuleResult{
		ID: design.CanFinish, Severity: Error, Triggered: result.States, Description: "From every state, the design can become done with no further fault.",
	})
	if at := t.machine.Design.Done.Text.At(0); result.Stranded != nil {
		t.report.Findings = append(t.report.Findings, Finding{
			Rule: design.CanFinish, Severity: Error, File: at.FileName(), Line: at.Line, Steps: t.steps(result.Stranded),
			Message: "from here the design cannot become done, unless by a further fault",
		})
	}
}

// addRow adds what qualifies the report of one row.
func (r *Report) addRow(name string, of *Report, row MatrixRow) {
	r.Search.States, r.Search.Depth = r.Search.States+row.States, max(r.Search.Depth, of.Search.Depth)
	for _, rule := range of.Rules {
		if r.rule(rule.ID) == nil {
			r.Rules = append(r.Rules, RuleResult{ID: rule.ID, Severity: rule.Severity, Description: rule.Description})
		}
		r.rule(rule.ID).Triggered += rule.Triggered
	}
	for _, doubt := range of.Doubts {
		r.Doubts = append(r.Doubts, name+" with "+cmp.Or(row.Fault, "no fault")+": "+doubt)
	}
	if len(r.Errors) == 0 {
		r.Errors = of.Errors // One mistake fails in most rows.
	}
}
