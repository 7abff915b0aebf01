package restore

import (
	"cmp"
	"fmt"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/logfile"
)

// Agent is a real host. It gives the truth where a loader only predicts.
type Agent interface {
	// Resume starts the host on a copy of the logs, and returns what its model then gets.
	// A host that refuses the thread is no error.
	Resume(Stored) (Resumed, error)
}

// Stored is a thread in its logs.
type Stored struct {
	Thread string
	// Host and Version say what wrote it, such as "codex" and "0.128.0".
	Host, Version string
	// Cursor, if set, is where to resume.
	Cursor string
	// File is the thread's own log. Files has every log that was found with it, which
	// includes those that its history starts in.
	File  string
	Files []string
}

// Resumed is what a host made of a stored thread.
type Resumed struct {
	// Context has what the model got, without the prompt that made the host ask.
	// Kind, Text, ID, Name, MadeUp and Ending are read. The text has to stand for any image too.
	Context []ContextItem
	// Refusal, if set, says why the host did not load the thread.
	Refusal string
	// Subagent says that the thread is one which the host resumes only through its parent. The loader's answer stands.
	Subagent bool
	// ResendsInstructions says that the host added its instructions afresh. They are not in Context.
	ResendsInstructions bool
	// Version is the release that ran.
	Version string
}

// Ask puts the answer of the options' agent, if there is one, in place of the loader's. The report gets any warning.
func (t *Thread) Ask(options Options, files []*logfile.File, report *Report) error {
	if options.Agent == nil {
		return nil
	}
	stored := Stored{Thread: t.Name, Host: t.Host, Version: t.version, Cursor: options.Cursor, File: t.File}
	for _, f := range files {
		stored.Files = append(stored.Files, f.Path)
	}
	resumed, err := options.Agent.Resume(stored)
	if err != nil {
		return fmt.Errorf("thread %s: %w", t.Name, err)
	}
	if resumed.Subagent {
		report.Warnings = append(report.Warnings, verdict.Problem{
			File: t.File, Message: "the agent cannot resume a subagent by itself, so this thread's context is the loader's prediction",
		})
		return nil
	}
	t.version, t.findings.refusals, t.findings.baseMissing = cmp.Or(resumed.Version, t.version), nil, false
	if resumed.Refusal != "" {
		return t.findings.refuse(&events.Event{Kind: events.LoadFailed, Thread: t.Name, Detail: resumed.Refusal, File: t.File})
	}
	t.resendsInstructions = resumed.ResendsInstructions
	sent := make([]conversation.Piece, len(resumed.Context))
	for i, item := range resumed.Context {
		sent[i] = conversation.Piece{Kind: item.Kind, Text: item.Text, Call: item.ID, Name: item.Name, MadeUp: item.MadeUp, Extras: &events.Extras{Ending: item.Ending}}
	}
	t.follower.Correct(sent, "seen in the request of the real agent")
	return nil
}
