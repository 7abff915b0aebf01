package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reentry/reentry/checker/internal/search"
	"github.com/reentry/reentry/checker/machine"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
)

// FaultMatrix verifies each design with no fault, and then with each of its faults alone.
func FaultMatrix(ctx context.Context, designs []*spec.Design, options Options) (*verdict.Report, error) {
	if len(designs) == 0 || options.MaxFaults != nil && *options.MaxFaults == 0 {
		return nil, errors.New("a fault matrix needs a design, and at least one fault in a run")
	}
	// A rule is required of the whole matrix, and not of each search.
	report := matrixReport{&verdict.Builder{Report: &verdict.Report{Search: &verdict.SearchSummary{}}, Criteria: options.criteria()}}
	options.Require = nil
	if err := report.Validate(matrixRules(designs)); err != nil {
		return nil, err
	}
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
	report.DoubtIfIdle()
	return report.Conclude(), nil
}

// matrixReport adds up the searches of a fault matrix.
type matrixReport struct{ *verdict.Builder }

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
	return slices.Compact(slices.Sorted(slices.Values(ids)))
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

func (r matrixReport) addMatrix(ctx context.Context, d *spec.Design, name string, options Options) (verdict.Matrix, error) {
	compiled := d.Compiled()
	matrix := verdict.Matrix{Design: name, File: compiled.File.Name}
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
		r.addRow(name, t.report.Report, row)
	}
	for column := range matrix.Rows[0].Cells {
		var shortest *verdict.Finding
		for _, row := range matrix.Rows {
			if found := row.Cells[column].Finding; found != nil && (shortest == nil || len(found.Steps) < len(shortest.Steps)) {
				shortest = found
			}
		}
		if shortest != nil {
			r.Add(*shortest)
		}
	}
	return matrix, nil
}

func (t *trial) row(ctx context.Context) verdict.MatrixRow {
	d := t.machine.Design
	result := t.verify(ctx, withFinish)
	// What is reachable sometimes may well need another fault than this one.
	t.report.Rules = slices.DeleteFunc(t.report.Rules, func(rule verdict.RuleResult) bool { return d.IsGoal(rule.ID) })
	t.report.Findings = slices.DeleteFunc(t.report.Findings, func(f verdict.Finding) bool { return d.IsGoal(f.Rule) })
	if d.Done != nil {
		t.addFinish(result)
	}
	fault := t.machine.Faults.Only
	row := verdict.MatrixRow{Fault: fault, Fired: fault == "" || result.Fired[fault], States: result.States, Verdict: t.report.Conclude().Verdict}
	for _, rule := range t.report.Rules {
		cell := verdict.MatrixCell{Rule: rule.ID, Verdict: verdict.Pass, Idle: rule.Triggered == 0}
		if i := slices.IndexFunc(t.report.Findings, func(f verdict.Finding) bool { return f.Rule == rule.ID }); i >= 0 {
			cell.Verdict, cell.Finding = verdict.Fail, &t.report.Findings[i]
		} else if result.Stop != search.Complete {
			cell.Verdict = verdict.Inconclusive
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}

func (t *trial) addFinish(result search.Result) {
	t.report.Rules = append(t.report.Rules, verdict.RuleResult{
		ID: design.CanFinish, Severity: verdict.Error, Triggered: result.States, Description: "From every state, the design can become done with no further fault.",
	})
	if at := t.machine.Design.Done.Text.At(0); result.Stranded != nil {
		t.report.Findings = append(t.report.Findings, verdict.Finding{
			Rule: design.CanFinish, Severity: verdict.Error, File: at.FileName(), Line: at.Line, Steps: t.steps(result.Stranded),
			Message: "from here the design cannot become done, unless by a further fault",
		})
	}
}

// addRow adds what qualifies the report of one row.
func (r matrixReport) addRow(name string, of *verdict.Report, row verdict.MatrixRow) {
	r.Search.States, r.Search.Depth = r.Search.States+row.States, max(r.Search.Depth, of.Search.Depth)
	for _, rule := range of.Rules {
		if r.Rule(rule.ID) == nil {
			r.Rules = append(r.Rules, verdict.RuleResult{ID: rule.ID, Severity: rule.Severity, Description: rule.Description})
		}
		r.Rule(rule.ID).Triggered += rule.Triggered
	}
	for _, doubt := range of.Doubts {
		r.Doubts = append(r.Doubts, name+" with "+cmp.Or(row.Fault, "no fault")+": "+doubt)
	}
	if len(r.Errors) == 0 {
		r.Errors = of.Errors // One mistake fails in most rows.
	}
}
