// Package judge turns events into findings, one event at a time. Every command
// that applies rules to a trace does it through a Judge.
package judge

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/policy"
)

var lastProgram atomic.Pointer[monitor.Program]

// Link joins the rules of policies. It reuses the last program if it can, since
// planning one costs more than checking a short trace, and a test may check thousands.
func Link(policies []*spec.Policy) (*monitor.Program, error) {
	policies, err := spec.Select(policies, spec.Selection{})
	if err != nil {
		return nil, err
	}
	var rules []*policy.Rule
	for _, p := range policies {
		rules = append(rules, p.Compiled().Rules...)
	}
	same := func(a, b *policy.Rule) bool { return a.Severity == b.Severity && slices.Equal(a.Checks, b.Checks) }
	program := lastProgram.Load()
	if program == nil || !slices.EqualFunc(program.Rules, rules, same) {
		program = monitor.Link(rules)
		lastProgram.Store(program)
	}
	return program, nil
}

// Options say what a Judge keeps and shows.
type Options struct {
	// Redact keeps the conversation's text out of findings.
	Redact bool
	// Explain has the monitor note what each event changed.
	Explain bool
	// Long lets the judge move what it remembers to a temporary file. Such a judge
	// must be closed.
	Long bool
}

// Judge follows one trace, on one goroutine at a time. It keeps what the rules
// remember, and neither the events nor the findings.
type Judge struct {
	// Monitor has the counts of triggers, and what the latest event changed.
	Monitor *monitor.Monitor

	program *monitor.Program
	state   *monitor.State
	seen    occurrences
	// aside takes the steps that are only tried or overheard, so that they count as no triggers.
	aside *monitor.Monitor
}

// New returns a judge at the start of a trace.
func New(program *monitor.Program, options Options) *Judge {
	j := &Judge{Monitor: program.Monitor(), program: program, state: &monitor.State{}, seen: occurrences{}}
	j.Monitor.Redact, j.Monitor.Explain = options.Redact, options.Explain
	if options.Long {
		j.state = monitor.NewLongState()
	}
	return j
}

// Step takes the next event, which it neither changes nor keeps, and returns the
// findings that it causes. If an expression fails, the other rules still run.
func (j *Judge) Step(event *events.Event) ([]verdict.Finding, error) {
	violations, err := j.Monitor.Step(j.state, j.Measured(event))
	return j.seen.findings(violations, nil), err
}

// Measured returns the event as the rules see it: with the digest and length of its
// text. Text that is still in the log stays there, until a rule reads it.
func (j *Judge) Measured(event *events.Event) *events.Event {
	if event.Text == "" || event.Digest != "" && event.Length != 0 {
		return event
	}
	measured := *event
	measured.Measure()
	return &measured
}

// Try returns the findings that the events would cause if they came next, and
// leaves the judge as it was.
func (j *Judge) Try(next ...events.Event) (findings []verdict.Finding, err error) {
	var violations []monitor.Violation
	j.state.Trial(func() {
		for i := range next {
			found, failure := j.uncounted().Step(j.state, j.Measured(&next[i]))
			violations, err = append(violations, found...), errors.Join(err, failure)
		}
	})
	return occurrences{}.findings(violations, j.seen), err
}

// Overhear takes an event of a thread that another judge has, for what it shares with this one's.
func (j *Judge) Overhear(event *events.Event) { j.uncounted().Overhear(j.state, j.Measured(event)) }

func (j *Judge) uncounted() *monitor.Monitor {
	if j.aside == nil {
		j.aside = j.program.Monitor()
		j.aside.Redact = j.Monitor.Redact
	}
	return j.aside
}

// Open returns a finding for each obligation that is still open, with the severity
// of its rule. It leaves the judge as it was.
func (j *Judge) Open() []verdict.Finding {
	return occurrences{}.findings(j.Monitor.Open(j.state), j.seen)
}

// Adopt gives a rule and a fingerprint to a finding that was made elsewhere, about an event. A thread may have one of each rule.
func Adopt(finding verdict.Finding, rule *policy.Rule, about *events.Event) verdict.Finding {
	finding.Rule, finding.Severity = rule.ID, verdict.Severity(rule.Severity)
	finding.Fingerprint = occurrences{}.fingerprint(rule.ID, about.Thread, monitor.Subject(about), nil)
	return finding
}

// Undecided returns, by rule id, what the trace so far cannot show.
func (j *Judge) Undecided() map[string]monitor.Gap { return j.program.Undecided(j.state) }

// Threads counts the threads so far.
func (j *Judge) Threads() int { return j.state.ThreadCount() }

// Close ends the use of a judge, and frees what a long one holds outside memory.
func (j *Judge) Close() {
	j.state.Close()
	j.Monitor.Release()
	j.Monitor = nil
}

// occurrences counts findings by what they are about, so that two alike get different fingerprints.
type occurrences map[[sha256.Size]byte]int

// findings counts the violations in o, on top of those in earlier.
func (o occurrences) findings(violations []monitor.Violation, earlier occurrences) []verdict.Finding {
	var findings []verdict.Finding
	for _, v := range violations {
		finding := Finding(v)
		finding.Fingerprint = o.fingerprint(v.Rule.ID, v.Thread, v.Subject, earlier)
		findings = append(findings, finding)
	}
	return findings
}

// fingerprint leaves out files and lines, which change when a log moves or grows.
func (o occurrences) fingerprint(rule, thread, subject string, earlier occurrences) string {
	about := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", rule, thread, subject))
	o[about]++
	sum := sha256.Sum256(fmt.Append(about[:], earlier[about]+o[about]))
	return hex.EncodeToString(sum[:12])
}

// Finding words a violation that has evidence. It gives no fingerprint.
func Finding(v monitor.Violation) verdict.Finding {
	at := v.Evidence[len(v.Evidence)-1]
	finding := verdict.Finding{Rule: v.Rule.ID, Severity: verdict.Severity(v.Rule.Severity), Message: v.Message, Thread: v.Thread, File: at.File, Line: at.Line}
	for _, evidence := range v.Evidence {
		finding.Evidence = append(finding.Evidence, verdict.Evidence(evidence))
	}
	return finding
}
