package session

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"slices"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/mock"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// The turns in this file give a log the shapes that real work gives it.

// longResultLines makes about 20 kB: more than trimmers leave alone, and less than hosts cut.
const longResultLines = 300

// turnPlan is how one turn is to go. The zero value is a plain prompt with a plain reply.
type turnPlan struct {
	// prompt, if set, words the prompt, given the usual text.
	prompt func(text string) agent.Prompt
	moves  []mock.Move
	// files are put in the project first, for the calls to read.
	files sandbox.Files
	// fails says that the turn is meant to end in an error.
	fails bool
}

// read adds a file to the plan, and returns the call that reads it. Each has a name of its own, since a host may not read one twice.
func (s *Session) read(plan *turnPlan, extension string, content []byte) mock.Call {
	if plan.files == nil {
		plan.files = sandbox.Files{}
	}
	name := fmt.Sprintf("file-%d%c.%s", s.prompts+1, 'a'+len(plan.files), extension)
	plan.files[name] = content
	return s.setup.Adapter.Read(s.Box, name)
}

// reading returns a turn with one answer like move, which reads a text of each of the lengths at once.
func (s *Session) reading(move mock.Move, lines ...int) (plan turnPlan) {
	for i, count := range lines {
		topic := fmt.Sprintf("file %d of task %d", i+1, s.prompts+1)
		move.Calls = append(move.Calls, s.read(&plan, "txt", []byte("This is "+topic+"."+mock.Filler(topic, count)+"\n")))
	}
	plan.moves = []mock.Move{move}
	return plan
}

func (s *Session) plainTurn() error { return s.turn(turnPlan{}) }

func (s *Session) callTool() error { return s.turn(s.reading(mock.Move{}, 0)) }

func (s *Session) callInParallel() error {
	return s.turn(s.reading(mock.Move{Speak: true}, longResultLines, 0, 20))
}

func (s *Session) callInVain() error {
	call := s.setup.Adapter.Read(s.Box, "missing.txt")
	call.Fails = true
	return s.turn(turnPlan{moves: []mock.Move{{Calls: []mock.Call{call}}}})
}

func (s *Session) reason() error {
	plan := s.reading(mock.Move{Think: true}, 0)
	plan.moves = append(plan.moves, mock.Move{Think: true})
	return s.turn(plan)
}

func (s *Session) long(what string) error {
	switch what {
	case "result":
		return s.turn(s.reading(mock.Move{}, longResultLines))
	case "reply":
		return s.turn(turnPlan{moves: []mock.Move{{Long: true}}})
	}
	return s.turn(turnPlan{prompt: func(text string) agent.Prompt { return agent.Text(text + mock.Filler("the prompt", mock.LongLines)) }})
}

func (s *Session) failRequest(then string) error {
	if then == "retried" {
		return s.turn(turnPlan{moves: []mock.Move{{Status: http.StatusInternalServerError}}})
	}
	// A host may try again without some feature before it gives up.
	return s.turn(turnPlan{moves: slices.Repeat([]mock.Move{{Status: http.StatusBadRequest}}, 10), fails: true})
}

func (s *Session) repeat() error {
	last := s.thread.Turns[len(s.thread.Turns)-1].Text
	return s.turn(turnPlan{prompt: func(string) agent.Prompt { return agent.Text(mock.PromptText(mock.PromptsIn(last)[0])) }})
}

func (s *Session) sendParts() error {
	second := fmt.Sprintf("This is the second part of task %d.", s.prompts+1)
	return s.turn(turnPlan{prompt: func(text string) agent.Prompt { return agent.Prompt{Parts: []string{text, second}} }})
}

func (s *Session) sendImage(in string) error {
	picture := image.NewGray(image.Rect(0, 0, 32, 32))
	picture.Set(s.prompts%32, s.prompts/32%32, color.White)
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	var plan turnPlan
	if in == "result" {
		plan.moves = []mock.Move{{Calls: []mock.Call{s.read(&plan, "png", file.Bytes())}}}
	} else {
		plan.prompt = func(text string) agent.Prompt {
			return agent.Prompt{Parts: []string{text}, Image: base64.StdEncoding.EncodeToString(file.Bytes())}
		}
	}
	return s.turn(plan)
}

func (s *Session) delegate() error {
	return s.turn(turnPlan{moves: s.setup.Adapter.(agent.Delegator).Delegate()})
}

func (s *Session) rollOver() error {
	return s.turn(turnPlan{moves: s.setup.Adapter.(agent.Roller).RollOver()})
}

// queue sends a second prompt while the model works on the first, and sees both to their end.
func (s *Session) queue(when string) error {
	plan, send := turnPlan{}, s.queueTurn
	if when == "this-turn" {
		plan, send = s.reading(mock.Move{}, 0), s.steer
	}
	if err := s.hold(func(h holding) error { return s.turnUntil(h, plan) }); err != nil {
		return err
	}
	s.observe()
	err := send()
	if _, refused := errors.AsType[*agent.Refusal](err); err != nil && !refused {
		return err
	}
	if failure := s.finish(); failure != nil {
		return failure
	}
	return err
}

// queueTurn leaves a prompt for the next turn, and goes on until that has started.
func (s *Session) queueTurn() error {
	id := s.nextPrompt()
	if err := s.client.Queue(s.ctx, mock.PromptText(id)); err != nil {
		return err
	}
	s.note("queues %s", id)
	s.Model.Release()
	if _, err := s.client.Wait(s.ctx); err != nil {
		return err
	}
	turn, err := s.client.Dequeued(s.ctx)
	if err == nil {
		s.thread.Queued(id, turn)
	}
	return err
}
