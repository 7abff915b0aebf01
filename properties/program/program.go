// Package program makes a program in any language a [properties.System]. It writes
// requests to the program's standard input, and reads one answer to each from its
// standard output, as JSON Lines:
//
//	{"op":"reset"}                            {}
//	{"op":"actions"}                          {"actions":[{"name":"send"}]}
//	{"op":"take","action":"send","args":{}}   {"events":[{"kind":"prompt.recorded","id":"p1"}]}
//
// docs/fuzz.md describes the protocol. One process serves run after run, and is
// replaced only after an error, so that the steps which led there can be shrunk.
package program

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties"
	"github.com/reentry/reentry/properties/internal/child"
)

// DefaultPatience is how long a program may take over one answer, its start included.
const DefaultPatience = 10 * time.Second

// Program serves one run at a time. Close it after the last.
type Program struct {
	words    []string
	patience time.Duration
	// process is nil before the first request, and after an error.
	process *process
}

// New returns the program that a command line names. It starts with the first run, without a shell.
func New(command string, patience time.Duration) (*Program, error) {
	words, err := child.Words(command)
	if err != nil {
		return nil, err
	}
	return &Program{words: words, patience: patience}, nil
}

// Reset begins a run. The end of ctx ends the program.
func (p *Program) Reset(ctx context.Context) (properties.System, error) {
	r := &run{ask: func(q request) (answer, error) { return p.ask(ctx, q) }}
	if _, err := r.ask(request{Op: opReset}); err != nil {
		return nil, err
	}
	return r, r.list()
}

// Close ends the program, with all that it started.
func (p *Program) Close() {
	if p.process != nil {
		p.process.dismiss()
		p.process = nil
	}
}

func (p *Program) ask(ctx context.Context, q request) (a answer, err error) {
	if p.process == nil {
		if p.process, err = startProcess(p.words); err != nil {
			return a, err
		}
	}
	if a, err = p.exchange(ctx, q); err != nil {
		p.process.stop()
		err, p.process = p.process.stderr.Explain(err), nil
	}
	return a, err
}

func (p *Program) exchange(ctx context.Context, q request) (answer, error) {
	line, err := json.Marshal(q, json.Deterministic(true), lenient)
	if err != nil {
		return answer{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, p.patience, child.ErrHung)
	defer cancel()
	line, err = p.process.exchange(ctx, line)
	switch {
	case errors.Is(err, child.ErrHung):
		return answer{}, fmt.Errorf("%w: no answer to %s within %s (end each answer with a newline and flush it, or raise --answer-timeout)", err, q, p.patience)
	case err != nil:
		return answer{}, fmt.Errorf("no answer to %s: %w", q, err)
	}
	a, err := parseAnswer(line, q.Op)
	switch {
	case err != nil:
		return a, fmt.Errorf("a bad answer to %s: %w\nthe program wrote %#.300q", q, err, line)
	case a.Error != nil:
		return a, fmt.Errorf("the program answered %s with an error: %s", q, *a.Error)
	}
	return a, nil
}

// run implements properties.System. It asks for the actions as a part of each step,
// where an error can be returned.
type run struct {
	ask     func(request) (answer, error)
	actions []properties.Action
}

func (r *run) Actions() []properties.Action { return r.actions }

func (r *run) list() error {
	listed, err := r.ask(request{Op: opActions})
	r.actions = nil
	for _, o := range listed.Actions {
		r.actions = append(r.actions, properties.Action{
			Name: o.Name, Args: o.shownArgs(), Fault: o.Fault,
			Do: func() ([]events.Event, error) { return r.take(o) },
		})
	}
	return err
}

func (r *run) take(o offer) ([]events.Event, error) {
	if o.Args == nil {
		o.Args = map[string]jsontext.Value{} // The program can then rely on "args".
	}
	taken, err := r.ask(request{Op: opTake, Action: o.Name, Args: o.Args})
	if err != nil {
		return nil, err
	}
	return taken.Events, r.list()
}
