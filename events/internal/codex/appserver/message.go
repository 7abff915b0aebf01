package appserver

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/jsonl"
)

// line is a message in the envelope that the tap writes, or a bare one.
type line struct {
	Time    jsonl.Raw `json:"ts"`
	Process jsonl.Raw `json:"proc"`
	Dir     string    `json:"dir"`
	Message *message  `json:"msg"`
	message
	Unknown map[string]jsontext.Value `json:",embed"`
}

type message struct {
	ID      jsonl.Raw `json:"id"`
	Method  string    `json:"method"`
	Params  jsonl.Raw `json:"params"`
	Result  jsonl.Raw `json:"result"`
	Error   jsonl.Raw `json:"error"`
	JSONRPC jsonl.Raw `json:"jsonrpc"`
	Emitted jsonl.Raw `json:"emittedAtMs"`

	// The tap's own messages.
	Event   string `json:"event"`
	Version string `json:"version"`
	Code    *int   `json:"code"`
	Alone   bool   `json:"alone"`

	body body
}

// body holds the parameters or the result of any message that matters here.
type body struct {
	ThreadID     string    `json:"threadId"`
	TurnID       string    `json:"turnId"`
	BeforeTurnID string    `json:"beforeTurnId"`
	NumTurns     int       `json:"numTurns"`
	Input        jsonl.Raw `json:"input"`
	ClientID     string    `json:"clientUserMessageId"`
	QueuedID     string    `json:"queuedSubmissionId"`
	UserAgent    string    `json:"userAgent"`
	Turn         turn      `json:"turn"`
	Item         item      `json:"item"`
	Thread       struct {
		ID         string `json:"id"`
		Path       string `json:"path"`
		ForkedFrom string `json:"forkedFromId"`
		Ephemeral  bool   `json:"ephemeral"`
		Turns      []turn `json:"turns"`
	} `json:"thread"`
	Queued struct {
		ID string `json:"id"`
	} `json:"queuedSubmission"`
	Goal struct {
		Objective string `json:"objective"`
		Status    string `json:"status"`
	} `json:"goal"`
	Hook struct {
		Event  string `json:"eventName"`
		Status string `json:"status"`
	} `json:"run"`
	Usage struct {
		Last  tokens `json:"last"`
		Total tokens `json:"total"`
	} `json:"tokenUsage"`
}

type tokens struct {
	Input  int `json:"inputTokens"`
	Output int `json:"outputTokens"`
	Total  int `json:"totalTokens"`
}

type turn struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Items  []item `json:"items"`
}

type item struct {
	Type     string    `json:"type"`
	ID       string    `json:"id"`
	ClientID string    `json:"clientId"`
	Content  jsonl.Raw `json:"content"`
	Text     jsonl.Raw `json:"text"`
	Command  jsonl.Raw `json:"command"`
	Tool     jsonl.Raw `json:"tool"`
	Status   jsonl.Raw `json:"status"`
	// Each type of call has one of these for its output.
	Output    jsonl.Raw `json:"aggregatedOutput"`
	Result    jsonl.Raw `json:"result"`
	Parts     jsonl.Raw `json:"contentItems"`
	Arguments jsonl.Raw `json:"arguments"`
}

// Prepare unwraps the envelope and decodes the body, if the reader has a use for it.
func (l *line) Prepare() error {
	if l.Message != nil {
		l.message = *l.Message
	}
	if l.Result.Kind() == '{' {
		// Only the request tells which result this is, and others may use the same names.
		_ = l.Result.Decode(&l.body)
	}
	if l.Params.Kind() == '{' && (requests[l.Method] != nil || notifications[l.Method] != nil) {
		return l.Params.Decode(&l.body)
	}
	return nil
}

func (m *message) isResponse() bool { return m.Method == "" && m.ID != nil }

func (m *message) refused() bool { return m.Error != nil && m.Error.Kind() != 'n' }

// hasSubject reports whether a result is about a thread, a turn or queued input.
func (b *body) hasSubject() bool {
	return b.Thread.ID != "" || b.Turn.ID != "" || b.TurnID != "" || b.Queued.ID != "" || b.UserAgent != ""
}
