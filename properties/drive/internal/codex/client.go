package codex

import (
	"context"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

type client struct {
	connection
	paginated bool
}

var _ agent.Editor = (*client)(nil)

func (c *client) Thread() string { return c.thread }

func (c *client) Process() *sandbox.Process { return c.process }

func (c *client) Prompt(ctx context.Context, prompt agent.Prompt) (string, error) {
	err := c.start(ctx, "turn/start", object{"input": input(prompt)})
	return c.turn, err
}

func (c *client) Queue(ctx context.Context, text string) error {
	return c.request(ctx, "thread/queue/add", object{"clientUserMessageId": "after-" + c.turn, "input": input(agent.Text(text))})
}

func (c *client) Dequeued(ctx context.Context) (string, error) {
	err := c.until(ctx, "the turn of the queued prompt", func() bool { return c.ending == nil })
	return c.turn, err
}

func (c *client) Compact(ctx context.Context) error {
	return c.start(ctx, "thread/compact/start", object{})
}

func (c *client) start(ctx context.Context, method string, params object) error {
	c.turn, c.ending = "", nil
	if err := c.request(ctx, method, params); err != nil {
		return err
	}
	return c.until(ctx, "turn/started", func() bool { return c.turn != "" })
}

func (c *client) Wait(ctx context.Context) (agent.Ending, error) {
	if err := c.until(ctx, "turn/completed", func() bool { return c.ending != nil }); err != nil {
		return agent.Ending{}, err
	}
	return *c.ending, nil
}

func (c *client) Interrupt(ctx context.Context) error {
	return c.request(ctx, "turn/interrupt", object{"turnId": c.turn})
}

func (c *client) Undo(ctx context.Context, turns []string) error {
	if c.paginated {
		return c.request(ctx, "thread/revert", object{"beforeTurnId": turns[0]})
	}
	return c.request(ctx, "thread/rollback", object{"numTurns": len(turns)})
}

func (c *client) Steer(ctx context.Context, text string) error {
	return c.request(ctx, "turn/steer", object{"expectedTurnId": c.turn, "input": input(agent.Text(text))})
}

func (c *client) Inject(ctx context.Context, role, text string) error {
	item := object{"type": "message", "role": role, "content": []object{{"type": "input_text", "text": text}}}
	return c.request(ctx, "thread/inject_items", object{"items": []object{item}})
}

func (c *client) View(ctx context.Context) (string, error) {
	result, err := c.call(ctx, "thread/read", object{"threadId": c.thread, "includeTurns": true})
	return string(result.Thread.Turns), err
}

// request calls a method of the open thread.
func (c *client) request(ctx context.Context, method string, params object) error {
	params["threadId"] = c.thread
	_, err := c.call(ctx, method, params)
	return err
}

func input(prompt agent.Prompt) (parts []object) {
	for _, text := range prompt.Parts {
		parts = append(parts, object{"type": "text", "text": text})
	}
	if prompt.Image != "" {
		parts = append(parts, object{"type": "image", "url": "data:image/png;base64," + prompt.Image})
	}
	return parts
}
