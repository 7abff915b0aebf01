package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/spec"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/config"
)

var verifyCommand = command{
	name: "verify", args: "DESIGN", summary: "Search every interleaving of a design",
	about: "A DESIGN is a file, or one of builtin:" + strings.Join(builtin.DesignNames(), ", builtin:") + `.
Each violated rule is shown with a shortest counterexample. --fault-matrix takes several designs, or a folder of them.`,
	examples: `
reentry verify trim.design.yaml
reentry verify --set prompts=3 --max-faults 1 trim.design.yaml
reentry verify --out bug.jsonl trim.design.yaml
reentry verify --replay bug.jsonl fixed.design.yaml
reentry verify --fault-matrix trim.design.yaml fixed.design.yaml`,
	bind: func(flags *pflag.FlagSet) action {
		v := &verify{}
		flags.BoolVar(&v.matrix, "fault-matrix", false, "inject each fault alone, and show how each rule fares")
		flags.IntVar(&v.maxStates, "max-states", 0, "give up past `N` states (default "+report.Number(checker.DefaultMaxStates)+", or about 1 GiB of them)")
		flags.IntVar(&v.maxDepth, "max-depth", checker.DefaultMaxDepth, "give up past `N` steps")
		flags.BoolVar(&v.source, "source", false, "only print the design's file, to read or copy a built-in one")
		v.designRun = bindDesign(flags)
		return func(paths []string) (status, error) {
			if v.maxDepth < 1 || flags.Changed("max-states") && v.maxStates < 1 {
				return unusable, usagef("--max-states and --max-depth must be at least 1")
			}
			return v.start(paths)
		}
	},
}

type verify struct {
	*designRun
	matrix, source      bool
	maxStates, maxDepth int
	line                *progress
}

func (v *verify) start(paths []string) (status, error) {
	if v.source {
		return printDesign(paths)
	}
	v.line = startProgress()
	v.options.MaxStates, v.options.MaxDepth = v.maxStates, v.maxDepth
	if v.matrix {
		return v.compare(paths)
	}
	return v.run(paths, func(ctx context.Context, design *spec.Design) (*checker.Report, error) {
		defer v.showProgress()()
		return checker.Verify(ctx, design, v.options)
	})
}

func printDesign(paths []string) (status, error) {
	if len(paths) != 1 {
		return unusable, usagef("name one design")
	}
	design, err := spec.LoadDesign(paths[0], nil)
	if err == nil {
		_, err = fmt.Print(design.Compiled().File.Text)
	}
	return holds, err
}

func (v *verify) showProgress() (stop func()) {
	v.options.Progress = func(states, depth int) {
		v.line.showf("verifying: %s, depth %d", report.Count(states, "state"), depth)
	}
	return v.line.clear
}

func (v *verify) compare(paths []string) (status, error) {
	if len(paths) == 0 || v.replay != "" || v.out != "" {
		return unusable, usagef("--fault-matrix takes one or more designs, and neither --out nor --replay")
	}
	if err := v.prepare(); err != nil {
		return unusable, err
	}
	files, err := designsAt(paths)
	if err != nil {
		return unusable, err
	}
	designs, err := v.config.LoadDesigns(files, v.set)
	if err != nil {
		return unusable, err
	}
	ctx, stop := interruptible()
	defer stop()
	hide := v.showProgress()
	result, err := checker.FaultMatrix(ctx, designs, v.options)
	if hide(); err != nil {
		return unusable, err
	}
	return v.publish(result)
}

// designsAt replaces each folder among the paths by the designs below it.
func designsAt(paths []string) (designs []string, err error) {
	for _, path := range paths {
		found := []string{path}
		if info, _ := os.Stat(path); info != nil && info.IsDir() {
			found, err = config.Files(found, ".design")
		}
		if err != nil {
			return nil, err
		}
		designs = append(designs, found...)
	}
	return designs, nil
}
