package claude

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// object is JSON that the client writes.
type object = map[string]any

type event struct {
	Type string `json:"type"`
	UUID string `json:"uuid"`
	// Parent is the call that started the subagent which this event comes from, if any.
	Parent   string   `json:"parent_tool_use_id"`
	IsError  bool     `json:"is_error"`
	Result   string   `json:"result"`
	Errors   []string `json:"errors"`
	Response struct {
		RequestID string  `json:"request_id"`
		Error     string  `json:"error"`
		Response  outcome `json:"response"`
	} `json:"response"`
}

// outcome is the answer to a control request.
type outcome struct {
	Rewound bool   `json:"rewound"`
	Error   string `json:"error"`
}

type client struct {
	process  *sandbox.Process
	session  string
	requests int
	// running is true from a prompt to its result, and ending is filled in meanwhile.
	running bool
	ending  agent.Ending
	// latest is the uuid of the last message sent, unless it was undone.
	latest string
}

func (c *client) Thread() string { return c.session }

func (c *client) Process() *sandbox.Process { return c.process }

// Prompt names the turn by the uuid that it gives the prompt.
func (c *client) Prompt(_ context.Context, prompt agent.Prompt) (string, error) {
	c.running, c.ending = true, agent.Ending{}
	err := c.send(prompt)
	return c.latest, err
}

func (c *client) send(prompt agent.Prompt) error {
	c.latest = newUUID()
	message := object{"role": "user", "content": prompt.Parts[0]}
	if len(prompt.Parts) > 1 || prompt.Image != "" {
		message["content"] = blocks(prompt)
	}
	return c.process.Send(object{"type": "user", "uuid": c.latest, "session_id": "", "parent_tool_use_id": nil, "message": message})
}

func blocks(prompt agent.Prompt) (all []object) {
	for _, text := range prompt.Parts {
		all = append(all, object{"type": "text", "text": text})
	}
	if prompt.Image != "" {
		all = append(all, object{"type": "image", "source": object{"type": "base64", "media_type": "image/png", "data": prompt.Image}})
	}
	return all
}

// Steer is Queue: Claude Code has one queue, which it also empties after each tool call.
func (c *client) Steer(ctx context.Context, text string) error { return c.Queue(ctx, text) }

func (c *client) Queue(ctx context.Context, text string) error {
	if err := c.send(agent.Text(text)); err != nil {
		return err
	}
	// Input is read in order, so the answer to any later request shows that the prompt is in the queue.
	_, err := c.control(ctx, object{"subtype": "mcp_status"})
	return err
}

func (c *client) Dequeued(context.Context) (string, error) {
	c.running, c.ending = true, agent.Ending{}
	return c.latest, nil
}

func (c *client) Compact(ctx context.Context) error {
	_, err := c.Prompt(ctx, agent.Text("/compact"))
	return err
}

func (c *client) Wait(ctx context.Context) (agent.Ending, error) {
	if !c.running {
		return c.ending, nil
	}
	err := sandbox.Await(ctx, c.process, "the result of the turn", func(e *event) bool {
		c.follow(e)
		return !c.running
	})
	return c.ending, err
}

func (c *client) follow(e *event) {
	switch e.Type {
	case "assistant":
		if e.Parent == "" {
			c.ending.Cursor = e.UUID
		}
	case "result":
		c.running, c.ending.OK = false, !e.IsError
		if e.IsError {
			c.ending.Problem = e.Result + strings.Join(e.Errors, "; ")
		}
	}
}

func (c *client) Interrupt(ctx context.Context) error {
	_, err := c.control(ctx, object{"subtype": "interrupt"})
	return err
}

// Undo names the last message too, or Claude Code would take back no more than that one.
func (c *client) Undo(ctx context.Context, turns []string) error {
	answer, err := c.control(ctx, object{
		"subtype": "rewind_conversation", "target_message_uuid": turns[0], "last_seen_user_message_uuid": cmp.Or(c.latest, turns[len(turns)-1]),
	})
	if err == nil && !answer.Rewound {
		return &agent.Refusal{Message: answer.Error}
	}
	c.latest = ""
	return err
}

// control sends a control request and waits for its answer. A result that comes
// outside a turn is how Claude Code refuses to open a session.
func (c *client) control(ctx context.Context, request object) (answer outcome, err error) {
	c.requests++
	id := strconv.Itoa(c.requests)
	if err := c.process.Send(object{"type": "control_request", "request_id": id, "request": request}); err != nil {
		return answer, err
	}
	var refusal string
	err = sandbox.Await(ctx, c.process, "the answer to "+request["subtype"].(string), func(e *event) bool {
		unasked := e.Type == "result" && !c.running
		c.follow(e)
		if unasked && e.IsError {
			refusal = c.ending.Problem
			return true
		}
		answer, refusal = e.Response.Response, e.Response.Error
		return e.Type == "control_response" && e.Response.RequestID == id
	})
	if err == nil && refusal != "" {
		err = &agent.Refusal{Message: refusal}
	}
	return answer, err
}
