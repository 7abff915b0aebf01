package ci

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/cause"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/report/internal/plaintext"
	"github.com/reentry/reentry/checker/verdict"
)

var (
	annotationLevels = map[verdict.Severity]string{verdict.Error: "error", verdict.Warning: "warning", verdict.Note: "notice"}

	annotationMessage  = strings.NewReplacer("%", "%25", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub writes workflow commands. GitHub shows only the first few of each
// level, so the verdict and the unusable inputs lead.
func GitHub(w io.Writer, d Run) error {
	folder, err := workingFolder()
	if err != nil {
		return err
	}
	p := bufio.NewWriter(w)
	annotate := func(severity verdict.Severity, title string, at verdict.Problem) {
		properties := "title=" + annotationProperty.Replace(phrase.Inert(title))
		if at.File != "" {
			properties += ",file=" + annotationProperty.Replace(phrase.Inert(filepath.ToSlash(folder.path(at.File))))
		}
		if at.File != "" && at.Line > 0 {
			properties += fmt.Sprintf(",line=%d", at.Line)
		}
		_, _ = fmt.Fprintf(p, "::%s %s::%s\n", annotationLevels[severity], properties, annotationMessage.Replace(phrase.InertLines(at.Message)))
	}

	level := verdict.Error
	if d.Verdict == verdict.Pass {
		level = verdict.Note
	}
	annotate(level, "reentry "+d.Command, verdict.Problem{Message: plaintext.Summary(d.Report)})
	for _, problem := range d.Errors {
		annotate(verdict.Error, "reentry: unusable input", problem)
	}
	for _, c := range cause.Of(gravestFirst(d.Findings)) {
		f := c[0]
		annotate(f.Severity, f.Rule, verdict.Problem{File: f.File, Line: f.Line, Message: plaintext.Cause(c)})
	}
	for _, problem := range d.Warnings {
		annotate(verdict.Warning, "reentry: input", problem)
	}
	return p.Flush()
}
