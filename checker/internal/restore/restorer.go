package restore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/reentry/reentry/checker/internal/history"
	"github.com/reentry/reentry/checker/internal/remarks"
	"github.com/reentry/reentry/checker/judge"
	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/policy"
)

// restoreRules see the faults that leave no mark on the list of prompts.
var restoreRules = sync.OnceValue(func() *monitor.Program {
	var rules []*policy.Rule
	for _, id := range []string{"no-replayed-prompt", "undo-is-durable", "undone-text-retained"} {
		p, _ := builtin.Policy(id)
		rules = append(rules, p.Rules...)
	}
	return monitor.Link(rules)
})

// restorer is the sink of one unit.
type restorer struct {
	remarks.Remarks
	options Options
	byName  map[string]*restoring
	threads []*restoring
}

// restoring is one thread on its way to a verdict.
type restoring struct {
	name, host, version string
	history             history.History
	judge               *judge.Judge
	violations          []verdict.Finding
	// replays maps the id of a prompt that repeats an undone one to what the rule said.
	replays      map[string]string
	missingBases []string
	cursor       *events.Event
	restored     bool
	// blindIn names the log, if it cannot show a restore.
	blindIn string
}

func restoreUnit(report *Report, unit logfile.Unit, options Options) {
	r := &restorer{options: options, byName: map[string]*restoring{}}
	err := unit.Read(logfile.Options{Gate: true, Version: options.Version, Thread: options.Thread, Cursor: options.Cursor}, r)
	r.Fail(err)
	for _, t := range r.threads {
		switch {
		case err != nil:
		case t.blindIn != "" && (t.cursor == nil || t.cursor.OK):
			r.Fail(fmt.Errorf("%s: this log cannot show what a restart restores; add the stored log of thread %s", t.blindIn, t.name))
		case options.Cursor != "" && t.cursor == nil && t.missingBases == nil:
			r.Fail(fmt.Errorf("the logs of thread %q do not say whether the cursor %q resolves", t.name, options.Cursor))
		case t.showsNothing() && options.Thread == "":
		case t.showsNothing():
			r.Fail(fmt.Errorf("the trace of thread %q has no prompt, so it cannot show what a restart restores", t.name))
		case options.Version != "" && t.version != options.Version && t.blindIn == "":
			r.Fail(fmt.Errorf("a trace cannot show what release %q would restore; name the agent's own logs of thread %q", options.Version, t.name))
		default:
			t.violations = append(t.violations, t.judge.Open()...)
			report.Threads = append(report.Threads, t.conclude(options.Redact))
		}
	}
	report.Errors = append(report.Errors, r.Errors...)
	report.Warnings = append(report.Warnings, r.Warnings()...)
}

// Emit implements logfile.Sink.
func (r *restorer) Emit(emitted *events.Event) {
	if emitted.Kind == events.NewTrace {
		clear(r.byName)
		return
	}
	if r.options.Thread != "" && emitted.Thread != r.options.Thread {
		return
	}
	t := r.byName[emitted.Thread]
	if t == nil {
		t = &restoring{name: emitted.Thread, replays: map[string]string{}, judge: judge.New(restoreRules(), judge.Options{Redact: r.options.Redact})}
		r.byName[t.name], r.threads = t, append(r.threads, t)
	}
	event := *emitted
	event.Measure()
	t.history.Apply(&event)
	t.note(event, r.options.Cursor)
	violations, err := t.judge.Step(&event)
	r.Fail(err)
	for _, violation := range violations {
		if event.Kind == events.PromptRecorded {
			t.replays[event.ID] = violation.Message
		} else {
			t.violations = append(t.violations, violation)
		}
	}
}

func (t *restoring) note(event events.Event, cursor string) {
	switch event.Kind {
	case events.ThreadStarted:
		t.host, t.version = attr(&event, "host"), attr(&event, "version")
		if slices.Contains(event.Unseen, events.HistoryRestored) {
			t.blindIn = cmp.Or(event.File, "the input")
		}
	case events.HistoryRestored:
		t.restored, t.version = true, cmp.Or(attr(&event, "version"), t.version)
	case events.ReferenceChecked:
		if !event.OK && event.Reason == "base" {
			t.missingBases = append(t.missingBases, because("the history starts in "+event.ID+", which is not there", event.Detail))
		}
	case events.CursorChecked:
		if cursor != "" && event.ID == cursor {
			checked := event
			t.cursor = &checked
		}
	}
}

// showsNothing holds for a trace about other things, which must not pass for a durable thread.
func (t *restoring) showsNothing() bool {
	return !t.restored && t.cursor == nil && len(t.history.All)+len(t.missingBases)+len(t.violations) == 0
}

func attr(event *events.Event, name string) string {
	value, _ := event.Attrs[name].(string)
	return value
}

func because(claim, detail string) string {
	if detail == "" {
		return claim
	}
	return claim + ": " + detail
}

func (t *restoring) conclude(redact bool) Restoration {
	result := Restoration{Thread: t.name, Verdict: Durable, Loader: strings.TrimSpace(t.host + " " + t.version)}
	text := func(p *history.Prompt) string {
		if redact {
			return "[redacted]"
		}
		return p.Text
	}
	for _, p := range t.history.All {
		result.History = append(result.History, PromptFate{ID: p.ID, Fate: string(p.Fate()), Text: monitor.Excerpt(text(p)), File: p.File, Line: p.Line})
	}
	unresolved := t.missingBases
	if c := t.cursor; c != nil {
		result.Cursor = &CursorResult{ID: c.ID, Resolves: c.OK, Reason: c.Reason, Session: c.Ref, Cursor: attr(c, "cursor"), Route: attr(c, "route")}
		if !c.OK {
			unresolved = append(unresolved, because("the cursor does not resolve", c.Detail))
		}
	}
	if len(unresolved) > 0 {
		result.Verdict, result.Reasons = Unresolved, unresolved
		return result
	}
	for _, p := range t.history.Prompts() {
		result.Prompts = append(result.Prompts, text(p))
	}
	if faults, risks := t.faults(); len(faults) > 0 {
		result.Verdict, result.Reasons = NotDurable, faults
	} else if len(risks) > 0 {
		result.Verdict, result.Reasons = AtRisk, risks
	}
	return result
}

func (t *restoring) faults() (faults, risks []string) {
	for _, p := range t.history.All {
		switch fate := p.Fate(); {
		case fate == history.Returned:
			faults = append(faults, because("undone text returns", p.Detail))
		case fate == history.Lost:
			faults = append(faults, because("kept text is lost", p.Detail))
		case fate != history.Undone && t.replays[p.ID] != "":
			faults = append(faults, t.replays[p.ID])
		}
	}
	for _, v := range t.violations {
		if at := v.Evidence[len(v.Evidence)-1].Kind; at == events.HistoryRestored || at == events.UndoAcknowledged {
			faults = append(faults, v.Message)
		} else {
			risks = append(risks, v.Message)
		}
	}
	return slices.Compact(faults), slices.Compact(risks)
}
