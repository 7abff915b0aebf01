package codex

import (
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/loader"
)

// Reasons for a change of history, beside those that package events defines.
const (
	reasonUndo       = "undo"
	reasonLost       = "lost"
	reasonRestart    = "restart"
	reasonCompaction = "compaction"
)

// cause explains a change of history.
type cause struct {
	reason string
	// These are the details for an undone prompt that comes back, and a kept one that leaves.
	returned, lost string
	// texts holds the text of prompts that no event has named yet.
	texts map[promptIndex]string
}

const summaryLost = "the summary that stood for it is no longer in the history"

// stored returns the history that a restart would rebuild now.
func (t *thread) stored() loader.History {
	if t.paginated {
		return t.store.History(loader.Forward)
	}
	return t.store.History(t.rules)
}

// lossDetail says why the loader leaves out a prompt that nobody undid.
func (t *thread) lossDetail(otherwise string) string {
	switch {
	case t.paginated || t.rules != loader.Early || !t.store.SoleCompactionUndone():
		return otherwise
	case t.store.MergedAwayCompaction():
		return t.version.String() + " drops all turns before the last compaction once an undo is followed by a message injected between turns"
	}
	return t.version.String() + " drops all earlier turns when an undo reaches back past the thread's only compaction"
}

// restore rebuilds the history from storage, as a restart does.
func (t *thread) restore() {
	event := events.Event{Kind: events.HistoryRestored}
	if t.version != "" {
		event.Attrs = map[string]any{"version": string(t.version)}
	}
	t.emit(event)
	if !t.unrooted {
		t.moveTo(t.stored(), cause{
			reason:   reasonRestart,
			returned: "the rollout still holds it, and " + t.version.String() + " loads it at a restart",
			lost:     t.lossDetail("it is not in the history that " + t.version.String() + " rebuilds from the rollout"),
		})
	}
}

// moveTo gives the model another history, and emits the difference.
func (t *thread) moveTo(next loader.History, why cause) {
	previous := t.live
	t.live = next
	if !t.hasRollout {
		return
	}
	before, after := t.store.Diff(previous, next)
	before, after = onlyPrompts(before), onlyPrompts(after)
	for _, i := range before {
		t.prompts.At(i).place = leaving
	}
	entering := t.findEntering(after)
	dropped, gained := branches(t.store.Summary(previous), t.store.Summary(next), t.compactions.previous)
	t.gainSummaries(gained)
	for _, i := range before {
		if t.prompts.At(i).place == leaving {
			t.leave(i, why.lost)
		}
	}
	t.dropSummaries(dropped, gained, t.lossDetail(summaryLost))
	for _, e := range entering {
		t.enter(e, why)
	}
}

func onlyPrompts(items []loader.Item) []promptIndex {
	return slices.DeleteFunc(items, func(item loader.Item) bool { return item <= 0 })
}

// arrival is a prompt that enters the history, and the one that it goes in front of.
type arrival struct{ prompt, before promptIndex }

func (t *thread) findEntering(after []promptIndex) []arrival {
	var entering []arrival
	var next promptIndex
	for _, i := range slices.Backward(after) {
		switch t.prompts.At(i).place {
		case leaving:
			next = i
		case gone, covered:
			entering = append(entering, arrival{i, next})
		}
		t.prompts.At(i).place = inHistory
	}
	slices.Reverse(entering)
	return entering
}

func (t *thread) enter(a arrival, why cause) {
	event := events.Event{Kind: events.HistoryEntered, Reason: why.reason, Text: why.texts[a.prompt]}
	if a.before != 0 {
		event.Ref = t.promptID(a.before)
	}
	if t.prompts.At(a.prompt).undone {
		event.Detail = why.returned
	}
	t.emitAbout(a.prompt, event)
}

// leave takes a prompt out of the history with nothing to stand for it.
func (t *thread) leave(i promptIndex, detail string) {
	p := t.prompts.At(i)
	p.place = gone
	t.compactions.absent[p.print] = i
	if p.undone {
		t.emitAbout(i, events.Event{Kind: events.HistoryLeft, Reason: reasonUndo})
	} else {
		t.emitAbout(i, events.Event{Kind: events.HistoryLeft, Reason: reasonLost, Detail: detail})
	}
}

// gainSummaries accounts for the prompts that the given compactions stand for.
func (t *thread) gainSummaries(gained []loader.Summary) {
	for _, summary := range gained {
		c := t.compactions.list.At(summary)
		left := events.Event{Kind: events.HistoryLeft, Reason: events.ReasonSummarised, Detail: "a compaction replaced it with a summary"}
		if c.switched {
			left.Reason, left.Detail = events.ReasonSwitched, "a new context window was started without it"
		}
		for _, i := range c.covers {
			if p := t.prompts.At(i); p.place == leaving || p.place == gone && !p.undone {
				p.place = covered
				t.emitAbout(i, left)
			}
		}
	}
}

// dropSummaries lets go of the prompts that only the dropped compactions stood for.
func (t *thread) dropSummaries(dropped, gained []loader.Summary, detail string) {
	if len(dropped) == 0 {
		return
	}
	still := map[promptIndex]bool{}
	for _, summary := range gained {
		for _, i := range t.compactions.list.At(summary).covers {
			still[i] = true
		}
	}
	reverted := false
	for _, summary := range dropped {
		c := t.compactions.list.At(summary)
		reverted = reverted || c.switched
		for _, i := range c.covers {
			if t.prompts.At(i).place == covered && !still[i] {
				t.leave(i, detail)
			}
		}
	}
	if reverted {
		t.tools.reentering = false
		t.emitOwn(events.Event{Kind: events.ContextReverted})
	}
}
