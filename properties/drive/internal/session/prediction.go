package session

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/stage"
)

// prediction is what `reentry restore` said just before a process opened the thread.
type prediction struct {
	context []mock.Item
	// failure, if set, says why there is no context.
	failure string
	// next is the text of the first prompt that the logs could not know of.
	next string
}

const refused = "a refusal"

// predict returns nil for a new thread or a fork, which have no log yet.
func (s *Session) predict(target agent.Target) *prediction {
	if target.Thread == "" || target.Fork {
		return nil
	}
	p := &prediction{}
	report, err := checker.Restore([]string{s.LogFolder}, checker.RestoreOptions{Thread: target.Thread, Version: s.build.Version, Cursor: target.Cursor})
	switch {
	case err != nil:
		p.failure = "an error (" + err.Error() + ")"
	case len(report.Errors) > 0:
		p.failure = "an error (" + report.Errors[0].String() + ")"
	case report.Threads[0].Verdict == checker.Unresolved:
		p.failure = refused
	default:
		for _, item := range report.Threads[0].Context {
			// What is left out of a request as the host's boilerplate is left out here too.
			p.context = append(p.context, s.setup.Adapter.Sort(mock.Item{Kind: item.Kind, Text: item.Text, Call: item.ID, MadeUp: item.MadeUp})...)
		}
	}
	return p
}

// compareRequest sets the prediction beside the first request after a load. A
// compaction shows nothing, since a host may send only part of the history for it.
func (s *Session) compareRequest(r *mock.Request) {
	p := s.predicted
	if p == nil || r.Kind == mock.Aside {
		return
	}
	s.predicted = nil
	if r.Kind == mock.Turn {
		s.thread.Compared(p.differenceFrom(stage.Before(r.Context, p.next).Context))
	}
}

// compareRefusal is for a host that refused. Where it has stored nothing at all, there was nothing to predict from.
func (s *Session) compareRefusal(p *prediction) {
	logs, err := s.Logs()
	switch {
	case p == nil || err == nil && len(logs) == 0:
	case p.failure == refused:
		s.thread.Compared("")
	default:
		s.thread.Compared(fmt.Sprintf("expected %s, got %s", cmp.Or(p.failure, outline(p.context)), refused))
	}
}

// differenceFrom says how the prediction is wrong about a context, or "" if it is right.
func (p *prediction) differenceFrom(got []mock.Item) string {
	if expected := cmp.Or(p.failure, outline(p.context)); expected != outline(got) {
		return fmt.Sprintf("expected %s, got %s", expected, outline(got))
	}
	for i, item := range p.context {
		expected, sent := wording(item), wording(got[i])
		// A host wraps these in words of its own, which no log has.
		wrapped := (item.Kind == events.Summary || item.Kind == events.Instruction) && strings.Contains(sent, expected)
		if expected != sent && !wrapped && !item.MadeUp {
			return fmt.Sprintf("expected another text for %s: %d characters, not %d", label(item), len([]rune(expected)), len([]rune(sent)))
		}
	}
	return ""
}

func outline(context []mock.Item) string {
	var labels []string
	for _, item := range context {
		labels = append(labels, label(item))
	}
	return cmp.Or(strings.Join(labels, " "), "nothing")
}

func label(item mock.Item) string {
	if item.MadeUp {
		return "(made-up " + string(item.Kind) + ")"
	}
	return cmp.Or(strings.Join(item.IDs(), "+"), "("+string(item.Kind)+")")
}

// wording is an item's text without what a log and a request spell differently.
func wording(item mock.Item) string {
	if item.Kind == events.Call {
		return mock.Canonical([]byte(item.Text))
	}
	return strings.Join(strings.Fields(mock.Readable(item.Text)), " ")
}
