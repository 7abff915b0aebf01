package report

import (
	"slices"
	"strings"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/monitor"
)

// redacted returns a copy of the report without the text of the events in its
// counterexamples. A check of logs has left text out already.
func redacted(r *checker.Report) *checker.Report {
	clean := *r
	clean.Findings = mapped(r.Findings, redactedFinding)
	clean.Matrix = mapped(r.Matrix, func(matrix checker.Matrix) checker.Matrix {
		matrix.Rows = mapped(matrix.Rows, func(row checker.MatrixRow) checker.MatrixRow {
			row.Cells = mapped(row.Cells, redactedCell)
			return row
		})
		return matrix
	})
	return &clean
}

func redactedCell(cell checker.MatrixCell) checker.MatrixCell {
	if cell.Finding != nil {
		cell.Finding = new(redactedFinding(*cell.Finding))
	}
	return cell
}

func redactedFinding(f checker.Finding) checker.Finding {
	excerpts := map[string]bool{}
	f.Steps = mapped(f.Steps, func(step checker.Step) checker.Step {
		step.Events = slices.Clone(step.Events)
		for i := range step.Events {
			event := &step.Events[i]
			if excerpt := monitor.Excerpt(event.Text); excerpt != "" {
				excerpts[excerpt] = true
				f.Message = strings.ReplaceAll(f.Message, quoted(excerpt), quoted("[redacted]"))
			}
			// A digest would confirm a guess at the text.
			event.Text, event.Digest, event.Attrs = "", "", nil
		}
		return step
	})
	f.Evidence = mapped(f.Evidence, func(e checker.Evidence) checker.Evidence {
		if excerpts[e.Text] {
			e.Text = ""
		}
		return e
	})
	return f
}

// mapped returns a changed copy of items, which is nil only if they are.
func mapped[T any](items []T, change func(T) T) []T {
	items = slices.Clone(items)
	for i := range items {
		items[i] = change(items[i])
	}
	return items
}
