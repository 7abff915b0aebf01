package pi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

// object is JSON that the client writes.
type object = map[string]any

// record is a response to a command, or an event.
type record struct {
	ID      string         `json:"id"`
	Type    string         `json:"type"`
	Command string         `json:"command"`
	Success bool           `json:"success"`
	Error   string         `json:"error"`
	Data    state          `json:"data"`
	Message jsontext.Value `json:"message"`
}

// state is the answer to get_state.
type state struct {
	SessionID  string `json:"sessionId"`
	Streaming  bool   `json:"isStreaming"`
	Compacting bool   `json:"isCompacting"`
}

type client struct {
	process  *sandbox.Process
	session  string
	commands int
	// running is true from a prompt or a retry to its agent_end, and compacting from that command to its response.
	running, compacting bool
	ending              agent.Ending
	// queued is the turn of the prompt that was queued last.
	queued string
}

func (c *client) Thread() string { return c.session }

func (c *client) Process() *sandbox.Process { return c.process }

// turnID names a turn, which pi does not, by the time and by the first line of its prompt. Undo goes by that line.
func turnID(prompt string) string {
	line, _, _ := strings.Cut(prompt, "\n")
	return fmt.Sprint(time.Now().UnixMicro(), " ", line)
}

// Prompt joins the parts, since pi takes one text.
func (c *client) Prompt(ctx context.Context, prompt agent.Prompt) (string, error) {
	text := strings.Join(prompt.Parts, "\n")
	command := object{"type": "prompt", "message": text}
	if prompt.Image != "" {
		command["images"] = []object{{"type": "image", "mimeType": "image/png", "data": prompt.Image}}
	}
	c.running, c.ending = true, agent.Ending{}
	_, err := c.call(ctx, command)
	return turnID(text), err
}

func (c *client) Steer(ctx context.Context, text string) error {
	_, err := c.call(ctx, object{"type": "steer", "message": text})
	return err
}

func (c *client) Queue(ctx context.Context, text string) error {
	c.queued = turnID(text)
	_, err := c.call(ctx, object{"type": "follow_up", "message": text})
	return err
}

// Dequeued has nothing to wait for: pi reports one end for both turns.
func (c *client) Dequeued(context.Context) (string, error) { return c.queued, nil }

func (c *client) Compact(context.Context) error {
	c.compacting, c.ending = true, agent.Ending{}
	return c.process.Send(object{"type": "compact"})
}

// pollEvery is how often Wait asks whether the work that can follow agent_end, such as a compaction, is over.
const pollEvery = 10 * time.Millisecond

func (c *client) Wait(ctx context.Context) (agent.Ending, error) {
	for {
		if c.running || c.compacting {
			err := sandbox.Await(ctx, c.process, "the end of the turn", func(r *record) bool {
				c.follow(r)
				return !c.running && !c.compacting
			})
			if err != nil {
				return c.ending, err
			}
		}
		now, err := c.call(ctx, object{"type": "get_state"})
		if err != nil || !now.Streaming && !now.Compacting && !c.running {
			return c.ending, err
		}
		time.Sleep(pollEvery)
	}
}

func (c *client) follow(r *record) {
	switch r.Type {
	case "agent_start", "auto_retry_start":
		c.running = true
	case "agent_end":
		c.running = false
	case "message_end":
		var message struct {
			Role    string `json:"role"`
			Stop    string `json:"stopReason"`
			Problem string `json:"errorMessage"`
		}
		if json.Unmarshal(r.Message, &message) == nil && message.Role == "assistant" {
			c.ending = agent.Ending{OK: message.Stop != "error" && message.Stop != "aborted", Problem: message.Problem}
		}
	case "response":
		if r.Command == "compact" {
			c.compacting, c.ending = false, agent.Ending{OK: r.Success, Problem: r.Error}
		}
	}
}

func (c *client) Interrupt(ctx context.Context) error {
	if c.compacting {
		return &agent.Refusal{Message: "not every release can stop a compaction over RPC"}
	}
	_, err := c.call(ctx, object{"type": "abort"})
	return err
}

func (c *client) Undo(ctx context.Context, turns []string) error {
	var starts []string
	for _, turn := range turns {
		_, start, _ := strings.Cut(turn, " ")
		starts = append(starts, start)
	}
	argument, err := json.Marshal(starts)
	if err == nil {
		_, err = c.call(ctx, object{"type": "prompt", "message": "/reentry-undo " + string(argument)})
	}
	return err
}

// call sends a command and waits for its response. An extension's command succeeds
// even when it throws, so an error event on the way is a refusal too.
func (c *client) call(ctx context.Context, command object) (answer state, err error) {
	c.commands++
	id := strconv.Itoa(c.commands)
	command["id"] = id
	if err := c.process.Send(command); err != nil {
		return answer, err
	}
	var refusal string
	err = sandbox.Await(ctx, c.process, fmt.Sprint("the answer to ", command["type"]), func(r *record) bool {
		c.follow(r)
		answered := r.Type == "response" && r.ID == id
		if r.Type == "extension_error" || answered && !r.Success {
			refusal = cmp.Or(r.Error, "no reason given")
		}
		answer = r.Data
		return answered
	})
	if err == nil && refusal != "" {
		err = &agent.Refusal{Message: refusal}
	}
	return answer, err
}

// refusalAtExit is for the first command to a process that was to load a session. pi turns a file down by exiting.
func refusalAtExit(process *sandbox.Process, err error) error {
	if errors.Is(err, sandbox.ErrExited) {
		return &agent.Refusal{Message: strings.TrimSpace(process.Stderr())}
	}
	return err
}
