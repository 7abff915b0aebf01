package checker

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/logs"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/suggest"
)

// DefaultMaxFindings is the number of findings of each rule that a report keeps by default.
const DefaultMaxFindings = 50_000

// Options say how logs and traces are judged.
type Options struct {
	// Policies hold the rules. Give spec.Builtin() for the built-in ones.
	Policies []*spec.Policy
	// FailOn is the least severity that fails the check. The default is Error.
	FailOn Severity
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

	// Observe, if set, sees each event in order, with the facts and obligations
	// that it changed. It must not keep the event.
	Observe func(event *events.Event, changes []Change)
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
	Done([]Finding)
}

// Check judges a trace. The error is for wrong options; what is wrong with the
// trace is in the report.
func Check(trace []events.Event, options Options) (*Report, error) {
	run, err := newRun(options)
	if err != nil {
		return nil, err
	}
	run.judgeAll([]logfile.Unit{{Read: func(_ logfile.Options, sink logfile.Sink) error {
		for _, event := range trace {
			sink.Emit(&event)
		}
		return nil
	}}})
	return run.conclude(), nil
}

// CheckLogs judges the logs and traces at the paths: files, folders, or "-" for
// standard input. An input that cannot be used is in the report's Errors, and
// the others are still checked.
func CheckLogs(paths []string, options Options) (*Report, error) {
	run, err := newRun(options)
	if err != nil {
		return nil, err
	}
	inputs := logs.Find(paths)
	defer inputs.Close()
	if options.Progress != nil {
		defer every(100*time.Millisecond, func() { options.Progress(inputs.Progress()) })()
	}
	run.report.Errors = problems(inputs.Errors)
	run.report.Logs.Files, run.report.Logs.PassedOver = len(inputs.Files), inputs.PassedOver
	run.judgeAll(slices.DeleteFunc(inputs.Units(), options.Shard.leavesOut))
	return run.conclude(), nil
}

// run is one check in progress.
type run struct {
	options Options
	program *monitor.Program
	// accepted counts the entries of the baseline, by fingerprint.
	accepted map[string]int
	// halted is set once an expression has gone over its limit, since it would at every event.
	halted atomic.Bool
	tally
}

func newRun(options Options) (*run, error) {
	switch shard := options.Shard; {
	case options.FailOn != "" && !slices.Contains(policy.Severities, string(options.FailOn)):
		return nil, suggest.Unknown("severity", string(options.FailOn), policy.Severities)
	case shard != Shard{} && (shard.Index < 1 || shard.Index > shard.Count):
		return nil, errors.New("a shard's index runs from 1 to its count")
	case options.MaxFindings < 0:
		return nil, errors.New("the cap on findings cannot be negative")
	}
	options.MaxFindings = cmp.Or(options.MaxFindings, DefaultMaxFindings)
	policies, err := spec.Select(options.Policies, spec.Selection{})
	if err != nil {
		return nil, err
	}
	var rules []*policy.Rule
	var ids []string
	for _, p := range policies {
		for _, rule := range p.Compiled().Rules {
			rules, ids = append(rules, rule), append(ids, rule.ID)
		}
	}
	if len(rules) == 0 {
		return nil, errors.New("no rule is in force, so nothing would be checked")
	}
	if err := suggest.FirstUnknown("required rule", options.Require, ids); err != nil {
		return nil, err
	}
	r := &run{options: options, program: link(rules), accepted: map[string]int{}, tally: newTally(rules)}
	for _, fingerprint := range options.Baseline {
		r.accepted[fingerprint]++
	}
	return r, nil
}

var lastProgram atomic.Pointer[monitor.Program]

// link reuses the last program if it can, since planning one costs more than
// checking a short trace, and a test may check thousands.
func link(rules []*policy.Rule) *monitor.Program {
	same := func(a, b *policy.Rule) bool { return a.Severity == b.Severity && slices.Equal(a.Checks, b.Checks) }
	program := lastProgram.Load()
	if program == nil || !slices.EqualFunc(program.Rules, rules, same) {
		program = monitor.Link(rules)
		lastProgram.Store(program)
	}
	return program
}

// judgeAll judges the units on all cores, and adds them up in their own order.
func (r *run) judgeAll(units []logfile.Unit) {
	workers := runtime.GOMAXPROCS(0)
	if r.options.Observe != nil {
		workers = 1
	}
	results := make([]chan *judge, len(units))
	for i := range results {
		results[i] = make(chan *judge, 1)
	}
	var next atomic.Int64
	for range workers {
		go func() {
			for i := int(next.Add(1) - 1); i < len(units); i = int(next.Add(1) - 1) {
				results[i] <- r.judge(units[i])
			}
		}()
	}
	for _, result := range results {
		j, earlier := <-result, len(r.report.Findings)
		r.add(j)
		if j.watcher != nil {
			j.watcher.Done(r.report.Findings[earlier:])
		}
	}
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
