// Package diff compares what a restart gives the model before and after a rewrite of
// its logs. It restores both sides, pairs their sessions, and states each comparison as
// events. Policies judge those as they judge any trace.
package diff

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reentry/reentry/checker/internal/check"
	"github.com/reentry/reentry/checker/internal/restore"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events/logs"
	"github.com/reentry/reentry/events/parallel"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
)

// Options say which sessions to compare, and how to judge them.
type Options struct {
	// Judge has the policies, whose parameters say what the rewrite is meant to do. Of the
	// built-in rules, only those that are about a rewrite apply. Its Shard is not used.
	Judge check.Options
	// Thread, if set, is the one earlier session to compare: its id, or a start of it that no other shares.
	Thread string
	// Pairs, if not empty, maps each earlier session to compare to its later one, named in the same way.
	Pairs map[string]string
	// Version, if set, is the host release that restarts.
	Version string
	// Agent, if set, is asked what the model gets on each side, in place of the loader.
	Agent restore.Agent
}

// Rules lists the built-in rules that are about a rewrite.
var Rules = []string{"session-loads", "rewrite-keeps-context"}

// Logs compares the logs at two paths. The error is for wrong options; sessions that
// cannot be read or paired are in the report's Errors.
func Logs(beforePath, afterPath string, options Options) (*verdict.Report, error) {
	if beforePath == "-" && afterPath == "-" {
		return nil, errors.New("only one side can come from standard input")
	}
	judged, err := aboutRewrites(options.Judge)
	if err != nil {
		return nil, err
	}
	restart := restore.Options{Version: options.Version, Redact: judged.Redact}
	before, after := &side{path: beforePath}, &side{path: afterPath}
	parallel.Each(2, func(i int) { []*side{before, after}[i].read(restart) })
	defer before.inputs.Close()
	defer after.inputs.Close()

	problems := slices.Concat(before.report.Errors, after.report.Errors)
	pairs, unpaired := pairUp(before, after, options)
	if len(problems) == 0 {
		problems = verdict.Problems(unpaired...)
	} else {
		// The session may be in the log that could not be read.
		pairs = slices.DeleteFunc(pairs, func(p *pair) bool { return p.after == nil })
	}
	if options.Agent != nil {
		restart.Agent = options.Agent
		if failures := slices.Concat(before.ask(restart, pairs), after.ask(restart, pairs)); len(failures) > 0 {
			pairs, problems = nil, append(problems, failures...)
		}
	}
	parallel.Each(len(pairs), func(i int) { pairs[i].compare() })

	summary := &verdict.DiffSummary{}
	if touched := slices.DeleteFunc(slices.Clone(pairs), (*pair).untouched); len(touched) > 0 {
		summary.Untouched, pairs = len(pairs)-len(touched), touched
	}
	var sources []check.Source
	for _, p := range pairs {
		sources = append(sources, p.tell)
	}
	files := len(before.inputs.Files) + len(after.inputs.Files)
	report, err := check.Made(sources, files, problems, slices.Concat(before.report.Warnings, after.report.Warnings), judged)
	if err != nil {
		return nil, err
	}
	byThread := map[string][]verdict.Finding{}
	for _, f := range report.Findings {
		byThread[f.Thread] = append(byThread[f.Thread], f)
	}
	for _, p := range pairs {
		if len(p.told) > 0 {
			summary.Sessions = append(summary.Sessions, p.summary(byThread[p.before.Name], judged.Redact))
		}
	}
	report.Diff = summary
	if len(pairs) > 0 && report.Verdict == verdict.Pass && !slices.ContainsFunc(pairs, (*pair).hadContext) {
		report.Doubts = append(report.Doubts, "the model got nothing before the rewrite, so nothing was compared")
		report.Verdict = verdict.Of(false, true)
	}
	return report, nil
}

// aboutRewrites leaves out the built-in rules that no event of a comparison concerns, even
// where a config that is shared with other commands requires them.
func aboutRewrites(options check.Options) (check.Options, error) {
	var others []string
	for _, p := range options.Policies {
		for _, rule := range p.Compiled().Rules {
			if builtin.Holds(rule) && !slices.Contains(Rules, rule.ID) {
				others = append(others, rule.ID)
			}
		}
	}
	var err error
	options.Policies, err = spec.Select(options.Policies, spec.Selection{Skip: others})
	options.Require = slices.DeleteFunc(slices.Clone(options.Require), func(id string) bool { return slices.Contains(others, id) })
	options.Shard = check.Shard{}
	return options, err
}

// side is the logs from before the rewrite, or from after it.
type side struct {
	path    string
	inputs  *logs.Inputs
	threads []*restore.Thread
	// report has what could not be read.
	report *restore.Report
}

func (s *side) read(options restore.Options) {
	s.inputs = logs.Find([]string{s.path})
	s.inputs.PassOverBackups()
	// With no thread to choose, the options cannot be wrong.
	s.report, _ = restore.Read(s.inputs, options, func(t *restore.Thread) { s.threads = append(s.threads, t) })
	if len(s.inputs.Files) == 0 && len(s.report.Errors) == 0 && s.inputs.PassedOver > 0 {
		s.report.Warnings = append(s.report.Warnings, verdict.Problem{File: s.path, Message: "none of its files is a log"})
	}
}

// ask has the agent resume each of the side's sessions that is in a pair.
func (s *side) ask(options restore.Options, pairs []*pair) (problems []verdict.Problem) {
	paired := map[*restore.Thread]bool{}
	for _, p := range pairs {
		paired[p.before], paired[p.after] = true, true
	}
	for _, t := range s.threads {
		if !paired[t] {
			continue
		}
		err := t.Ask(options, s.inputs.Files, s.report)
		if err != nil {
			problems = append(problems, verdict.Problem{Message: fmt.Sprintf("%s: %v", s.path, err)})
		}
	}
	return problems
}
