// Package guard judges what is about to happen, so that a host can refuse it.
//
// A [Guard] answers one hook of an agent. It reads the session's logs into a judge as
// a check would, but for two things. Calls that were denied never ran, and are left
// out. And the restart with which a reader ends each thread is held back, since it
// has not happened. The guard then tries the call or prompt, and blames it only for
// findings that any other next event would not cause as well.
//
// [Guard.Stream] does the same for a framework that sends its own events.
package guard

import (
	"errors"
	"slices"

	"github.com/reentry/reentry/checker/internal/judge"
	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/source"
)

// Options say how a Guard judges.
type Options struct {
	Policies []*spec.Policy
	// Baseline holds the fingerprints of accepted findings.
	Baseline []string
	// Redact keeps the conversation's text out of the answers.
	Redact bool
	// Block stops a prompt that would otherwise get a warning, once.
	Block bool
	// Memory is the folder that remembers which warnings were given.
	Memory string
}

// Guard holds the rules in force.
type Guard struct {
	options Options
	program *monitor.Program
}

// New returns a Guard. The error is for wrong options.
func New(options Options) (*Guard, error) {
	program, err := judge.Link(options.Policies)
	if err != nil {
		return nil, err
	}
	return &Guard{options, program}, verdict.Criteria{}.Validate(ids(program.Rules))
}

func ids(rules []*policy.Rule) (all []string) {
	for _, rule := range rules {
		all = append(all, rule.ID)
	}
	return all
}

func (g *Guard) rule(id string) *policy.Rule {
	return g.program.Rules[slices.IndexFunc(g.program.Rules, func(rule *policy.Rule) bool { return rule.ID == id })]
}

func (g *Guard) newJudge() *judge.Judge {
	return judge.New(g.program, judge.Options{Redact: g.options.Redact, Long: true})
}

// notable drops notes, and the findings that the baseline accepts.
func (g *Guard) notable(findings []verdict.Finding) []verdict.Finding {
	return slices.DeleteFunc(findings, func(f verdict.Finding) bool {
		return f.Severity == verdict.Note || slices.Contains(g.options.Baseline, f.Fingerprint)
	})
}

// nothing is the kind of an event that does nothing, and that no policy can name.
const nothing events.Kind = " "

// blame returns the findings that an action would cause. It leaves out what is broken
// whatever comes next, such as a deadline that has passed, since to refuse the action mends none of that.
func (g *Guard) blame(j *judge.Judge, action ...events.Event) ([]verdict.Finding, error) {
	findings, err := j.Try(action...)
	findings = g.notable(findings)
	if len(findings) == 0 {
		return nil, err
	}
	// An expression that fails on this event finds nothing, and so excuses nothing.
	anyway, _ := j.Try(events.Event{Kind: nothing, Thread: action[0].Thread, Task: action[0].Task, Time: action[0].Time})
	return slices.DeleteFunc(findings, func(f verdict.Finding) bool {
		return slices.ContainsFunc(anyway, func(other verdict.Finding) bool { return other.Rule == f.Rule && other.Message == f.Message })
	}), err
}

func isError(f verdict.Finding) bool { return f.Severity == verdict.Error }

func errorsIn(findings []verdict.Finding) []verdict.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f verdict.Finding) bool { return !isError(f) })
}

// redacted keeps the cause of a failed expression, which may quote the log, from an answer that must not.
func (g *Guard) redacted(err error) error {
	failure, ok := errors.AsType[*source.Error](err)
	if ok && g.options.Redact {
		return failure.Errorf("the cause may quote the log, so --redact leaves it out")
	}
	return err
}
