package properties

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/internal/child"
	"github.com/reentry/reentry/properties/internal/explore"
)

// systemRun takes a System through one run, and judges its events.
type systemRun struct {
	source *systemSource
	// stopped returns an error once the search has been told to end.
	stopped func() error
	system  System
	memory  monitor.State
	// actions and enabled run in parallel.
	actions []Action
	enabled []explore.Action

	steps      []checker.Step
	violations []monitor.Violation
	triggered  []int
	err        error
}

func (t *systemSource) begin(ctx context.Context) (*systemRun, error) {
	r := &systemRun{source: t, stopped: ctx.Err, triggered: make([]int, len(t.sample.ids))}
	err := guarded(func() (err error) { r.system, err = t.newSystem(); return err })
	if err != nil {
		return nil, fmt.Errorf("cannot start a run: %w", err)
	}
	r.err = guarded(r.list)
	return r, nil
}

// guarded turns a panic into an error, with the frames between here and the panic.
func guarded(call func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			_, frames, _ := strings.Cut(string(debug.Stack()), "\npanic(")
			frames, _, _ = strings.Cut(frames, "\ngithub.com/reentry/reentry/properties.")
			lines := strings.Split(strings.ReplaceAll(frames, "\t", "    "), "\n")
			err = fmt.Errorf("panic: %v\n%s", value, strings.Join(lines[min(2, len(lines)):], "\n"))
		}
	}()
	return call()
}

// list asks what can happen next. It sorts the answer, so that one made from a map will do.
func (r *systemRun) list() error {
	r.enabled = nil
	type listed struct {
		Action
		as explore.Action
	}
	var all []listed
	for _, action := range r.system.Actions() {
		if action.Name == "" || action.Do == nil {
			return fmt.Errorf("the action %q needs both a Name and a Do", action.Name)
		}
		as := explore.Action{Name: action.Name, Fault: action.Fault}
		for _, name := range slices.Sorted(maps.Keys(action.Args)) {
			as.Args = append(as.Args, name+"="+strconv.Quote(action.Args[name]))
		}
		all, r.source.offered[action.Name] = append(all, listed{action, as}), true
	}
	slices.SortFunc(all, func(a, b listed) int {
		if a.Name != b.Name {
			return strings.Compare(a.Name, b.Name)
		}
		return slices.Compare(a.as.Args, b.as.Args)
	})
	actions, enabled := make([]Action, len(all)), make([]explore.Action, len(all))
	for i, one := range all {
		if i > 0 && one.as.Is(enabled[i-1]) {
			return fmt.Errorf("the action %s is listed twice; give each its own Name or Args", one.as)
		}
		actions[i], enabled[i] = one.Action, one.as
	}
	r.actions, r.enabled = actions, enabled
	return nil
}

// Enabled implements explore.System.
func (r *systemRun) Enabled() []explore.Action { return r.enabled }

// Apply implements explore.System.
func (r *systemRun) Apply(chosen explore.Action) ([]string, error) {
	action := r.actions[slices.IndexFunc(r.enabled, chosen.Is)]
	r.steps = append(r.steps, checker.Step{Action: action.Name, Args: maps.Clone(action.Args), Fault: action.Fault})
	r.enabled, r.violations = nil, nil
	var emitted []events.Event
	if r.err = guarded(func() (err error) { emitted, err = action.Do(); return err }); r.err == nil {
		r.err = r.judge(slices.Clone(emitted))
	}
	if r.err == nil {
		r.err = guarded(r.list)
	}
	// Any other error is shrunk. For a hang, each try would take the whole time limit.
	if errors.Is(r.err, child.ErrHung) || r.err != nil && r.stopped() != nil {
		return nil, r.Err()
	}
	return r.failed(), nil
}

func (r *systemRun) judge(emitted []events.Event) error {
	r.steps[len(r.steps)-1].Events = emitted
	m := r.source.monitor
	m.Triggered = r.triggered
	for i := range emitted {
		event := &emitted[i]
		if event.Kind == "" {
			return errors.New("an event has no Kind")
		}
		event.Measure()
		violations, err := m.Step(&r.memory, event)
		if err != nil {
			return fmt.Errorf("a rule cannot be evaluated at a %s event:\n%w", event.Kind, err)
		}
		if !m.Understood() {
			r.source.unknown[string(event.Kind)] = true
		}
		r.violations = append(r.violations, violations...)
	}
	return nil
}

// Finish implements explore.System.
func (r *systemRun) Finish() ([]string, error) {
	if r.violations = nil; r.err == nil && len(r.enabled) == 0 {
		r.violations = r.source.monitor.Open(&r.memory)
		for i := range r.violations {
			r.violations[i].Message += " (no action is left to meet it)"
		}
	}
	return r.failed(), nil
}

func (r *systemRun) failed() []string {
	var ids []string
	for _, violation := range r.violations {
		ids = append(ids, violation.Rule.ID)
	}
	if r.err != nil {
		ids = append(ids, explore.Broken)
	}
	return ids
}

// Close implements explore.System.
func (r *systemRun) Close() error {
	if closer, ok := r.system.(io.Closer); ok {
		if err := guarded(closer.Close); err != nil && r.err == nil {
			return r.withSteps(fmt.Errorf("cannot close a run: %w", err))
		}
	}
	return nil
}

// Count implements explore.Counter. Nothing tells whether two states of a System
// are the same, so every step is a distinct one.
func (r *systemRun) Count() {
	for rule, times := range r.triggered {
		r.source.sample.triggered[rule] += times
	}
	r.source.sample.budget.spend(len(r.steps), len(r.steps))
	r.source.sample.broken = r.err != nil
}

func (r *systemRun) Err() error { return r.withSteps(r.err) }

func (r *systemRun) withSteps(err error) error {
	if len(r.steps) == 0 {
		return fmt.Errorf("%w\nin the initial state", err)
	}
	return fmt.Errorf("%w\nreached by these steps:\n%s", err, report.Steps(r.steps))
}

func (r *systemRun) finding(_ context.Context, id string) (checker.Finding, error) {
	v := r.violations[slices.IndexFunc(r.violations, func(v monitor.Violation) bool { return v.Rule.ID == id })]
	at := v.Evidence[len(v.Evidence)-1]
	finding := checker.Finding{
		Rule: id, Severity: checker.Severity(v.Rule.Severity), Message: v.Message,
		Thread: v.Thread, File: at.File, Line: at.Line, Steps: slices.Clip(r.steps),
	}
	for _, evidence := range v.Evidence {
		finding.Evidence = append(finding.Evidence, checker.Evidence(evidence))
	}
	return finding, nil
}
