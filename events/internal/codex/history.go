package codex

import (
	"cmp"
	"fmt"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/loader"
)

// history keeps the conversation and the loader of a thread side by side. The conversation
// takes what happened, and the loader only what Codex can read back.
type history struct {
	out   *output
	talk  *conversation.Conversation
	store *loader.Loader
	// hasRollout is false for a thread that only an app-server log shows.
	hasRollout, paginated bool
	// version is the release that runs the thread.
	version         format.Version
	warnedOfVersion bool

	damage damage
	// skipped has the cause for each item whose line Codex cannot read.
	skipped map[conversation.Index]string
	// absent finds the prompts that were undone or lost, by their digests.
	absent map[string]conversation.Index
	// beyondCut is true while the records lie past the point where a fork left them, and
	// are read only because an edit has moved them into its base.
	beyondCut bool
}

// damage is what is wrong with the files that a restart would read.
type damage struct {
	// unrooted is true while a base that the history needs is missing.
	unrooted bool
	// refusal has a Detail if Codex would not resume the thread.
	refusal conversation.Cause
	// drift says why a restart gives another history than the thread had, where a cause is known.
	drift string
}

// entry is an item on its way into the history.
type entry struct {
	conversation.Item
	role loader.Role
	// flaw says why Codex cannot read its line.
	flaw string
}

func newHistory(out *output, emit func(*events.Event)) *history {
	talk := conversation.New(emit)
	return &history{
		out: out, talk: talk, store: loader.New(&talk.Contexts),
		skipped: map[conversation.Index]string{}, absent: map[string]conversation.Index{},
	}
}

// setVersion notes which release runs the thread from here on.
func (h *history) setVersion(v format.Version) {
	h.version = cmp.Or(v, h.version)
	h.warnIfNewer(v)
}

func (h *history) warnIfNewer(v format.Version) {
	if format.Newest.Before(v) && !h.warnedOfVersion {
		h.warnedOfVersion = true
		h.out.warn(fmt.Sprintf("Codex %s is newer than any known; the rules of %s are used", string(v), string(format.Newest)))
	}
}

// record puts an item of a rollout at the end of the history.
func (h *history) record(e entry) conversation.Index {
	var i conversation.Index
	if h.beyondCut {
		i = h.talk.Items.Add(e.Item)
	} else {
		e.Inherited = h.out.inheriting
		i = h.talk.Record(e.Item)
	}
	h.store.SetRole(i, e.role)
	if e.flaw == "" {
		h.store.Add(i)
	} else {
		h.skipped[i] = "Codex skips its line, because " + e.flaw
	}
	return i
}

// add numbers an item that only a compaction holds.
func (h *history) add(e entry) conversation.Index {
	i := h.talk.Items.Add(e.Item)
	h.store.SetRole(i, e.role)
	return i
}

// restart has the running release rebuild the history from storage.
func (h *history) restart() {
	if h.damage.unrooted {
		h.talk.Restart(string(h.version), h.talk.Now().Context, conversation.Cause{})
		return
	}
	stored := h.view(h.version)
	h.talk.Restart(string(h.version), stored.history(), h.cause(stored.restartWords()))
}

// view returns the storage as a release reads it now.
func (h *history) view(release format.Version) view {
	return view{state: h.store.State, release: release, rules: h.store.RulesOf(release, h.paginated), drift: h.damage.drift}
}

// cause words the events of a move.
func (h *history) cause(why words) conversation.Cause {
	word := func(change conversation.Change, i conversation.Index, e *events.Event) {
		switch change {
		case conversation.Entered, conversation.Moved:
			e.Detail = ""
		case conversation.Removed:
			e.Reason, e.Detail = reasonUndo, ""
		case conversation.Lost:
			e.Reason, e.Detail = reasonLost, cmp.Or(h.skipped[i], why.lost)
		case conversation.Uncovered:
			e.Reason, e.Detail = reasonLost, cmp.Or(why.uncovered, "the summary that stood for it is no longer in the history")
		}
		// What Codex wrote into a turn by itself it writes again after a compaction, and never needs the summary for.
		compacted := change == conversation.Uncovered || change == conversation.Lost && why.reason == reasonCompaction
		if compacted && e.Item == events.Instruction && e.Turn != "" && h.store.Role(i) != loader.Counted {
			e.Reason, e.Detail = events.ReasonDiscarded, ""
		}
		if e.Kind == events.HistoryLeft && change != conversation.Covered {
			h.absent[h.talk.Items.At(i).Digest] = i
		}
		if why.amend != nil {
			why.amend(change, i, e)
		}
	}
	return conversation.Cause{Reason: why.reason, Detail: why.returned, Word: word}
}

// emitAbout emits an event whose subject is a prompt.
func (h *history) emitAbout(prompt conversation.Index, event events.Event) {
	item := h.talk.Items.At(prompt)
	event.ID, event.Turn = item.ID, item.Turn
	h.out.emit(event)
}
