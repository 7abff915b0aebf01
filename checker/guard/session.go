package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/reentry/reentry/checker/internal/judge"
	"github.com/reentry/reentry/checker/internal/running"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/hook"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/logs"
	"github.com/reentry/reentry/spec/expr"
)

// session takes the events of a thread that is still running to a judge. It holds
// back those whose meaning is not settled: a call until its result shows whether it
// ran, and a restart until the thread goes on after it.
type session struct {
	logfile.Discard
	guard *Guard
	judge *judge.Judge
	// logged is false if there is no log to read.
	logged bool
	seen   progress
	faults contextFaults

	thread running.Thread
	// held starts at the oldest of the open calls.
	held []events.Event
	open []string
	// failure is the first expression that failed.
	failure error
}

// progress says where the thread stands.
type progress struct {
	thread, turn, file string
	// tools lists the names of the tools that were called, the latest last.
	tools []string
	// prompt is the digest of a prompt that has no answer yet, and promptFindings what it caused.
	prompt         string
	promptFindings []verdict.Finding
}

// read judges the log at paths[0], which may start in the others. Call it once.
func (s *session) read(paths []string) (done func(), err error) {
	if len(paths) == 0 {
		return func() {}, nil
	}
	own, err := os.Stat(paths[0])
	if errors.Is(err, fs.ErrNotExist) || err == nil && own.Size() == 0 {
		return func() {}, nil
	}
	s.thread.Next = s.take
	inputs := logs.Find(paths)
	for _, unit := range inputs.Units() {
		if slices.ContainsFunc(unit.Files, func(f *logfile.File) bool { return f.Path == paths[0] }) {
			s.logged, s.seen.file = true, paths[0]
			if len(unit.Threads) > 0 {
				s.seen.thread = unit.Threads[0]
			}
			return inputs.Close, unit.Read(logfile.Options{Text: s.guard.program.ReadsText()}, s)
		}
	}
	return inputs.Close, cmp.Or(errors.Join(inputs.Errors...), fmt.Errorf("%s holds no thread", paths[0]))
}

// Emit implements logfile.Sink.
func (s *session) Emit(event *events.Event) {
	s.seen.thread = cmp.Or(s.seen.thread, event.Thread)
	if event.Thread == s.seen.thread {
		s.thread.Take(event)
	} else {
		s.step(event)
	}
}

func (s *session) take(event *events.Event) {
	switch {
	case event.Kind == events.ToolCall:
		s.open = append(s.open, event.ID)
		s.seen.tools = append(slices.DeleteFunc(s.seen.tools, func(name string) bool { return name == event.Name }), event.Name)
	case event.Kind == events.ToolResult && slices.Contains(s.open, event.ID):
		s.open = slices.DeleteFunc(s.open, func(id string) bool { return id == event.ID })
		if hook.Refused(event) {
			s.held = slices.DeleteFunc(s.held, func(e events.Event) bool { return e.Kind == events.ToolCall && e.ID == event.ID })
			return
		}
	case event.Kind == events.TurnStarted:
		s.seen.turn, s.open = event.Turn, s.open[:0]
	}
	// A denial comes at once, so a call that has waited this long was let through.
	const mostHeld = 1024
	if len(s.held) > mostHeld {
		s.open = slices.DeleteFunc(s.open, func(id string) bool {
			return slices.ContainsFunc(s.held[:mostHeld/2], func(e events.Event) bool { return e.Kind == events.ToolCall && e.ID == id })
		})
		s.release(mostHeld / 2)
	}
	if len(s.open) > 0 {
		s.held = append(s.held, *event)
		return
	}
	s.release(len(s.held))
	s.step(event)
}

// release judges the first n of the events that are held.
func (s *session) release(n int) {
	for i := range n {
		event := &s.held[i]
		// A call that waits beside the one in question is denied too, if it breaks a rule.
		if event.Kind == events.ToolCall && slices.Contains(s.open, event.ID) {
			findings, _ := s.guard.blame(s.judge, *event) // A failure shows again in the step.
			if slices.ContainsFunc(findings, isError) {
				continue
			}
		}
		s.step(event)
	}
	s.held = slices.Delete(s.held, 0, n)
}

func (s *session) step(event *events.Event) {
	if errors.Is(s.failure, expr.ErrCostly) {
		return // It would cost as much at every event.
	}
	findings, err := s.judge.Step(event)
	if s.failure == nil || errors.Is(err, expr.ErrCostly) {
		s.failure = err
	}
	if event.Thread != s.seen.thread {
		return
	}
	s.faults.take(event, findings)
	switch event.Kind {
	case events.PromptRecorded:
		s.seen.prompt, s.seen.promptFindings = s.judge.Measured(event).Digest, findings
	case events.ReplyRecorded, events.ToolCall, events.TurnEnded, events.PromptUndone:
		s.seen.prompt = ""
	}
}

// place gives an event that the log does not have yet what the log would give it.
func (s *session) place(event events.Event) events.Event {
	event.Thread, event.Turn, event.File, event.Time = s.seen.thread, cmp.Or(event.Turn, s.seen.turn), s.seen.file, time.Now()
	return event
}

// blame is the guard's, but without a log it trusts only the rules that need no past.
func (s *session) blame(action ...events.Event) ([]verdict.Finding, error) {
	if errors.Is(s.failure, expr.ErrCostly) {
		return nil, s.failure
	}
	findings, err := s.guard.blame(s.judge, action...)
	findings = slices.DeleteFunc(findings, func(f verdict.Finding) bool { return !s.logged && s.guard.rule(f.Rule).Remembers() })
	return findings, cmp.Or(err, s.failure)
}

// call returns the findings that a call would cause. If the log has it, it is judged
// at its place there, as a check will judge it.
func (s *session) call(in *hook.Input) ([]verdict.Finding, error) {
	call := s.place(in.CallEvent(s.seen.tools))
	at := slices.IndexFunc(s.held, func(e events.Event) bool {
		return e.Kind == events.ToolCall && e.ID == in.Call && slices.Contains(s.open, e.ID)
	})
	if at >= 0 {
		call = s.held[at]
		s.held = slices.Delete(s.held, at, at+1)
	}
	consequences := hook.Consequences(&call)
	if at < 0 || consequences != nil {
		at = len(s.held)
	}
	s.release(at)
	return s.blame(append([]events.Event{call}, consequences...)...)
}

// prompt returns the findings that a prompt would cause. Their fingerprints depend
// on its text alone, since the host gives it a new id each time that it is sent.
func (s *session) prompt(in *hook.Input) (findings []verdict.Finding, err error) {
	s.release(len(s.held))
	prompt := s.place(events.Event{Kind: events.PromptRecorded, ID: "about to be sent", Turn: in.Turn, Text: in.Prompt})
	prompt.Measure()
	if prompt.Digest != "" && prompt.Digest == s.seen.prompt {
		findings = s.guard.notable(s.seen.promptFindings)
	} else {
		findings, err = s.blame(prompt)
	}
	for i := range findings {
		findings[i].Fingerprint = findings[i].Rule + ":" + prompt.Digest
	}
	return findings, err
}

// context returns what is wrong with the context that the model has, or with restart, would have after one.
func (s *session) context(restart bool) []verdict.Finding {
	if restart {
		s.thread.Restart()
	}
	s.release(len(s.held))
	return s.guard.notable(s.faults.standing())
}
