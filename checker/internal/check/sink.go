package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reentry/reentry/checker/internal/conform"
	"github.com/reentry/reentry/checker/internal/judge"
	"github.com/reentry/reentry/checker/internal/remarks"
	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
)

// sink takes the events of one unit to a judge, and keeps what comes of them.
type sink struct {
	run     *run
	unit    logfile.Unit
	judge   *judge.Judge
	watcher Watcher
	// trace is nil unless there is a design, and bounded has the threads that it could not decide.
	trace   *conform.Trace
	bounded []boundedThreads
	remarks.Remarks

	findings []verdict.Finding
	origins  origins
	// kept and omitted count findings by rule.
	kept, omitted  map[string]int
	omittedFailure bool
	// triggered, which runs parallel to the rules, gaps and threads cover the traces that have ended.
	triggered       []int
	gaps            map[string]monitor.Gap
	threads, events int
	// strangers counts the events of a kind that no policy knows.
	strangers int
	// textless lists the kinds that came without their text, as in a redacted trace.
	textless []events.Kind
}

var kindsWithText = []events.Kind{events.PromptRecorded, events.ReplyRecorded, events.ToolCall, events.ToolResult, events.ItemRecorded}

func (r *run) newSink(unit logfile.Unit) *sink {
	s := &sink{
		run: r, unit: unit, triggered: make([]int, len(r.program.Rules)),
		kept: map[string]int{}, omitted: map[string]int{}, gaps: map[string]monitor.Gap{},
	}
	s.startTrace()
	return s
}

func (r *run) read(unit logfile.Unit) *sink {
	s := r.newSink(unit)
	if r.options.Watch != nil {
		s.watcher = r.options.Watch()
	}
	s.Fail(unit.Read(logfile.Options{Text: r.program.ReadsText() || r.options.Observe != nil || r.model != nil && r.model.ReadsText()}, s))
	s.endTrace()
	s.judge.Close()
	s.judge, s.trace, s.origins = nil, nil, origins{}
	return s
}

// Emit implements logfile.Sink.
func (s *sink) Emit(event *events.Event) { s.take(event) }

// take returns the findings that an event causes.
func (s *sink) take(event *events.Event) []verdict.Finding {
	if event.Kind == events.TraceWarning {
		s.Warn(event.File, event.Line, event.Detail)
		return nil
	}
	if s.run.halted.Load() {
		return nil
	}
	if event.Kind != events.NewTrace && s.unit.Threads == nil && !s.run.options.Shard.takes(event, s.unit) {
		s.judge.Overhear(event)
		return nil
	}
	if event.Kind == events.NewTrace {
		s.endTrace()
		s.judge.Close()
		s.startTrace()
	}
	if s.watcher != nil {
		s.watcher.Event(event)
	}
	if event.Kind == events.NewTrace {
		return nil
	}
	event = s.judge.Measured(event)
	s.events++
	s.origins.note(event)
	if event.Text == "" && event.Unread == nil && event.Length > 0 && slices.Contains(kindsWithText, event.Kind) && !slices.Contains(s.textless, event.Kind) {
		s.textless = append(s.textless, event.Kind)
	}
	findings, err := s.judge.Step(event)
	inDesign := s.trace != nil && s.trace.Add(event)
	if !s.judge.Monitor.Understood() && !inDesign {
		s.strangers++
		s.Ignore("kind " + string(event.Kind))
	}
	if err != nil {
		s.failToEvaluate(event, err)
	}
	for _, finding := range findings {
		s.keep(finding)
	}
	if observe := s.run.options.Observe; observe != nil {
		observe(event, changesOf(s.judge.Monitor.Changes, findings))
	}
	return findings
}

func (s *sink) failToEvaluate(event *events.Event, err error) {
	if errors.Is(err, expr.ErrCostly) {
		s.run.halted.Store(true)
	} else if failure, ok := errors.AsType[*source.Error](err); ok && s.run.options.Redact {
		err = failure.Errorf("the cause may quote the log, so --redact leaves it out")
	}
	s.FailAt(event, err)
}

func changesOf(changed []monitor.Change, findings []verdict.Finding) []verdict.Change {
	var changes []verdict.Change
	for _, change := range changed {
		changes = append(changes, verdict.Change(change))
	}
	for _, finding := range findings {
		changes = append(changes, verdict.Change{Name: finding.Rule, From: "holds", To: "violated"})
	}
	return changes
}

// startTrace takes a new judge. A unit that has no Read is fed by a caller, who may want to Try events.
func (s *sink) startTrace() {
	s.origins = origins{redact: s.run.options.Redact, firstFinding: len(s.findings)}
	s.judge = judge.New(s.run.program, judge.Options{Redact: s.run.options.Redact, Explain: s.run.options.Observe != nil, Long: s.unit.Read != nil})
	if s.run.model != nil {
		s.trace = s.run.model.NewTrace()
	}
}

// endTrace adds up what the judge has seen, and leaves the judge usable.
func (s *sink) endTrace() {
	if s.trace != nil {
		s.compareWithDesign()
	}
	// The log may go on, so an open obligation is no more than a note.
	for _, finding := range s.judge.Open() {
		if s.run.growing {
			break
		}
		finding.Severity, finding.Message = verdict.Note, finding.Message+" (still open at the end of the log)"
		s.keep(finding)
	}
	for id, gap := range s.judge.Undecided() {
		s.gaps[id] = s.gaps[id].Join(gap)
	}
	for i, rule := range s.run.program.Rules {
		s.triggered[i] += s.judge.Monitor.Triggered[i]
		if kind, ok := s.judge.Monitor.Unswept[rule]; ok {
			s.Warn(rule.Position.FileName(), rule.Position.Line, fmt.Sprintf(
				"%s: a %s event has no value for `per`, so it was the deadline of no open key; `sweep: true` makes it the deadline of all", rule.ID, kind))
		}
	}
	s.origins.fill(s.findings)
	s.threads += s.judge.Threads()
}

func (s *sink) keep(finding verdict.Finding) {
	accepted := s.run.accepted[finding.Fingerprint] > 0
	if counter, ok := s.watcher.(Counter); ok {
		counter.Found(finding, accepted)
	}
	switch {
	case accepted:
	case s.kept[finding.Rule] < s.run.options.MaxFindings:
		s.kept[finding.Rule]++
	default:
		s.omitted[finding.Rule]++
		s.omittedFailure = s.omittedFailure || finding.Severity.Reaches(s.run.options.FailOn)
		return
	}
	s.findings = append(s.findings, finding)
}
