package checker

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
)

// judge is the sink of one unit: it runs the monitor, and keeps what comes of it.
type judge struct {
	run     *run
	unit    logfile.Unit
	monitor *monitor.Monitor
	state   *monitor.State
	watcher Watcher

	remarks
	findings []Finding
	// kept and omitted count findings by rule; occurrences by what they are about.
	kept, omitted   map[string]int
	occurrences     map[[sha256.Size]byte]int
	gaps            map[string]monitor.Gap
	threads, events int
	// strangers counts the events of a kind that no policy knows.
	strangers int
	// textless lists the kinds that came without their text, as in a redacted trace.
	textless       []events.Kind
	omittedFailure bool
}

var kindsWithText = []events.Kind{events.PromptRecorded, events.ReplyRecorded, events.ToolCall}

func (r *run) judge(unit logfile.Unit) *judge {
	j := &judge{
		run: r, unit: unit, monitor: r.program.Monitor(), state: monitor.NewLongState(),
		kept: map[string]int{}, omitted: map[string]int{}, occurrences: map[[sha256.Size]byte]int{}, gaps: map[string]monitor.Gap{},
	}
	j.monitor.Redact, j.monitor.Explain = r.options.Redact, r.options.Observe != nil
	if r.options.Watch != nil {
		j.watcher = r.options.Watch()
	}
	j.fail(unit.Read(logfile.Options{Text: r.program.ReadsText() || r.options.Observe != nil}, j))
	j.endTrace()
	for _, rule := range r.program.Rules {
		if kind, ok := j.monitor.Unswept[rule]; ok {
			j.Warn(rule.Position.FileName(), rule.Position.Line, fmt.Sprintf(
				"%s: a %s event has no value for `per`, so it was the deadline of no open key; `sweep: true` makes it the deadline of all", rule.ID, kind))
		}
	}
	return j
}

// Emit implements logfile.Sink.
func (j *judge) Emit(emitted *events.Event) {
	if j.run.halted.Load() || emitted.Kind != events.NewTrace && j.unit.Threads == nil && !j.run.options.Shard.takes(emitted, j.unit) {
		return
	}
	if j.watcher != nil {
		j.watcher.Event(emitted)
	}
	if emitted.Kind == events.NewTrace {
		j.endTrace()
		return
	}
	if emitted.Text != "" && (emitted.Digest == "" || emitted.Length == 0) {
		measured := *emitted
		measured.Measure()
		emitted = &measured
	}
	j.events++
	if emitted.Text == "" && emitted.Length > 0 && slices.Contains(kindsWithText, emitted.Kind) && !slices.Contains(j.textless, emitted.Kind) {
		j.textless = append(j.textless, emitted.Kind)
	}
	violations, err := j.monitor.Step(j.state, emitted)
	if !j.monitor.Understood() {
		j.strangers++
		j.Ignore("kind " + string(emitted.Kind))
	}
	if err != nil {
		j.failToEvaluate(emitted, err)
	}
	for _, violation := range violations {
		j.record(violation, Severity(violation.Rule.Severity))
	}
	if observe := j.run.options.Observe; observe != nil {
		observe(emitted, changesOf(j.monitor.Changes, violations))
	}
}

func (j *judge) failToEvaluate(event *events.Event, err error) {
	if errors.Is(err, expr.ErrCostly) {
		j.run.halted.Store(true)
	} else if failure, ok := errors.AsType[*source.Error](err); ok && j.run.options.Redact {
		err = failure.Errorf("the cause may quote the log, so --redact leaves it out")
	}
	j.failAt(event, err)
}

func changesOf(changed []monitor.Change, violations []monitor.Violation) []Change {
	var changes []Change
	for _, change := range changed {
		changes = append(changes, Change(change))
	}
	for _, violation := range violations {
		changes = append(changes, Change{Name: violation.Rule.ID, From: "holds", To: "violated"})
	}
	return changes
}

func (j *judge) endTrace() {
	// The log may go on, so an open obligation is no more than a note.
	for _, violation := range j.monitor.Open(j.state) {
		violation.Message += " (still open at the end of the log)"
		j.record(violation, Note)
	}
	for id, gap := range j.run.program.Undecided(j.state) {
		j.gaps[id] = j.gaps[id].Join(gap)
	}
	j.threads += len(j.state.Threads())
	j.state.Close()
	j.state = monitor.NewLongState()
	clear(j.occurrences)
}

func (j *judge) record(violation monitor.Violation, severity Severity) {
	finding := newFinding(violation, severity)
	finding.Fingerprint = j.fingerprint(violation)
	switch {
	case j.run.accepted[finding.Fingerprint] > 0:
	case j.kept[finding.Rule] < j.run.options.MaxFindings:
		j.kept[finding.Rule]++
	default:
		j.omitted[finding.Rule]++
		j.omittedFailure = j.omittedFailure || severity.Reaches(j.run.options.FailOn)
		return
	}
	j.findings = append(j.findings, finding)
}

// fingerprint leaves out files and lines, which change when a log moves or grows.
func (j *judge) fingerprint(v monitor.Violation) string {
	about := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", v.Rule.ID, v.Thread, v.Subject))
	j.occurrences[about]++
	sum := sha256.Sum256(fmt.Append(about[:], j.occurrences[about]))
	return hex.EncodeToString(sum[:12])
}

func newFinding(v monitor.Violation, severity Severity) Finding {
	at := v.Evidence[len(v.Evidence)-1]
	finding := Finding{Rule: v.Rule.ID, Severity: severity, Message: v.Message, Thread: v.Thread, File: at.File, Line: at.Line}
	for _, evidence := range v.Evidence {
		finding.Evidence = append(finding.Evidence, Evidence(evidence))
	}
	return finding
}
