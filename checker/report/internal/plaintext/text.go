package plaintext

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/cause"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/report/internal/summary"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec/design"
)

var severityStyles = map[verdict.Severity]style{verdict.Error: red, verdict.Warning: yellow, verdict.Note: cyan}

// Write writes the findings of a run, and then its summary.
func Write(w io.Writer, d summary.Brief, colour bool) error {
	p := newPage(w, colour)
	switch {
	case len(d.Matrix) > 1: // The comparison is the point, and findings would scroll it away.
	case d.Search != nil:
		p.counterexamples(d.Findings)
	case d.Diff != nil:
		p.causes(cause.OfRewrite(d.Findings), d.Verbose)
	default:
		for _, c := range cause.ByConversation(d.Findings) {
			if d.Logs != nil && d.Logs.Threads > 1 {
				p.linef("%s %s", p.paint(bold, "== "+c.Name()), phrase.Quoted(c.Opening))
			}
			p.causes(c.Causes, d.Verbose)
		}
	}
	p.matrix(d.Matrix)
	p.rewrites(d.Diff)
	p.summary(d.Report, d.Asides())
	return p.Flush()
}

func (p page) counterexamples(findings []verdict.Finding) {
	var above verdict.Finding
	for _, c := range cause.Of(findings) {
		if f := c[0]; len(f.Steps) > 0 && reflect.DeepEqual(f.Steps, above.Steps) && reflect.DeepEqual(f.Loop, above.Loop) {
			p.findingHead(f)
			p.line("      by the same steps")
		} else {
			p.cause(c)
		}
		above = c[0]
		p.line("")
	}
}

// causes writes one finding for each cause, or if verbose all of them.
func (p page) causes(causes []cause.Cause, verbose bool) {
	for _, c := range causes {
		if !verbose {
			p.cause(c)
			p.line("")
			continue
		}
		for _, f := range c {
			p.finding(f)
			p.line("")
		}
	}
}

// cause writes the finding that leads, and a line for each rule that found more.
func (p page) cause(c cause.Cause) {
	lead := c[0]
	p.finding(lead)
	for _, alike := range c[1:].ByRule() {
		f, text := alike[0], alike[0].Message
		if f.Rule != lead.Rule {
			text = fmt.Sprintf("%s[%s]: %s", f.Severity, f.Rule, text)
		}
		if f.File != lead.File {
			text += ", at " + phrase.Place(f.File, f.Line)
		} else if f.Line != lead.Line {
			text += ", at line " + strconv.Itoa(f.Line)
		}
		if len(alike) > 1 {
			text += " (and " + phrase.Number(len(alike)-1) + " more like it)"
		}
		p.linef("      %s also: %s", p.paint(blue, "="), text)
	}
}

func (p page) findingHead(f verdict.Finding) {
	p.linef("%s: %s", p.paint(severityStyles[f.Severity], fmt.Sprintf("%s[%s]", f.Severity, f.Rule)), p.paint(bold, f.Message))
	if f.File != "" {
		p.linef("  %s %s", p.paint(blue, "-->"), phrase.Place(f.File, f.Line))
	}
}

func (p page) finding(f verdict.Finding) {
	p.findingHead(f)
	if f.Rule == design.Conforms {
		p.lastSteps(f.Steps)
	} else if f.Steps != nil {
		p.steps(f.Steps, f.Loop)
		return
	}
	p.evidence(f)
	if f.Thread != "" && !strings.Contains(f.File, f.Thread) {
		p.linef("      %s thread %s", p.paint(blue, "="), f.Thread)
	}
}

func (p page) evidence(f verdict.Finding) {
	labelWidth := 0
	for _, e := range f.Evidence {
		labelWidth = max(labelWidth, width(e.Label))
	}
	file, bar := f.File, p.paint(blue, "|")
	for i, e := range f.Evidence {
		if e.File != file {
			file = e.File
			p.linef("      %s %s", bar, p.paint(faint, "in "+file))
		}
		label := p.paint(bold, padded(e.Label, labelWidth))
		if i == len(f.Evidence)-1 {
			label = p.paint(severityStyles[f.Severity], padded(e.Label, labelWidth))
		}
		number := ""
		if e.Line > 0 {
			number = strconv.Itoa(e.Line)
		}
		remarks := breakLines(strings.Fields(e.Detail), max(pageWidth-labelWidth-10, 40))
		if e.Text != "" || len(remarks) == 0 {
			remarks = slices.Insert(remarks, 0, phrase.Quoted(e.Text))
		}
		p.linef("%s %s %s  %s", p.paint(blue, fmt.Sprintf("%5s", number)), bar, label, remarks[0])
		for _, remark := range remarks[1:] {
			p.linef("      %s %*s  %s", bar, labelWidth, "", remark)
		}
	}
}

// Findings writes one finding for each cause, with no summary.
func Findings(w io.Writer, findings []verdict.Finding, colour bool) error {
	p := newPage(w, colour)
	p.causes(cause.Of(findings), false)
	return p.Flush()
}

// Cause returns the text of one cause, with no colour.
func Cause(c cause.Cause) string { return unpainted(func(p page) { p.cause(c) }) }
