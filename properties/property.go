package properties

import (
	"context"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/internal/explore"
)

// Property returns a property for rapid, of which one test case is one interleaving
// of the subject. Give it to [rapid.MakeFuzz] for coverage-guided fuzzing, or call it
// from a property that draws the subject itself.
//
// Each step is a draw, so rapid shrinks the steps and keeps them in its fail files.
// What rapid ends with is minimised once more, and logged as a report.
//
// Of the options it uses Steps, MaxFaults and FailOn. One run cannot tell that a
// rule never triggers, so prefer [RapidCheck] to rapid.Check.
func Property(subject Subject, options Options) func(*rapid.T) {
	return newProperty(subject, options).check
}

// RapidCheck is [rapid.Check] of a [Property], so rapid's flags set the seed and the
// number of runs. Like [Check], it also fails the test if the runs triggered no rule,
// or not each that Options.Require lists.
func RapidCheck(t rapid.TB, subject Subject, options Options) {
	t.Helper()
	p := newProperty(subject, options)
	if p.err != nil {
		t.Fatalf("properties: %v", p.err)
		return
	}
	rapid.Check(t, p.check)
	if !t.Failed() {
		requirePass(t, p.conclude())
	}
}

// RapidFuzz makes f a fuzz test of a [Property]. It gives the fuzzer varied runs to start
// from, which a plain `go test` runs too. Options.Seed decides them.
func RapidFuzz(f *testing.F, subject Subject, options Options) {
	f.Helper()
	const starts = 32
	p := newProperty(subject, options)
	if p.err != nil {
		f.Fatalf("properties: %v", p.err)
	}
	for _, input := range explore.FuzzInputs(starts, options.Seed, p.sample.plan.Steps) {
		f.Add(input)
	}
	f.Fuzz(rapid.MakeFuzz(p.check))
}

// property is a sample whose runs rapid draws.
type property struct {
	subject Subject
	// err says why there is no sample.
	err error

	mu     sync.Mutex
	sample *sample
	totals explore.Result[run]
	// tolerated has the rules that were violated below FailOn.
	tolerated map[string]bool
}

func newProperty(subject Subject, options Options) *property {
	p := &property{subject: subject, tolerated: map[string]bool{}, totals: explore.Result[run]{Fired: map[string]int{}}}
	p.sample, p.err = subject.open(Options{Steps: options.Steps, MaxFaults: options.MaxFaults, FailOn: options.FailOn, Require: options.Require})
	return p
}

func (p *property) check(t *rapid.T) {
	t.Helper()
	if p.err != nil {
		t.Fatalf("properties: %v", p.err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	drawn, err := explore.Draw(t, p.sample.source.start, p.sample.plan, p.fails)
	if err != nil {
		t.Fatalf("properties: %v", err)
	}
	p.totals.Count(drawn)
	if len(drawn.Failed) == 0 {
		return
	}
	// rapid formats a log line only for the test cases that it shows, so the many
	// failures that it meets while it shrinks are not minimised.
	t.Logf("\n%s", onDemand(func() string { return p.explain(drawn) }))
	// rapid takes a failure whose message changes for a flaky one, so the details stay in the log.
	if id := drawn.Failed[0]; id != explore.Broken {
		t.Fatalf("%s is violated", id)
	}
	t.Fatalf("an error ended the run")
}

type onDemand func() string

func (text onDemand) String() string { return text() }

// fails reports whether a failure of this id fails the test, and makes a note of one that does not.
func (p *property) fails(id string) bool {
	s := p.sample
	if id == explore.Broken || s.report.Rules[slices.Index(s.ids, id)].Severity.Reaches(s.options.FailOn) {
		return true
	}
	if !p.tolerated[id] {
		p.tolerated[id] = true
		s.remark("%s is violated, but below Options.FailOn.", id)
	}
	return false
}

// explain minimises a failed run, and returns the report on it. It does so in a sample
// of its own, so that the same run gives the same report whichever others came before.
func (p *property) explain(failed explore.Run[run]) string {
	s, err := p.subject.open(p.sample.options)
	if err != nil {
		return err.Error()
	}
	ctx := context.Background()
	failure, err := explore.Minimise(ctx, s.source.start, s.plan, failed, failed.Failed[0])
	s.add(ctx, failure)
	if err != nil {
		s.fail(err)
	}
	// One run says nothing of which rules trigger, and its seed is rapid's to tell.
	summary := &checker.SearchSummary{Subject: s.report.Search.Subject, Remarks: s.report.Search.Remarks}
	return textOf(&checker.Report{Verdict: s.conclude().Verdict, Findings: s.report.Findings, Errors: s.report.Errors, Search: summary})
}

func (p *property) conclude() *checker.Report {
	summary := p.sample.report.Search
	summary.Runs, summary.Steps, summary.Seed = p.totals.Runs, p.totals.Steps, nil
	return p.sample.source.conclude(p.totals.Fired)
}
