package stage

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// Loader asks a real agent what it makes of stored logs. It works on a copy, on a stage of its own.
type Loader struct {
	Adapter agent.Adapter
	Bin     string
	Options Options
}

// Loaded is what a restart gives the model.
type Loaded struct {
	Context []mock.Item
	// ResendsInstructions says that the host added the project's instructions afresh. They are not in Context.
	ResendsInstructions bool
	// Unpaired is that of conversation.Side. A request does not show it, so Load leaves it empty.
	Unpaired []string
	// Refusal, if set, is why the host does not load the thread.
	Refusal string
}

// question is the prompt that makes the host send what it loaded.
const question = "Say what you remember (reentry asks)."

// Load resumes a thread, at the cursor if there is one, and returns what the first request holds.
func (l Loader) Load(ctx context.Context, thread sandbox.Thread, cursor string) (loaded Loaded, err error) {
	l.Options.KeepContext = true
	s, err := New(l.Adapter, l.Options)
	if err != nil {
		return loaded, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	placed, id := l.Adapter.Adopt(s.Box, thread)
	if err := placed.Write(s.LogFolder); err != nil {
		return loaded, err
	}
	request, err := l.ask(ctx, s, agent.Target{Thread: id, Cursor: cursor})
	if refusal, ok := errors.AsType[*agent.Refusal](err); ok {
		return Loaded{Refusal: "the host said: " + refusal.Message}, nil
	}
	if err != nil {
		return loaded, err
	}
	return Before(request.Context, question), nil
}

func (l Loader) ask(ctx context.Context, s *Stage, target agent.Target) (*mock.Request, error) {
	client, err := l.Adapter.Open(ctx, s.Box, l.Bin, target)
	if err != nil {
		return nil, err
	}
	// The request is all that is needed, so the model never answers it.
	asked, done := context.WithCancel(ctx)
	defer done()
	s.Model.Play(mock.Script{Prompt: question, Hold: done})
	var ending agent.Ending
	_, err = client.Prompt(asked, agent.Text(question))
	if err == nil {
		ending, err = client.Wait(asked)
	}
	// A host may first take a turn of its own, as Claude Code does to tell of a background task that the restart ended.
	if err == nil && ending.OK && openingRequest(s.Model.Requests()) < 0 {
		_, err = client.Dequeued(asked)
		if err == nil {
			ending, err = client.Wait(asked)
		}
	}
	requests := s.Model.Requests()
	turn := openingRequest(requests)
	switch {
	case turn >= 0 && slices.ContainsFunc(requests[:turn], func(r mock.Request) bool { return r.Kind == mock.Compaction }):
		return nil, client.Process().Errorf("compacted the thread before its first turn, so the request does not show what was loaded")
	case turn >= 0:
		return &requests[turn], nil
	case err == nil:
		err = &agent.Refusal{Message: strings.TrimSuffix("the first turn ends without a request: "+ending.Problem, ": ")}
	}
	return nil, err
}

// openingRequest returns the place of the request that the question caused, or -1. Claude Code may resume with the system
// prompt that the log stores, and the mock then takes it for an aside. Of those, it is the longest that ends in the question.
func openingRequest(requests []mock.Request) int {
	found := -1
	for i, r := range requests {
		if r.Kind == mock.Turn {
			return i
		}
		asks := slices.ContainsFunc(r.Context, func(item mock.Item) bool { return item.Kind == events.Prompt && strings.HasSuffix(item.Text, question) })
		if r.Kind == mock.Aside && asks && (found < 0 || len(r.Context) > len(requests[found].Context)) {
			found = i
		}
	}
	return found
}

// Before returns what the first request after a load holds, without the prompt that caused it and what came with that.
func Before(context []mock.Item, prompt string) (loaded Loaded) {
	for i, item := range slices.Backward(context) {
		if item.Kind == events.Prompt && strings.Contains(item.Text, prompt) {
			context = context[:i]
			break
		}
	}
	for len(context) > 0 {
		last := context[len(context)-1]
		if last.Kind != events.Instruction || !strings.Contains(last.Text, strings.TrimSpace(agent.ProjectRules)) {
			break
		}
		// A host that only updates its instructions believes that the model still has the old ones.
		context, loaded.ResendsInstructions = context[:len(context)-1], !last.Updates
	}
	loaded.Context = context
	return loaded
}

// Side returns it as one side of a comparison.
func (l Loaded) Side() *conversation.Side {
	side := &conversation.Side{ResendsInstructions: l.ResendsInstructions, Unpaired: l.Unpaired, Refusal: l.Refusal}
	tools := map[string]string{}
	for _, item := range l.Context {
		if item.Kind == events.Call {
			tools[item.Call] = item.Name
		}
		side.Context = append(side.Context, conversation.Piece{
			Kind: item.Kind, Text: item.Text, Call: item.Call, Name: tools[item.Call], MadeUp: item.MadeUp, Extras: &events.Extras{Ending: item.Ending},
		})
	}
	return side
}
