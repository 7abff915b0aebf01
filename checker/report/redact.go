package report

import (
	"slices"

	"github.com/reentry/reentry/checker"
)

// redacted returns a copy of the report whose counterexamples carry no text. The
// monitor has kept text out of messages and evidence already.
func redacted(r *checker.Report) *checker.Report {
	clean := *r
	clean.Findings = slices.Clone(r.Findings)
	for i := range clean.Findings {
		clean.Findings[i].Steps = redactedSteps(r.Findings[i].Steps)
	}
	return &clean
}

func redactedSteps(steps []checker.Step) []checker.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		emitted := slices.Clone(steps[i].Events)
		for j := range emitted {
			// A digest would confirm a guess at the text.
			emitted[j].Text, emitted[j].Digest, emitted[j].Attrs = "", "", nil
		}
		steps[i].Events = emitted
	}
	return steps
}
