package restore

import (
	"fmt"

	"github.com/reentry/reentry/checker/internal/judge"
	"github.com/reentry/reentry/checker/internal/remarks"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// sink sorts the events of one unit into threads.
type sink struct {
	remarks.Remarks
	options Options
	threads []*Thread
	// byName and judge belong to the trace that is being read.
	byName map[string]*Thread
	judge  *judge.Judge
}

// readUnit returns the threads of a unit that show a restart, and tells the report of the others.
func readUnit(unit logfile.Unit, options Options, report *Report) (threads []*Thread) {
	s := &sink{options: options}
	s.startTrace()
	err := unit.Read(logfile.Options{Gate: true, Version: options.Version, Thread: options.Thread, Cursor: options.Cursor}, s)
	s.endTrace()
	s.Fail(err)
	for _, t := range s.threads {
		switch {
		case err != nil:
		case t.unstored:
			report.Unstored = append(report.Unstored, t.Name)
		case t.blindIn != "" && (t.cursor == nil || t.cursor.OK):
			s.Fail(fmt.Errorf("%s: this log cannot show what a restart restores; add the stored log of thread %s", t.blindIn, t.Name))
		case options.Cursor != "" && t.cursor == nil && t.findings.refusals == nil:
			s.Fail(fmt.Errorf("the logs of thread %q do not say whether the cursor %q resolves", t.Name, options.Cursor))
		case t.showsNothing() && options.Thread == "":
		case t.showsNothing():
			s.Fail(fmt.Errorf("the trace of thread %q has no prompt, so it cannot show what a restart restores", t.Name))
		case options.Version != "" && t.version != options.Version && t.blindIn == "" && t.findings.refusals == nil:
			s.Fail(fmt.Errorf("a trace cannot show what release %q would restore; name the agent's own logs of thread %q", options.Version, t.Name))
		default:
			threads = append(threads, t)
		}
	}
	report.Errors = append(report.Errors, s.Errors...)
	report.Warnings = append(report.Warnings, s.Warnings()...)
	return threads
}

func (s *sink) startTrace() {
	s.byName, s.judge = map[string]*Thread{}, judge.New(rulesOnTheWay(), judge.Options{Redact: s.options.Redact})
}

func (s *sink) endTrace() {
	for _, finding := range s.judge.Open() {
		t := s.byName[finding.Thread]
		t.findings.add(finding, &events.Event{Kind: finding.Evidence[len(finding.Evidence)-1].Kind}, nil)
	}
}

// Emit implements logfile.Sink.
func (s *sink) Emit(event *events.Event) {
	if event.Kind == events.NewTrace {
		s.endTrace()
		s.startTrace()
		return
	}
	if s.options.Thread != "" && event.Thread != s.options.Thread {
		return
	}
	t := s.byName[event.Thread]
	if t == nil {
		t = &Thread{Name: event.Thread}
		s.byName[t.Name], s.threads = t, append(s.threads, t)
	}
	item := t.follower.Apply(event)
	t.note(event, s.options.Cursor)
	findings, err := s.judge.Step(event)
	s.Fail(err)
	for _, finding := range findings {
		t.findings.add(finding, event, item)
	}
}
