package webpage

import (
	"slices"

	"github.com/reentry/reentry/checker/report/internal/mapped"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/report/internal/summary"
	"github.com/reentry/reentry/checker/verdict"
)

// htmlTable has a row for each fault.
type htmlTable struct {
	Title    string
	Headings []string
	Rows     []htmlRow
}

type htmlRow struct {
	Fault, Remark string
	Cells         [][]htmlTag
}

// htmlTag is a word in the colour of Class. It links to a finding, counted from 1.
type htmlTag struct {
	Text, Class string
	Finding     int
}

var (
	tagHolds      = htmlTag{Text: "holds", Class: "pass"}
	tagRegardless = htmlTag{Text: "breaks without it too", Class: "idle"}
	tagUnknown    = htmlTag{Text: "search did not end", Class: "inconclusive"}
)

// addMatrix adds a table for each design, and the counterexample of every cell.
// Several designs are first set side by side.
func (p *htmlPage) addMatrix() {
	comparison := htmlTable{Title: "The designs side by side"}
	for column, matrix := range p.Matrix {
		table := htmlTable{Title: matrix.Design}
		comparison.Headings = append(comparison.Headings, matrix.Design)
		for _, cell := range matrix.Rows[0].Cells {
			table.Headings = append(table.Headings, cell.Rule)
		}
		for _, row := range matrix.Rows {
			shown, overall := p.matrixRow(matrix.Design, row, matrix.Rows[0])
			table.Rows = append(table.Rows, shown)
			comparison.row(shown.Fault, len(p.Matrix)).Cells[column] = overall
		}
		p.Tables = append(p.Tables, table)
	}
	if len(p.Matrix) > 1 {
		p.Tables = slices.Insert(p.Tables, 0, comparison)
	}
	// The report has one finding for each design and rule, but the page lists one for each cell.
	if len(p.Matrix) > 0 && len(p.Data.Findings) > 0 {
		p.Headline = phrase.Count(len(p.Data.Findings), "counterexample") + summary.Coverage(p.Report)
		p.Rules = mapped.Copy(p.Rules, p.countListed)
	}
}

func (p *htmlPage) countListed(rule htmlRule) htmlRule {
	listed := slices.DeleteFunc(slices.Clone(p.Data.Findings), func(f pageFinding) bool { return f.Rule != phrase.Inert(rule.ID) })
	if len(listed) > 0 {
		rule.Outcome = phrase.Count(len(listed), "counterexample")
	}
	return rule
}

// matrixRow returns a row against each rule, and the same in one cell.
func (p *htmlPage) matrixRow(design string, row, faultless verdict.MatrixRow) (shown htmlRow, overall []htmlTag) {
	shown = htmlRow{Fault: row.Fault, Remark: phrase.Count(row.States, "state")}
	if row.Fault == "" {
		shown.Fault = "no fault"
	}
	neverFires := !row.Fired && row.Verdict != verdict.Inconclusive
	if neverFires {
		shown.Remark = "never fires alone"
	}
	for column, cell := range row.Cells {
		tag := tagHolds
		switch {
		case cell.Regardless && faultless.Cells[column].Finding != nil:
			tag = tagRegardless
		case cell.Regardless: // The search with no fault ended too soon to find these steps.
			p.Data.addCounterexample(*cell.Finding, design+", whatever the fault", p.Redact)
			tag = htmlTag{tagRegardless.Text, tagRegardless.Class, len(p.Data.Findings)}
		case cell.Finding != nil:
			p.Data.addCounterexample(*cell.Finding, design+" with "+shown.Fault, p.Redact)
			tag = htmlTag{string(cell.Finding.Severity) + " in " + phrase.Count(len(cell.Finding.Steps), "step"), string(cell.Finding.Severity), len(p.Data.Findings)}
			overall = append(overall, htmlTag{cell.Rule, tag.Class, tag.Finding})
		case cell.Verdict == verdict.Inconclusive:
			tag = tagUnknown
		case cell.Idle:
			tag = htmlTag{Text: "nothing to check", Class: "idle"}
		}
		shown.Cells = append(shown.Cells, []htmlTag{tag})
	}
	if row.BreaksRegardless() {
		overall = append(overall, htmlTag{Text: "what breaks with no fault", Class: "idle"})
	}
	switch {
	case row.Unfinished():
		overall = append(overall, tagUnknown)
	case neverFires:
		overall = append(overall, htmlTag{Text: shown.Remark, Class: "idle"})
	case overall == nil:
		overall = []htmlTag{tagHolds}
	}
	return shown, overall
}

// row returns that of a fault, which it adds if it is new.
func (t *htmlTable) row(fault string, designs int) *htmlRow {
	i := slices.IndexFunc(t.Rows, func(row htmlRow) bool { return row.Fault == fault })
	if i < 0 {
		absent := [][]htmlTag{{{Text: "no such fault", Class: "idle"}}}
		i, t.Rows = len(t.Rows), append(t.Rows, htmlRow{Fault: fault, Cells: slices.Repeat(absent, designs)})
	}
	return &t.Rows[i]
}
