package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/report/internal/mapped"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
)

// redacted returns a copy of the report without the text of the events in its
// counterexamples. A check of logs has left text out already.
func redacted(r *verdict.Report) *verdict.Report {
	clean := *r
	clean.Findings = mapped.Copy(r.Findings, redactedFinding)
	clean.Matrix = mapped.Copy(r.Matrix, func(matrix verdict.Matrix) verdict.Matrix {
		matrix.Rows = mapped.Copy(matrix.Rows, func(row verdict.MatrixRow) verdict.MatrixRow {
			row.Cells = mapped.Copy(row.Cells, redactedCell)
			return row
		})
		return matrix
	})
	return &clean
}

func redactedCell(cell verdict.MatrixCell) verdict.MatrixCell {
	if cell.Finding != nil {
		cell.Finding = new(redactedFinding(*cell.Finding))
	}
	return cell
}

func redactedFinding(f verdict.Finding) verdict.Finding {
	excerpts := map[string]bool{}
	redactedStep := func(step verdict.Step) verdict.Step {
		step.Args = maps.Clone(step.Args)
		for _, name := range step.FromState {
			step.Args[name] = "[redacted]"
		}
		step.Events = slices.Clone(step.Events)
		for i := range step.Events {
			event := &step.Events[i]
			if excerpt := monitor.Excerpt(event.Text); excerpt != "" {
				excerpts[excerpt] = true
				f.Message = strings.ReplaceAll(f.Message, phrase.Quoted(excerpt), phrase.Quoted("[redacted]"))
			}
			// A digest would confirm a guess at the text.
			event.Text, event.Digest, event.Attrs = "", "", nil
		}
		return step
	}
	f.Steps, f.Instead = mapped.Copy(f.Steps, redactedStep), mapped.Copy(f.Instead, redactedStep)
	f.Evidence = mapped.Copy(f.Evidence, func(e verdict.Evidence) verdict.Evidence {
		if excerpts[e.Text] {
			e.Text = ""
		}
		return e
	})
	return f
}
