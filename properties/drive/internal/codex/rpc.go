package codex

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// object is JSON that the client writes.
type object = map[string]any

type message struct {
	ID     int            `json:"id"`
	Method string         `json:"method"`
	Params jsontext.Value `json:"params"`
	Result jsontext.Value `json:"result"`
	Error  *problem       `json:"error"`
}

type problem struct {
	Message string `json:"message"`
}

// payload has the members of results and notifications that the client needs.
type payload struct {
	ThreadID string `json:"threadId"`
	Thread   struct {
		ID          string         `json:"id"`
		HistoryMode string         `json:"historyMode"`
		Turns       jsontext.Value `json:"turns"`
	} `json:"thread"`
	Turn struct {
		ID     string  `json:"id"`
		Status string  `json:"status"`
		Error  problem `json:"error"`
	} `json:"turn"`
}

// connection makes one call at a time, and follows the turns meanwhile.
type connection struct {
	process *sandbox.Process
	calls   int
	// thread is the one that is open. The turns of its subagents are not followed.
	thread string
	// turn is the latest turn to start, and ending is set once it has ended.
	turn   string
	ending *agent.Ending
}

func (c *connection) initialize(ctx context.Context) error {
	_, err := c.call(ctx, "initialize", object{
		"clientInfo":   object{"name": "reentry", "version": "1"},
		"capabilities": object{"experimentalApi": true},
	})
	if refusal, ok := errors.AsType[*agent.Refusal](err); ok {
		return c.process.Errorf("speaks another protocol: it answered initialize with %q", refusal.Message)
	}
	if err != nil {
		return err
	}
	return c.process.Send(object{"method": "initialized"})
}

func (c *connection) call(ctx context.Context, method string, params object) (result payload, err error) {
	c.calls++
	if err := c.process.Send(object{"id": c.calls, "method": method, "params": params}); err != nil {
		return result, err
	}
	var response *message
	err = sandbox.Await(ctx, c.process, "the answer to "+method, func(m *message) bool {
		c.follow(m)
		response = m
		return m.Method == "" && m.ID == c.calls
	})
	switch {
	case err != nil:
		return result, err
	case response.Error != nil:
		return result, &agent.Refusal{Message: response.Error.Message}
	case json.Unmarshal(response.Result, &result) != nil:
		return result, c.process.Errorf("speaks another protocol: it answered %s with %.200q", method, response.Result)
	}
	return result, nil
}

func (c *connection) follow(m *message) {
	var p payload
	if m.Method != "turn/started" && m.Method != "turn/completed" || json.Unmarshal(m.Params, &p) != nil {
		return
	}
	if p.ThreadID != "" && p.ThreadID != c.thread {
		return
	}
	if m.Method == "turn/started" {
		c.turn, c.ending = p.Turn.ID, nil
	} else if p.Turn.ID == c.turn {
		c.ending = &agent.Ending{OK: p.Turn.Status == "completed", Problem: p.Turn.Error.Message}
	}
}

// until reads notifications until the condition holds.
func (c *connection) until(ctx context.Context, awaited string, holds func() bool) error {
	if holds() {
		return nil
	}
	return sandbox.Await(ctx, c.process, awaited, func(m *message) bool {
		c.follow(m)
		return holds()
	})
}
