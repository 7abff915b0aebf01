package report

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/design"
)

var severityStyles = map[verdict.Severity]style{verdict.Error: red, verdict.Warning: yellow, verdict.Note: cyan}

func writeText(w io.Writer, d Document) error {
	p := newPage(w, d.Colour)
	findings := d.Findings
	if len(d.Matrix) > 1 {
		findings = nil // The comparison is the point, and it would scroll away.
	}
	var above verdict.Finding
	for _, alike := range groupAlike(findings, d.Diff != nil) {
		if f := alike[0]; d.Search != nil && len(f.Steps) > 0 && reflect.DeepEqual(f.Steps, above.Steps) && reflect.DeepEqual(f.Loop, above.Loop) {
			p.findingHead(f)
			p.line("      by the same steps")
		} else {
			p.finding(f)
		}
		above = alike[0]
		p.othersAlike(alike[1:])
		p.line("")
	}
	p.matrix(d.Matrix)
	p.rewrites(d.Diff)
	p.summary(d.Report)
	return p.Flush()
}

// groupAlike gathers the findings of one rule at one line of a log, such as the
// prompts that one restart loses. With byCause, it gathers those that are explained alike instead.
func groupAlike(findings []verdict.Finding, byCause bool) [][]verdict.Finding {
	type place struct {
		rule, thread, file, cause string
		line                      int
	}
	var groups [][]verdict.Finding
	index := map[place]int{}
	for _, f := range findings {
		at := place{rule: f.Rule, thread: f.Thread, file: f.File, line: f.Line}
		if byCause {
			last := f.Evidence[len(f.Evidence)-1]
			at = place{rule: f.Rule, thread: f.Thread, cause: string(last.Kind)}
			if last.Kind == events.RewriteDropped {
				at.cause += last.Detail
			}
		}
		if i, ok := index[at]; ok && f.Line > 0 && f.Steps == nil {
			groups[i] = append(groups[i], f)
		} else {
			index[at], groups = len(groups), append(groups, []verdict.Finding{f})
		}
	}
	return groups
}

func (p page) findingHead(f verdict.Finding) {
	p.linef("%s: %s", p.paint(severityStyles[f.Severity], fmt.Sprintf("%s[%s]", f.Severity, f.Rule)), p.paint(bold, f.Message))
	if f.File != "" {
		p.linef("  %s %s", p.paint(blue, "-->"), place(f.File, f.Line))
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

func place(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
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
			remarks = slices.Insert(remarks, 0, quoted(e.Text))
		}
		p.linef("%s %s %s  %s", p.paint(blue, fmt.Sprintf("%5s", number)), bar, label, remarks[0])
		for _, remark := range remarks[1:] {
			p.linef("      %s %*s  %s", bar, labelWidth, "", remark)
		}
	}
}

func (p page) othersAlike(others []verdict.Finding) {
	const mostShown = 4
	for _, f := range others[:min(len(others), mostShown)] {
		p.linef("      %s also: %s", p.paint(blue, "="), f.Message)
	}
	if more := len(others) - mostShown; more > 0 {
		p.linef("      %s and %s more like it, which --format json lists", p.paint(blue, "="), Number(more))
	}
}
