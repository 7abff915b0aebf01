package format

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"github.com/reentry/reentry/events/jsonl"
)

// Records name a subagent by its path, such as "/root/kid", by the last word of that, or
// in older releases by its thread id. The functions here all return the last word, or the id.

// activity is what the client is told of a subagent.
type activity struct {
	Change jsonl.Raw `json:"kind"`
	Agent  jsonl.Raw `json:"agent_path"`
}

// FinishedAgent returns the subagent whose turn an AgentActivity record shows to be done, or "".
func (p *Payload) FinishedAgent() string {
	for _, a := range []activity{p.activity, p.Shown.activity} {
		if a.Change.Text() == "completed" {
			return agentName(a.Agent.Text())
		}
	}
	return ""
}

// agentFields holds every name under which a JSON text names an agent.
type agentFields struct {
	ID        string `json:"agent_id"`
	Path      string `json:"agent_path"`
	Task      string `json:"task_name"`
	Target    string `json:"target"`
	Author    string `json:"author"`
	Recipient string `json:"recipient"`
}

// AgentIn returns the subagent that the arguments or the output of a TasksAgent tool name, or "".
func AgentIn(text string) string {
	var fields agentFields
	decodeText(text, &fields)
	return agentName(cmp.Or(fields.Task, fields.Path, fields.ID, fields.Target))
}

// FromAgent returns the agent that wrote the item, or that it brings news of, or "".
func (i *Item) FromAgent() string {
	if i.Author == ByAgent {
		return agentName(cmp.Or(i.Sender.Text(), i.mailer()))
	}
	if i.User == nil {
		return ""
	}
	news, found := strings.CutPrefix(i.User.Text, "<subagent_notification>")
	if !found {
		return ""
	}
	return AgentIn(strings.TrimSuffix(strings.TrimSpace(news), "</subagent_notification>"))
}

// mailer returns the author of mail in the form that it had before it got a type of its
// own: an assistant message whose text is a JSON object. For any other message it is "".
func (i *Item) mailer() string {
	var mail agentFields
	if len(i.Parts) == 1 && bytes.HasPrefix(i.Parts[0].Text, []byte(`"{`)) && decodeText(i.Parts[0].Text.Text(), &mail) &&
		strings.HasPrefix(mail.Author, "/") && strings.HasPrefix(mail.Recipient, "/") {
		return mail.Author
	}
	return ""
}

func agentName(name string) string {
	_, last := path.Split(name)
	return last
}
