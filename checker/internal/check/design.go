package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reentry/reentry/checker/internal/conform"
	"github.com/reentry/reentry/checker/internal/judge"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/design"
	"github.com/reentry/reentry/spec/policy"
)

// DefaultMaxDesignStates is the default of Options.MaxDesignStates.
const DefaultMaxDesignStates = conform.DefaultMaxStates

func isConformance(rule *policy.Rule) bool { return rule.ID == design.Conforms }

// withDesign returns the model of the options' design, if any, and the policies with its rule among them.
func withDesign(options Options) (*conform.Model, []*spec.Policy, error) {
	policies := options.Policies
	if options.Design == nil {
		return nil, policies, nil
	}
	if options.MaxDesignStates < 0 {
		return nil, nil, errors.New("a bound on states cannot be negative")
	}
	if !slices.ContainsFunc(policies, func(p *spec.Policy) bool { return slices.ContainsFunc(p.Compiled().Rules, isConformance) }) {
		policies = append(slices.Clip(policies), spec.Conformance())
	}
	model, err := conform.NewModel(options.Design.Compiled(), options.MaxDesignStates)
	if err == nil {
		model.Redact = options.Redact
	}
	return model, policies, err
}

// compareWithDesign judges the threads of the trace that is ending.
func (s *sink) compareWithDesign() {
	index := slices.IndexFunc(s.run.program.Rules, isConformance)
	for _, outcome := range s.trace.Compare() {
		s.triggered[index] += outcome.Compared
		switch {
		case outcome.Err != nil:
			s.FailAt(outcome.Stop, outcome.Err)
		case outcome.Bound != "":
			s.bounded = append(slices.Clip(s.bounded), boundedThreads{outcome.Bound, verdict.Problem{File: outcome.Stop.File, Line: outcome.Stop.Line, Message: "a " + string(outcome.Stop.Kind)}, 1})
		case outcome.Finding != nil:
			s.keep(judge.Adopt(*outcome.Finding, s.run.program.Rules[index], outcome.Stop))
		}
	}
}

// boundedThreads counts the threads that one bound kept from being compared to their end.
type boundedThreads struct {
	bound   string
	first   verdict.Problem
	threads int
}

func (t *tally) addBounded(bounded []boundedThreads) {
	for _, b := range bounded {
		if i := slices.IndexFunc(t.bounded, func(other boundedThreads) bool { return other.bound == b.bound }); i >= 0 {
			t.bounded[i].threads += b.threads
		} else {
			t.bounded = append(t.bounded, b)
		}
	}
}

// doubtDesign keeps a check from passing if a thread was left undecided, or none was compared.
func (t *tally) doubtDesign() {
	name := t.run.model.Name()
	for _, b := range t.bounded {
		others := ""
		if b.threads > 1 {
			others = fmt.Sprintf("; this bound stopped %d threads", b.threads)
		}
		t.Doubt("%s is past what %s can decide, since %s%s", b.first, name, b.bound, others)
	}
	if t.Rule(design.Conforms).Triggered == 0 && len(t.Doubts) == 0 && t.run.options.Shard.Count <= 1 {
		t.Doubt("no event has a kind that the design %s emits, so nothing was compared with it", name)
	}
}
