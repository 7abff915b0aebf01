package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	report := &matrixReport{Builder: &verdict.Builder{Report: &verdict.Report{Search: &verdict.SearchSummary{}}, Criteria: options.criteria()}}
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
		remarkOnForgotten(report.Builder, d.Compiled())
	}
	if report.Search.Subject = names[0]; len(names) > 1 {
		report.Search.Subject = fmt.Sprintf("%d designs", len(names))
	}
	report.addDoubts()
	report.DoubtIfIdle()
	return report.Conclude(), nil
}

// matrixReport adds up the searches of a fault matrix.
type matrixReport struct {
	*verdict.Builder
	searches int
	doubts   []rowDoubt
}

// rowDoubt is a reason for which searches did not end. It quotes the first of them.
type rowDoubt struct {
	reason, row, text string
	searches          int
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
		if d.Compiled().MustFinish() {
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

func (r *matrixReport) addMatrix(ctx context.Context, d *spec.Design, name string, options Options) (verdict.Matrix, error) {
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
		if stopped && len(r.doubts) > 0 {
			t.report.Doubts = nil // The row that was interrupted has said so.
		}
		matrix.Rows = append(matrix.Rows, row)
		r.addRow(name, t.report.Report, row)
	}
	for column := range matrix.Rows[0].Cells {
		if finding := blame(matrix.Rows, column); finding != nil {
			r.Add(*finding)
		}
	}
	return matrix, nil
}

// blame marks the cells of a rule that breaks with no fault. It returns the finding
// that stands for the rule: the shortest, of those with no fault if there are any.
func blame(rows []verdict.MatrixRow, column int) *verdict.Finding {
	var findings []*verdict.Finding
	for _, row := range rows {
		if found := row.Cells[column].Finding; found != nil {
			findings = append(findings, found)
		}
	}
	if len(findings) == 0 {
		return nil
	}
	faultless := slices.DeleteFunc(slices.Clone(findings), func(f *verdict.Finding) bool {
		return slices.ContainsFunc(f.Steps, func(step verdict.Step) bool { return step.Fault })
	})
	if len(faultless) > 0 {
		findings = faultless
		for _, row := range rows[1:] {
			row.Cells[column].Regardless = row.Cells[column].Finding != nil
		}
	}
	return slices.MinFunc(findings, func(a, b *verdict.Finding) int { return len(a.Steps) - len(b.Steps) })
}

func (t *trial) row(ctx context.Context) verdict.MatrixRow {
	d := t.machine.Design
	result := t.verify(ctx, withFinish)
	// What is reachable sometimes may well need another fault than this one.
	t.report.Rules = slices.DeleteFunc(t.report.Rules, func(rule verdict.RuleResult) bool { return d.IsGoal(rule.ID) })
	t.report.Findings = slices.DeleteFunc(t.report.Findings, func(f verdict.Finding) bool { return d.IsGoal(f.Rule) })
	if d.MustFinish() {
		t.addFinish(result)
	}
	fault := t.machine.Faults.Only
	row := verdict.MatrixRow{Fault: fault, Fired: fault == "" || result.Taken[fault] > 0, States: result.States, Verdict: t.report.Conclude().Verdict}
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
	severity := t.finishSeverity(verdict.Error)
	t.report.Rules = append(t.report.Rules, verdict.RuleResult{
		ID: design.CanFinish, Severity: severity, Triggered: result.States, Description: "From every state, the design can become done with no further fault.",
	})
	if at := t.machine.Design.Done.Text.At(0); result.Stranded != nil {
		t.report.Findings = append(t.report.Findings, verdict.Finding{
			Rule: design.CanFinish, Severity: severity, File: at.FileName(), Line: at.Line, Steps: t.steps(result.Stranded),
			Message: "from here the design cannot become done, unless by a further fault",
		})
	}
}

// addRow adds what qualifies the report of one row.
func (r *matrixReport) addRow(name string, of *verdict.Report, row verdict.MatrixRow) {
	r.searches++
	r.Search.States, r.Search.Depth = r.Search.States+row.States, max(r.Search.Depth, of.Search.Depth)
	for _, rule := range of.Rules {
		if r.Rule(rule.ID) == nil {
			r.Rules = append(r.Rules, verdict.RuleResult{ID: rule.ID, Severity: rule.Severity, Description: rule.Description})
		}
		r.Rule(rule.ID).Triggered += rule.Triggered
	}
	for _, doubt := range of.Doubts {
		reason, _, _ := strings.Cut(doubt, "; ") // What follows is particular to the row.
		i := slices.IndexFunc(r.doubts, func(d rowDoubt) bool { return d.reason == reason })
		if i < 0 {
			i, r.doubts = len(r.doubts), append(r.doubts, rowDoubt{reason: reason, row: name + " with " + cmp.Or(row.Fault, "no fault"), text: doubt})
		}
		r.doubts[i].searches++
	}
	if len(r.Errors) == 0 {
		r.Errors = of.Errors // One mistake fails in most rows.
	}
}

// addDoubts gives each reason once, since one bound often ends every search.
func (r *matrixReport) addDoubts() {
	for _, d := range r.doubts {
		if d.searches == 1 {
			r.Doubt("%s: %s", d.row, d.text)
		} else {
			r.Doubt("%d of %d searches, such as %s: %s", d.searches, r.searches, d.row, d.text)
		}
	}
}
