// Package mock is a scripted model on loopback. It speaks enough of the Responses
// and Messages APIs for an agent to run, and records what each request held.
package mock

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind says what a request is for.
type Kind string

// The kinds of request.
const (
	Turn       Kind = "turn"
	Compaction Kind = "compaction"
	// Aside is a side request, or a late one from a turn that is over.
	Aside Kind = "aside"
)

// Request is one call to the model.
type Request struct {
	N    int       `json:"n"`
	Time time.Time `json:"ts"`
	Kind Kind      `json:"kind"`
	// Prompts has the ids of the prompts that it holds word for word, in order.
	Prompts []string `json:"prompts"`
	// Summarised has those that the summaries in it were made from.
	Summarised []string `json:"summarised"`
	// Calls and Results have the ids of the tool calls and tool results in it.
	Calls   []string `json:"-"`
	Results []string `json:"-"`
	// Held says that the answer waited for a later step, and so may never have been given.
	Held bool `json:"held,omitzero"`
	// Answer is what the model says to it.
	Answer Answer         `json:"answer"`
	Path   string         `json:"path"`
	Body   jsontext.Value `json:"body"`
}

// Holds says whether the prompt reached the model in any form.
func (r *Request) Holds(prompt string) bool {
	return slices.Contains(r.Prompts, prompt) || slices.Contains(r.Summarised, prompt)
}

// Answer is a text or a tool call.
type Answer struct {
	// ID names the reply, the summary or the call.
	ID   string `json:"id"`
	Text string `json:"text,omitzero"`
	Tool string `json:"tool,omitzero"`
	// Tokens is the size that the model reports for the request.
	Tokens int `json:"tokens"`
}

// Script says how the model behaves during one turn.
type Script struct {
	// Prompt is the id of the prompt that starts the turn, if one does.
	Prompt string
	// Tool makes the first answer a harmless tool call.
	Tool bool
	// Overflow makes the first answer report a context that is nearly full.
	Overflow bool
	// Hold, if set, is called for each request of the turn, which then gets no answer until Release.
	Hold func()
}

// The sizes that the model reports. Adapters set their agent's limit between the two.
const (
	usualTokens    = 100
	overflowTokens = 185_000
)

// Model is a running mock.
type Model struct {
	// URL is where it listens, without a path.
	URL    string
	server *http.Server

	mu       sync.Mutex
	script   Script
	released chan struct{}
	requests []Request
	// sources has the prompts that each summary was made from.
	sources map[string][]string
}

// Start listens on a free loopback port.
func Start() (*Model, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("the mock model cannot listen on loopback: %w", err)
	}
	m := &Model{URL: "http://" + listener.Addr().String(), released: make(chan struct{}), sources: map[string][]string{}}
	routes := http.NewServeMux()
	routes.Handle("POST /v1/responses", m.handler(responses{}))
	routes.Handle("POST /v1/responses/compact", m.handler(responses{endpoint: true}))
	routes.Handle("POST /v1/messages", m.handler(messages{}))
	m.server = &http.Server{Handler: routes}
	go func() { _ = m.server.Serve(listener) }() // It ends with an error when Close is called.
	return m, nil
}

// Close stops the mock and drops its connections.
func (m *Model) Close() error { return m.server.Close() }

// Play sets the script for the next turn.
func (m *Model) Play(script Script) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = script
}

// Release answers the requests that are held, and holds no more.
func (m *Model) Release() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script.Hold = nil
	close(m.released)
	m.released = make(chan struct{})
}

// Requests returns the requests so far, oldest first.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clip(m.requests)
}

// api is the wire format of one vendor.
type api interface {
	parse(body []byte) (conversation, error)
	// tool names the tool that the model calls.
	tool() string
	write(w http.ResponseWriter, request Request, sent conversation) error
}

// conversation is what a request holds, whatever its format.
type conversation struct {
	// texts are the user's messages, and the summaries that stand in for them.
	texts          []string
	calls, results []string
	summarise      bool
	// opaque asks for the summary as an encrypted item instead of a reply.
	opaque bool
}

const maxBody = 16 << 20

func (m *Model) handler(format api) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, readErr := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		sent, parseErr := format.parse(body)
		if err := errors.Join(readErr, parseErr); err != nil {
			http.Error(w, "the mock model cannot read this request: "+err.Error(), http.StatusBadRequest)
			return
		}
		request, held := m.record(Request{Path: r.URL.Path, Body: body}, sent, format.tool())
		if held != nil {
			select {
			case <-held:
			case <-r.Context().Done():
				return
			}
		}
		_ = format.write(w, request, sent) // An agent that hung up is no fault of the mock.
	}
}

// record decides the answer. If that has to wait, it returns the channel to wait on.
func (m *Model) record(r Request, sent conversation, tool string) (Request, <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	text := strings.Join(sent.texts, "\n")
	r.N, r.Time = len(m.requests)+1, time.Now().UTC()
	r.Prompts, r.Calls, r.Results = PromptsIn(text), sent.calls, sent.results
	for _, summary := range marks(summaryMark, text) {
		r.Summarised = union(r.Summarised, m.sources[summary])
	}

	r.Answer = Answer{ID: fmt.Sprint("r", r.N), Text: fmt.Sprintf("Reply %d.", r.N), Tokens: usualTokens}
	switch {
	case sent.summarise:
		r.Kind, r.Answer.ID = Compaction, fmt.Sprint("s", r.N)
		r.Answer.Text = summaryText(r.Answer.ID)
		m.sources[r.Answer.ID] = union(r.Summarised, r.Prompts)
	case r.Holds(m.script.Prompt) && strings.Contains(string(r.Body), Instructions):
		r.Kind = Turn
		m.script.shape(&r.Answer, tool)
	default:
		r.Kind = Aside
	}
	// A compaction that the agent starts by itself within a turn is not held.
	r.Held = m.script.Hold != nil && (r.Kind == Turn || r.Kind == Compaction && m.script.Prompt == "")
	m.requests = append(m.requests, r)
	if !r.Held {
		return r, nil
	}
	m.script.Hold()
	return r, m.released
}

// shape applies what the script says about the turn's first answer.
func (s *Script) shape(answer *Answer, tool string) {
	if s.Tool {
		answer.ID, answer.Text, answer.Tool = "call_"+answer.ID, "", tool
	}
	if s.Overflow {
		answer.Tokens = overflowTokens
	}
	s.Tool, s.Overflow = false, false
}

func union(a, b []string) []string {
	all := slices.Clone(a)
	for _, id := range b {
		if !slices.Contains(all, id) {
			all = append(all, id)
		}
	}
	return all
}
