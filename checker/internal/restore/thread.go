package restore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
)

// Thread is one thread as a restart leaves it.
type Thread struct {
	// Host is empty for a trace that does not name one.
	Name, Host string
	// File is the log that a restart reads, and Source the thread that this one was forked from.
	File, Source string

	version  string
	follower conversation.Follower
	findings findings
	cursor   *events.Event
	// unpaired and endings go by the ids of calls.
	unpaired []string
	endings  map[string]events.Ending

	restored, unstored, resendsInstructions bool
	// blindIn names the log, if it cannot show a restore.
	blindIn string
}

func (t *Thread) note(event *events.Event, cursor string) {
	switch event.Kind {
	case events.ThreadStarted:
		t.Host, t.version = attr(event, "host"), attr(event, "version")
		if slices.Contains(event.Unseen, events.HistoryRestored) {
			t.blindIn = cmp.Or(event.File, "the input")
		}
	case events.ThreadForked:
		t.Source = event.Ref
	case events.ThreadUnstored:
		t.unstored = true
	case events.HistoryRestored:
		t.restored, t.version, t.File = true, cmp.Or(attr(event, "version"), t.version), event.File
		t.resendsInstructions, _ = event.Attrs["resends_instructions"].(bool)
	case events.ContextCompacted, events.ContextSwitched:
		t.findings.lifted = nil
	case events.WriteFailed:
		t.findings.failedWrites = append(t.findings.failedWrites, *event)
	case events.ToolUnpaired:
		t.unpaired = append(t.unpaired, cmp.Or(event.Call, event.ID))
	case events.ToolResult:
		t.noteResult(event)
	case events.CursorChecked:
		if cursor != "" && event.ID == cursor {
			t.cursor = new(*event)
		}
	}
	t.File = cmp.Or(t.File, event.File)
}

func (t *Thread) noteResult(event *events.Event) {
	if t.endings == nil {
		t.endings = map[string]events.Ending{}
	}
	t.endings[event.ID] = events.EndingOf(!event.OK)
}

func attr(event *events.Event, name string) string {
	value, _ := event.Attrs[name].(string)
	return value
}

// showsNothing holds for a trace about other things, which must not pass for a durable thread.
func (t *Thread) showsNothing() bool {
	return !t.restored && t.cursor == nil && len(t.follower.All) == 0 && t.findings.empty()
}

// LacksBase reports whether the thread's history starts in a log that is not among the inputs.
func (t *Thread) LacksBase() bool { return t.findings.baseMissing }

// Side returns what the model gets, for a comparison.
func (t *Thread) Side() conversation.Side {
	side := t.follower.Side()
	side.File, side.Unpaired, side.ResendsInstructions = t.File, t.unpaired, t.resendsInstructions
	for i := range side.Context {
		if piece := &side.Context[i]; piece.Kind == events.Result {
			piece.Ended = t.endings[piece.Call]
		}
	}
	if len(t.findings.refusals) > 0 {
		first := t.findings.refusals[0]
		side.Refusal, side.File, side.Line = strings.TrimPrefix(first.reason, first.Message+": "), cmp.Or(first.File, t.File), first.Line
	}
	return side
}

func (t *Thread) conclude(redact bool) Restoration {
	result := Restoration{Thread: t.Name, Loader: strings.TrimSpace(t.Host + " " + t.version)}
	shown := func(text string) string {
		if redact {
			return "[redacted]"
		}
		return text
	}
	for _, e := range t.follower.All {
		if e.Kind == events.Prompt {
			result.History = append(result.History, PromptFate{ID: e.ID, Fate: string(e.Fate()), Text: monitor.Excerpt(shown(e.Text())), File: e.File, Line: e.Line})
		} else if !e.MadeUp {
			result.Items = append(result.Items, ItemFate{Kind: e.Kind, Fate: string(e.Fate()), Turn: len(result.History), File: e.File, Line: e.Line})
		}
	}
	t.findings.decide(&result, &t.follower, redact)
	if c := t.cursor; c != nil {
		result.Cursor = &CursorResult{ID: c.ID, Resolves: c.OK, Reason: c.Reason, Session: c.Ref, Cursor: attr(c, "cursor"), Route: attr(c, "route")}
		if !c.OK && result.Verdict != Unresolved {
			result.Verdict, result.Reasons, result.Findings = Unresolved, nil, nil
		}
		if !c.OK {
			result.Reasons = append(result.Reasons, because("the cursor does not resolve", c.Detail))
		}
	}
	if result.Verdict == Unresolved {
		return result
	}
	for _, e := range t.follower.Context() {
		text := shown(e.Text())
		if e.Kind == events.Prompt {
			result.Prompts = append(result.Prompts, text)
		}
		_, length := e.Measure()
		result.Context = append(result.Context, ContextItem{Kind: e.Kind, Text: text, ID: e.Call, Name: e.Name, MadeUp: e.MadeUp, Length: length, File: e.File, Line: e.Line})
	}
	return result
}
