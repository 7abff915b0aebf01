package codex

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/loader"
	"github.com/reentry/reentry/events/internal/codex/wire"
	"github.com/reentry/reentry/events/internal/paged"
)

// compactions holds a thread's compactions, and what it takes to tell which messages
// they retain: those carry no id that all releases keep.
type compactions struct {
	list paged.List[loader.Summary, compaction]
	// injected holds the texts of the user messages that are no prompts.
	injected map[wire.Print]bool
	// absent holds the prompts that were undone or lost.
	absent map[wire.Print]promptIndex
	// at finds the line of a compaction by the history that it left.
	at map[loader.History]position
}

type compaction struct {
	// previous is the compaction whose summary this one's takes in.
	previous loader.Summary
	// covers lists the prompts that left the history here.
	covers   []promptIndex
	switched bool
}

func (c *compactions) previous(i loader.Summary) loader.Summary { return c.list.At(i).previous }

func (r *rollout) compact(p *payload) {
	migrated := r.catchUpToMigration()
	present := onlyPrompts(r.store.Items(r.live))
	why := cause{
		reason:   reasonCompaction,
		returned: "this compaction holds it, and replaces the history before it",
		lost:     "this compaction left an empty history, with no summary",
		texts:    map[promptIndex]string{},
	}
	if migrated {
		why.returned = "migrating the rollout kept a compaction that was undone, and that holds the prompt"
		why.lost = "migrating the rollout kept a compaction that was undone, and emptied its history"
	}
	items, summaryAt := r.matchRetained(p, present, why.texts)
	switched := startsWindow(p.replacement())
	r.announce(switched)
	r.checkPairs(p.replacement())

	var next loader.History
	if p.Replacement == nil || len(p.replacement()) > 0 {
		summary := r.compactions.list.Add(compaction{r.store.Summary(r.live), without(present, items), switched})
		next = r.buildHistory(items, summaryAt, summary)
	}
	r.compactions.at[next] = r.at
	r.store.Compact(next)
	r.moveTo(next, why)
}

func (r *rollout) announce(switched bool) {
	event := events.Event{
		Kind: events.ContextCompacted, ID: "compaction-" + strconv.Itoa(int(r.compactions.list.Last())+1),
		Turn: r.open.name, Process: r.open.process, Reason: r.compactionReason(),
	}
	if switched {
		event.Kind, event.Task = events.ContextSwitched, r.id
		event.Detail = "Codex started a new context window by itself"
		if r.tools.switching {
			event.Detail = "the model called new_context"
		}
		r.tools.reentering = true
		r.tools.window++
	}
	r.tools.switching = false
	r.emitOwn(event)
}

func (t *thread) compactionReason() string {
	switch {
	case t.open.manual:
		return "manual"
	case t.open.process != "" || t.turnHasPrompt():
		return "auto"
	}
	return ""
}

// buildHistory makes a history of items. If none of them is the summary, it goes in
// front, where no undo reaches it.
func (r *rollout) buildHistory(items []loader.Item, summaryAt int, summary loader.Summary) loader.History {
	var history loader.History
	if summaryAt < 0 {
		history = r.store.AppendSummary(history, loader.Opaque, summary)
	}
	for i, item := range items {
		if i == summaryAt {
			history = r.store.AppendSummary(history, item, summary)
		} else {
			history = r.store.Append(history, item)
		}
	}
	return history
}

// startsWindow tells a new context window from a compaction: it has the message that
// opens a window, and neither a summary nor any prompt.
func startsWindow(replacement []payload) bool {
	opens := false
	for i := range replacement {
		item := &replacement[i]
		if item.isSummary() || item.user != nil && (item.user.author == byUser || item.user.author == byAnyone) {
			return false
		}
		opens = opens || item.hasRole("developer") && bytes.Contains(item.Content, []byte("context_window"))
	}
	return opens
}

func (p *payload) isSummary() bool {
	return strings.Contains(p.Type, "compaction") || p.user != nil && p.user.author == bySummary
}

func without(prompts []promptIndex, items []loader.Item) []promptIndex {
	retained := slices.Sorted(slices.Values(items))
	return slices.Clone(slices.DeleteFunc(prompts, func(i promptIndex) bool {
		_, found := slices.BinarySearch(retained, i)
		return found
	}))
}
