package main

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/counterexample"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/config"
)

// designRun is what the commands that search a design share.
type designRun struct {
	settings *settings
	output   *output
	set      map[string]string
	// options holds --max-faults, and after prepare FailOn and Require too.
	options     checker.SearchOptions
	out, replay string
	config      config.Config
}

// bindDesign declares the flags that go with any search of a design.
func bindDesign(flags *pflag.FlagSet) *designRun {
	d := &designRun{set: pairsFlag(flags, "set", "set a parameter of the design, as `NAME=VALUE` (repeatable)")}
	flags.Func("max-faults", "inject at most `N` faults in one run (default: no bound)", func(text string) error {
		n, err := strconv.Atoi(text)
		if d.options.MaxFaults = &n; err != nil || n < 0 {
			return errors.New("give a whole number, 0 or more")
		}
		return nil
	})
	flags.StringVar(&d.out, "out", "", "save the first counterexample in this `FILE`, as a trace with its steps")
	flags.StringVar(&d.replay, "replay", "", "do not search, but take the steps saved in this `FILE`")
	d.settings = bindRules(flags)
	d.settings.bindVerdict(flags)
	d.output = bindOutput(flags)
	return d
}

// prepare reads the settings, and refuses an --out that cannot be written.
func (d *designRun) prepare() (err error) {
	if d.config, err = d.settings.load(); err != nil {
		return err
	}
	// The file's choice of rules is made for logs, and would drop a design's own.
	given := d.settings.flags
	d.config.Rules, d.config.Require, d.config.NoBuiltin = given.Rules, given.Require, given.NoBuiltin
	d.options.FailOn, d.options.Require, d.options.Redact = checker.Severity(d.config.FailOn), d.config.Require, d.config.Redact
	if d.out == "" || counterexample.IsAt(d.out) {
		return nil
	}
	return checkWritable(d.out)
}

// run loads a design, searches it or replays against it, and publishes the report.
// Ctrl-C ends the search's context.
func (d *designRun) run(paths []string, search func(context.Context, *spec.Design) (*checker.Report, error)) (status, error) {
	if len(paths) != 1 {
		return unusable, usagef("name one design")
	}
	if err := d.prepare(); err != nil {
		return unusable, err
	}
	design, err := d.config.LoadDesign(paths[0], d.set)
	if err != nil {
		return unusable, err
	}
	ctx, stop := interruptible()
	defer stop()
	var result *checker.Report
	if d.replay != "" {
		result, err = d.replayOn(ctx, design)
	} else {
		result, err = search(ctx, design)
	}
	if err != nil {
		return unusable, err
	}
	return d.publish(result)
}

// replayOn takes the saved steps under the saved settings, where no flag gives others.
func (d *designRun) replayOn(ctx context.Context, design *spec.Design) (*checker.Report, error) {
	saved, err := counterexample.Read(d.replay)
	if err != nil {
		return nil, err
	}
	if d.options.MaxFaults == nil {
		d.options.MaxFaults = saved.MaxFaults
	}
	for _, name := range slices.Sorted(maps.Keys(saved.Set)) {
		if _, given := d.set[name]; !given && slices.Contains(design.Compiled().Params, name) {
			d.set[name] = saved.Set[name]
			remark("using --set " + name + "=" + saved.Set[name] + ", as saved in " + d.replay)
		}
	}
	if design, err = d.config.LoadDesign(design.Compiled().File.Name, d.set); err != nil {
		return nil, err
	}
	return checker.Replay(ctx, design, checker.Finding{Rule: saved.Rule, Steps: saved.Steps, Loop: saved.Loop}, d.options)
}

func (d *designRun) publish(result *checker.Report) (status, error) {
	var unsaved error
	if finding, ok := counterexample.Choose(result.Findings, d.options.FailOn); ok && d.out != "" {
		saved := counterexample.Saved{Subject: result.Search.Subject, Set: d.set, MaxFaults: d.options.MaxFaults, Rule: finding.Rule, Steps: finding.Steps, Loop: finding.Loop}
		if unsaved = counterexample.Write(d.out, saved); unsaved == nil {
			result.Search.Remarks = append(result.Search.Remarks, "The counterexample to "+finding.Rule+" is saved in "+d.out+".")
		}
	} else if d.out != "" {
		result.Search.Remarks = append(result.Search.Remarks, "There are no steps to save, so "+d.out+" was not written.")
	}
	verdict, err := d.output.publish(report.Document{Report: result, FailOn: d.options.FailOn, Redact: d.config.Redact})
	return verdict, errors.Join(unsaved, err)
}

// interruptible returns a context that the first Ctrl-C ends. A second ends the program.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
