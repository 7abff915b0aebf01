package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/drive/internal/session"
	"github.com/reentry/reentry/properties/internal/explore"
	"github.com/reentry/reentry/spec/config"
)

// Replay takes the steps saved in the replay file at path, or in each one for this
// host below a folder. A file's settings apply where the options give none.
func Replay(ctx context.Context, options Options, path string) (*checker.Report, error) {
	if _, err := hostNamed(options.Agent.Host); err != nil {
		return nil, err
	}
	scripts, unfit, err := options.Agent.scriptsAt(path)
	if err != nil {
		return nil, err
	}
	d, err := newDriver(ctx, options.Agent, options, nil)
	if err != nil {
		return nil, err
	}
	for _, saved := range unfit {
		d.report.Remark("%s: passed over, since it needs %s", saved.path, options.Agent.lackFor(saved).Flag)
	}
	d.trims.onSavedFaults = !slices.ContainsFunc(scripts, func(saved script) bool {
		return saved.rule == "" || !slices.Contains(saved.needs(), session.Trimmer)
	})
	ctx, cancel := d.limit(ctx)
	defer cancel()
	for i, saved := range scripts {
		d.progress("replay %d of %d, %s", i+1, len(scripts), saved.path)
		err := d.replay(ctx, saved, options.Agent)
		if err != nil && ctx.Err() != nil {
			d.report.Doubt("%s during %s", stopReason(ctx), saved.path)
			break
		}
		d.addError(err)
	}
	return d.conclude(), nil
}

// lackFor returns the first thing that the steps need and the user has not given, if any.
func (a Agent) lackFor(saved script) session.Given {
	a.Rollover = a.Rollover || saved.rollover
	for _, step := range saved.steps {
		given, lacking := a.lacks(step.Name)
		if lacking {
			return given
		}
	}
	return session.Given{}
}

// scriptsAt returns the scripts that can be replayed, and those that lack only something that the user can give.
func (a Agent) scriptsAt(path string) (fit, unfit []script, err error) {
	files, err := config.Files([]string{path}, ".replay")
	if err != nil {
		return nil, nil, err
	}
	for _, file := range files {
		saved, err := loadScript(file)
		switch {
		case err != nil:
			return nil, nil, err
		case saved.host != a.Host:
		case a.lackFor(saved) != session.Given{}:
			unfit = append(unfit, saved)
		default:
			fit = append(fit, saved)
		}
	}
	switch {
	case fit != nil:
		return fit, unfit, nil
	case unfit != nil:
		lack := a.lackFor(unfit[0])
		return nil, nil, fmt.Errorf("%s: these steps need %s: give %s", path, lack.What, lack.Flag)
	}
	return nil, nil, fmt.Errorf("%s: these steps are for another host than %s", path, a.Host)
}

func (d *driver) replay(ctx context.Context, saved script, agent Agent) error {
	agent.Storage, agent.RemoteCompaction = cmp.Or(agent.Storage, saved.storage), agent.RemoteCompaction || saved.remoteCompaction
	agent.Rollover, agent.TrimLive = agent.Rollover || saved.rollover, agent.TrimLive || saved.trimLive
	actions, err := agent.actions([]string{"all"})
	if err != nil {
		return err
	}
	setup, err := agent.configure(actions)
	if err != nil {
		return fmt.Errorf("%s: %w", saved.path, err)
	}
	setup.Build, setup.Upgrade = d.setup.Build, d.setup.Upgrade
	d.options.Agent, d.setup = agent, setup
	// A fault on the way must not end the run before the one that was saved.
	replayed, err := explore.Replay(ctx, d.start, saved.steps, saved.rule)
	if replayed.System == nil {
		return err
	}
	var broken []string
	for _, f := range replayed.System.findings {
		if !slices.Contains(broken, f.Rule) {
			broken = append(broken, f.Rule)
			d.addFinding(f, "broken by %s", saved.path)
		}
	}
	if err != nil {
		return err
	}
	d.report.Search.Runs++
	d.report.Search.Steps += len(replayed.System.Steps)
	switch taken := len(replayed.Steps); {
	case replayed.Failed != nil || slices.Contains(broken, saved.rule):
	case taken < len(saved.steps):
		d.report.Doubt("%s: step %d, %s, cannot be taken after the steps before it on this build", saved.path, taken+1, saved.steps[taken])
	case saved.rule == "":
	case d.report.Rule(saved.rule) == nil:
		d.report.Doubt("%s was saved for the rule %s, which is not in force", saved.path, saved.rule)
	case d.setup.Trim != nil:
		d.report.Remark("%s: not broken by %s with this trim command%s", saved.rule, saved.path, firstRefusal(replayed.System.Steps))
	default:
		d.report.Remark("%s: not broken by %s on this build%s", saved.rule, saved.path, firstRefusal(replayed.System.Steps))
	}
	return nil
}

// firstRefusal tells a build that refuses a step apart from one that takes it safely.
func firstRefusal(steps []session.Step) string {
	for i, step := range steps {
		if step.Refusal != "" {
			return fmt.Sprintf(", which refused step %d, %s", i+1, step.Taken)
		}
	}
	return ""
}
