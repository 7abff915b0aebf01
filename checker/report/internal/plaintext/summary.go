package plaintext

import (
	"strings"

	"github.com/reentry/reentry/checker/report/internal/summary"
	"github.com/reentry/reentry/checker/verdict"
)

var verdictStyles = map[verdict.Verdict]style{verdict.Pass: green, verdict.Fail: red, verdict.Inconclusive: yellow}

func (p page) summary(r *verdict.Report, asides []summary.Aside) {
	p.linef("%s: %s", p.paint(verdictStyles[r.Verdict], strings.ToUpper(string(r.Verdict))), summary.Headline(r))
	for _, a := range asides {
		switch lead := padded("  "+a.Label+":", 20); {
		case a.Stacked:
			p.stack(lead, a.Items)
		case len(a.Items) == 1:
			p.wrap(lead, a.Items[0])
		default:
			p.list(lead, a.Items)
		}
	}
	if r.Search != nil {
		for _, remark := range r.Search.Remarks {
			p.linef("  %s", remark)
		}
	}
}

// Summary is the text format's summary, and its fault matrix.
func Summary(r *verdict.Report) string {
	return unpainted(func(p page) {
		p.summary(r, summary.Asides(r))
		p.line("")
		p.matrix(r.Matrix)
	})
}
