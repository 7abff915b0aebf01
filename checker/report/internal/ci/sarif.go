package ci

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/ci/sarif"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/report/internal/plaintext"
	"github.com/reentry/reentry/checker/report/internal/summary"
	"github.com/reentry/reentry/checker/verdict"
)

// mostResults is as many as GitHub takes in one run. It refuses a file with more.
const mostResults = 25_000

// inconclusiveRule turns a doubt into a result. Most readers show only results,
// and would take a file with none for a pass.
var inconclusiveRule = verdict.RuleResult{
	ID: "reentry/inconclusive", Severity: verdict.Error,
	Description: "The run is inconclusive. A bound was hit, an input could not be used or there was nothing to check, so the lack of other findings proves nothing.",
}

// sarifRun builds the one run of a SARIF file.
type sarifRun struct {
	sarif.Run
	folder checkout
	// subject stands in for the file of a result that has none, since GitHub requires one.
	subject string
	// occurrences counts results by what their fingerprints are made from.
	occurrences map[string]int
}

// SARIF writes a file of SARIF 2.1.0.
func SARIF(w io.Writer, d Run) error {
	folder, err := workingFolder()
	if err != nil {
		return err
	}
	run := sarifRun{folder: folder, subject: ".", occurrences: map[string]int{}}
	if d.Search != nil {
		run.subject = d.Search.Subject
	}
	run.Tool.Driver = sarif.Driver{Name: "reentry", Version: d.Version}
	for _, rule := range summary.AllRules(d.Report) {
		run.addRule(rule)
	}
	if len(d.Doubts) > 0 {
		run.addRule(inconclusiveRule)
	}
	for _, doubt := range d.Doubts {
		run.addResult(verdict.Finding{Rule: inconclusiveRule.ID, Severity: inconclusiveRule.Severity, Message: "inconclusive: " + doubt})
	}
	fitting := min(len(d.Findings), mostResults-len(d.Doubts))
	for _, f := range gravestFirst(d.Findings)[:fitting] {
		run.addResult(f)
	}
	unfit := len(d.Findings) - fitting
	run.Invocations = []sarif.Invocation{run.invocation(d.Report, unfit)}
	run.Properties = sarif.Totals{Verdict: string(d.Verdict), Suppressed: d.Suppressed, Omitted: d.Omitted + unfit}
	return phrase.WriteJSON(w, sarif.NewLog(run.Run))
}

func sarifText(text string) sarif.Message { return sarif.Literal(phrase.InertLines(text)) }

func (r *sarifRun) addRule(rule verdict.RuleResult) {
	description := cmp.Or(strings.TrimSpace(rule.Description), rule.ID)
	entry := sarif.Rule{ID: rule.ID, Short: sarifText(phrase.FirstSentence(description)), Full: sarifText(description), Help: sarifText(description)}
	entry.Defaults.Level = string(cmp.Or(rule.Severity, verdict.Error))
	r.Tool.Driver.Rules = append(r.Tool.Driver.Rules, entry)
}

func (r *sarifRun) at(file string, line int) sarif.Location {
	return sarif.At(r.folder.path(cmp.Or(file, r.subject)), line)
}

func (r *sarifRun) addResult(f verdict.Finding) {
	at := r.at(f.File, max(f.Line, 1))
	fingerprint := cmp.Or(f.Fingerprint, r.fingerprint(f.Rule+" "+at.Physical.Artifact.URI))
	if f.Thread != "" {
		at.Logical = []sarif.Logical{{Name: phrase.Inert(f.Thread), Kind: "thread"}}
	}
	result := sarif.Result{
		RuleID: f.Rule, RuleIndex: slices.IndexFunc(r.Tool.Driver.Rules, func(rule sarif.Rule) bool { return rule.ID == f.Rule }),
		Level: string(f.Severity), Message: sarif.Literal(phrase.Inert(f.Message)), Locations: []sarif.Location{at}, CodeFlows: r.codeFlows(f),
		// GitHub tells alerts apart by the second key alone.
		Fingerprints: map[string]string{"reentry/v1": fingerprint, "primaryLocationLineHash": fingerprint + ":1"},
	}
	// GitHub shows a related location only if the message links to it.
	var links []string
	for _, e := range f.Evidence {
		if e.File == "" {
			continue
		}
		related := r.at(e.File, e.Line)
		words := slices.DeleteFunc([]string{e.Label, phrase.Quoted(e.Text), e.Detail}, func(text string) bool { return text == "" })
		related.ID, related.Message = len(links)+1, sarif.Literal(phrase.Inert(strings.Join(words, ": ")))
		result.Related = append(result.Related, related)
		links = append(links, fmt.Sprintf("[%s](%d)", sarif.Literal(phrase.Inert(e.Label)).Text, related.ID))
	}
	if len(links) > 0 {
		result.Message.Text += "\nEvidence: " + strings.Join(links, ", ")
	}
	r.Results = append(r.Results, result)
}

// fingerprint is for the finding of a search, whose steps and message change with the seed.
func (r *sarifRun) fingerprint(about string) string {
	r.occurrences[about]++
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, about, " ", r.occurrences[about])))
}

func (r *sarifRun) codeFlows(f verdict.Finding) []sarif.CodeFlow {
	if len(f.Steps) == 0 {
		return nil
	}
	var flow sarif.ThreadFlow
	for i, step := range f.Steps {
		at := r.at(f.File, max(f.Line, 1))
		if len(step.Events) > 0 && step.Events[0].File == f.File {
			at = r.at(f.File, max(step.Events[0].Line, 1))
		}
		at.Message = sarif.Literal(phrase.Inert(stepSentence(step) + f.LoopRemark(i)))
		flow.Steps = append(flow.Steps, sarif.Step{Order: i + 1, Location: at})
	}
	return []sarif.CodeFlow{{ThreadFlows: []sarif.ThreadFlow{flow}}}
}

// stepSentence gives a step and what it did, on one line.
func stepSentence(step verdict.Step) string {
	title := phrase.StepTitle(step)
	if step.Fault {
		title += " (fault)"
	}
	var effects []string
	for _, change := range step.Changes {
		effects = append(effects, phrase.ChangeText(change))
	}
	effects = append(effects, step.Notes...)
	for i := 0; i < len(step.Events) && len(step.Notes) == 0; i++ {
		effects = append(effects, "emits "+phrase.EventText(&step.Events[i]))
	}
	return strings.Join(append([]string{title}, effects...), "; ")
}

// invocation carries the summary, and what is wrong with the inputs.
func (r *sarifRun) invocation(report *verdict.Report, unfit int) sarif.Invocation {
	invocation := sarif.Invocation{Successful: report.Verdict != verdict.Inconclusive && len(report.Doubts)+len(report.Errors) == 0}
	notify := func(level verdict.Severity, problems ...verdict.Problem) {
		for _, problem := range problems {
			notification := sarif.Notification{Level: string(level), Message: sarifText(problem.Message)}
			if problem.File != "" {
				notification.Locations = []sarif.Location{r.at(problem.File, problem.Line)}
			}
			invocation.Notifications = append(invocation.Notifications, notification)
		}
	}
	level := verdict.Note
	if !invocation.Successful {
		level = verdict.Error
	}
	notify(level, verdict.Problem{Message: plaintext.Summary(report)})
	if unfit > 0 {
		notify(verdict.Warning, verdict.Problem{Message: phrase.Count(unfit, "more finding") + " left out, since GitHub takes at most " + phrase.Count(mostResults, "result")})
	}
	notify(verdict.Error, report.Errors...)
	notify(verdict.Warning, report.Warnings...)
	return invocation
}
