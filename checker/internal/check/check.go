// Package check judges logs and traces. A run has the options and the rules. It
// reads each unit, a group of threads that belong together, into a sink with a judge
// of its own, so that units can be read at the same time. A tally adds up the sinks
// in the order of the units, and a report is thus the same on any number of cores.
package check

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reentry/reentry/checker/internal/conform"
	"github.com/reentry/reentry/checker/internal/judge"
	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/logs"
	"github.com/reentry/reentry/events/parallel"
	"github.com/reentry/reentry/spec"
)

// DefaultMaxFindings is the number of findings of each rule that a report keeps by default.
const DefaultMaxFindings = 50_000

// Options say how logs and traces are judged.
type Options struct {
	// Policies hold the rules. Give spec.Builtin() for the built-in ones.
	Policies []*spec.Policy
	// FailOn is the least severity that fails the check. The default is Error.
	FailOn verdict.Severity
	// Require lists rules that must be triggered for the check to pass.
	Require []string
	// Strict keeps the check from passing after a warning, an event of an unknown
	// kind, or a required rule that was not fully decided.
	Strict bool
	// Baseline holds the fingerprints of accepted findings. Each entry suppresses one.
	Baseline []string
	// Redact keeps the conversation's text out of the report.
	Redact bool
	// MaxFindings caps the findings kept for each rule.
	MaxFindings int
	// Shard, if set, checks only its share of the threads.
	Shard Shard
	// Design, if set, adds the rule conforms-to-design: each thread is a behaviour of
	// it. A thread is compared when its trace ends, or a Judge is asked for its Report.
	Design *spec.Design
	// MaxDesignStates is the most states of the Design that are tried for one event.
	MaxDesignStates int

	// Observe, if set, sees each event in order, with the facts and obligations
	// that it changed. It must not keep the event.
	Observe func(event *events.Event, changes []verdict.Change)
	// Watch, if set, makes a Watcher for each group of threads that are read
	// together. Unlike Observe, it lets groups be read at the same time.
	Watch func() Watcher
	// Progress, if set, is called now and then with the bytes read so far.
	Progress func(done, total int64)
}

// Watcher follows one group of threads through a check.
type Watcher interface {
	// Event sees each event in order, and must not keep it.
	Event(*events.Event)
	// Done takes the group's part of the report's findings. The groups are done one
	// at a time, in the order of the report.
	Done([]verdict.Finding)
}

// Counter is a Watcher that hears of every finding as it is made, whether or not the report lists it.
type Counter interface {
	// Found takes a finding of the trace being read. Accepted is set if the baseline has it.
	Found(finding verdict.Finding, accepted bool)
}

// Trace judges events that are in memory.
func Trace(trace []events.Event, options Options) (*verdict.Report, error) {
	run, err := newRun(options)
	if err != nil {
		return nil, err
	}
	return run.judgeAll([]logfile.Unit{{Read: func(_ logfile.Options, sink logfile.Sink) error {
		for _, event := range trace {
			sink.Emit(&event)
		}
		return nil
	}}}, run.newTally()), nil
}

// Logs judges the logs and traces at the paths.
func Logs(paths []string, options Options) (*verdict.Report, error) {
	run, err := newRun(options)
	if err != nil {
		return nil, err
	}
	inputs := logs.Find(paths)
	defer inputs.Close()
	if options.Progress != nil {
		defer every(100*time.Millisecond, func() { options.Progress(inputs.Progress()) })()
	}
	total := run.newTally()
	total.Errors = verdict.Problems(inputs.Errors...)
	total.Logs.Files, total.Logs.PassedOver = len(inputs.Files), inputs.PassedOver
	return run.judgeAll(slices.DeleteFunc(inputs.Units(), options.Shard.leavesOut), total), nil
}

// Source makes events for Made. It tells the sink of what it passes over, and its error
// is for input that could not be used.
type Source func(logfile.Sink) error

// Made judges the events of sources, each as a trace of its own. They come from this many
// files, with these problems.
func Made(sources []Source, files int, problems, warnings []verdict.Problem, options Options) (*verdict.Report, error) {
	run, err := newRun(options)
	if err != nil {
		return nil, err
	}
	var units []logfile.Unit
	for _, source := range sources {
		units = append(units, logfile.Unit{Read: func(_ logfile.Options, sink logfile.Sink) error { return source(sink) }})
	}
	total := run.newTally()
	total.Logs.Files, total.Errors, total.Warnings = files, problems, warnings
	return run.judgeAll(units, total), nil
}

// Growing judges units whose logs will go on, so an obligation that is still open is no finding.
func Growing(units []logfile.Unit, options Options) (*verdict.Report, error) {
	run, err := newRun(options)
	if err != nil {
		return nil, err
	}
	run.growing = true
	return run.judgeAll(slices.DeleteFunc(units, options.Shard.leavesOut), run.newTally()), nil
}

// run is one check in progress.
type run struct {
	options Options
	program *monitor.Program
	// model is nil unless there is a design.
	model *conform.Model
	// accepted counts the entries of the baseline, by fingerprint.
	accepted map[string]int
	// halted is set once an expression has gone over its limit, since it would at every event.
	halted  atomic.Bool
	growing bool
}

func newRun(options Options) (*run, error) {
	if shard := options.Shard; shard != (Shard{}) && (shard.Index < 1 || shard.Index > shard.Count) {
		return nil, errors.New("a shard's index runs from 1 to its count")
	}
	if options.MaxFindings < 0 {
		return nil, errors.New("the cap on findings cannot be negative")
	}
	options.MaxFindings = cmp.Or(options.MaxFindings, DefaultMaxFindings)
	model, policies, err := withDesign(options)
	if err != nil {
		return nil, err
	}
	program, err := judge.Link(policies)
	if err != nil {
		return nil, err
	}
	r := &run{options: options, program: program, model: model, accepted: map[string]int{}}
	for _, fingerprint := range options.Baseline {
		r.accepted[fingerprint]++
	}
	_, err = r.newBuilder()
	return r, err
}

func (r *run) newBuilder() (*verdict.Builder, error) {
	return verdict.NewBuilder(r.program.Rules, verdict.Criteria{FailOn: r.options.FailOn, Require: r.options.Require})
}

// judgeAll judges the units on all cores, and adds them up in their own order.
func (r *run) judgeAll(units []logfile.Unit, total *tally) *verdict.Report {
	workers := runtime.GOMAXPROCS(0)
	if r.options.Observe != nil {
		workers = 1
	}
	results := make([]chan *sink, len(units))
	for i := range results {
		results[i] = make(chan *sink, 1)
	}
	go parallel.Share(workers, len(units), func(_, i int) { results[i] <- r.read(units[i]) })
	for _, result := range results {
		s, earlier := <-result, len(total.Findings)
		total.add(s)
		if s.watcher != nil {
			s.watcher.Done(total.Findings[earlier:])
		}
	}
	return total.conclude()
}

// every calls tick at each interval, until the function that it returns is called.
func every(interval time.Duration, tick func()) (stop func()) {
	ticker, done := time.NewTicker(interval), make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for {
			select {
			case <-ticker.C:
				tick()
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		ticking.Wait()
	}
}
