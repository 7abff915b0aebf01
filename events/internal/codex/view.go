package codex

import (
	"cmp"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/loader"
)

// Reasons for a change of history, beside those that package events defines.
const (
	reasonUndo       = "undo"
	reasonLost       = "lost"
	reasonRestart    = "restart"
	reasonCompaction = "compaction"
)

// words explains a change of history.
type words struct {
	reason string
	// These are the details for an undone item that comes back, a kept one that
	// leaves, and a kept one whose summary leaves.
	returned, lost, uncovered string
	// amend, if set, has the last word on each event.
	amend func(conversation.Change, conversation.Index, *events.Event)
}

// view is the storage of a thread at one moment, as one release reads it. It explains that release's faults.
type view struct {
	state   loader.State
	release format.Version
	rules   loader.Rules
	drift   string
}

func (v view) history() conversation.Context { return v.state.History(v.rules) }

func (v view) startsFromNothing() bool {
	return v.rules == loader.Early && v.state.SoleCompactionUndone()
}

// loss says why the release leaves out what nobody undid, or "" if no cause is known.
func (v view) loss() string {
	switch {
	case !v.startsFromNothing():
		return v.drift
	case v.state.MergedAway:
		return v.release.String() + " drops all turns before the last compaction once an undo is followed by a message injected between turns"
	}
	return v.release.String() + " drops all earlier turns when an undo reaches back past the thread's only compaction"
}

// words gives the release's own causes, and else the ones named.
func (v view) words(reason, returned, lost string) words {
	return words{reason: reason, returned: cmp.Or(v.drift, returned), lost: cmp.Or(v.loss(), lost), uncovered: v.loss()}
}

func (v view) restartWords() words {
	return v.words(reasonRestart,
		"the rollout still holds it, and "+v.release.String()+" loads it at a restart",
		"it is not in the history that "+v.release.String()+" rebuilds from the rollout")
}

// stay says why a rollback leaves something that it was meant to remove.
func (v view) stay(tookMail bool) string {
	switch {
	case v.startsFromNothing() && v.history() != 0:
		return v.release.String() + " keeps what followed a compaction when an undo reaches back past it"
	case v.history() != v.state.History(loader.Current):
		return v.release.String() + " counts a compaction's summary as a user message, and removed that instead"
	case tookMail:
		return v.release.String() + " counts a subagent's message as a turn, and removed that instead"
	}
	return cmp.Or(v.drift, v.release.String()+" counts user messages, not turns: it removed a steer or an injected message instead")
}
