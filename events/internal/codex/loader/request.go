package loader

import (
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/format"
)

// RulesOf returns the rules by which a release reads a file in this state.
func (s *State) RulesOf(release format.Version, paginated bool) Rules {
	switch {
	case paginated, !s.HasTurns && (!release.Known() || release.Before(format.Oldest)):
		return Forward
	case release.Before(format.FirstCurrent):
		return Early
	}
	return Current
}

// Told is a set of signs that the model has its instructions.
type Told uint8

const (
	// ToldSettings is a turn_context record.
	ToldSettings Told = 1 << iota
	// ToldState is a world_state record.
	ToldState
	// Untold outweighs both. It is a compaction with no replacement history, whose rebuilding drops the instructions.
	Untold
)

// ResendsInstructions reports whether a release writes its instructions again after a
// restart. It goes by its bookkeeping, and not by what the history holds.
func (s *State) ResendsInstructions(release format.Version) bool {
	lacksState := s.Told&ToldState == 0 && release.Known() && !release.Before(format.FirstAttributed)
	return s.Told&Untold != 0 || s.Told&ToldSettings == 0 || lacksState
}

// Request returns a history as Codex sends it: without the results that have no call, and
// with a made-up result behind each call that has none. It adds those to items.
func Request(history conversation.Context, items *conversation.Items, contexts *conversation.Contexts) conversation.Context {
	list := contexts.List(history)
	unpaired := items.Unpaired(list)
	if len(unpaired) == 0 {
		return history
	}
	var request conversation.Context
	for _, i := range list {
		if len(unpaired) == 0 || unpaired[0] != i {
			request = contexts.Append(request, i)
			continue
		}
		unpaired = unpaired[1:]
		if call := items.At(i); call.Kind == events.Call {
			result := conversation.Item{Kind: events.Result, Turn: call.Turn, Call: call.Call, Name: call.Name, Text: format.AbortedOutput, MadeUp: true}
			request = contexts.Append(request, i, items.Add(result))
		}
	}
	return request
}
