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

	"github.com/reentry/reentry/events"
)

// Model is a running mock.
type Model struct {
	// URL is where it listens, without a path. AccountURL is a second port, since Codex
	// takes plain HTTP to the model only if the service for its account is elsewhere.
	URL, AccountURL string
	server          *http.Server
	dialect         Dialect

	mu     sync.Mutex
	script Script
	// opened says that the script's prompt has come, so that later requests belong to its turn without it.
	opened   bool
	released chan struct{}
	requests []Request
	// sources has the prompts that each summary was made from.
	sources map[string][]string
	// hint waits for the host to open the window that the last answer asked for.
	hint string
}

// Start listens on free loopback ports.
func Start(dialect Dialect) (*Model, error) {
	m := &Model{dialect: dialect, released: make(chan struct{}), sources: map[string][]string{}}
	routes := http.NewServeMux()
	routes.Handle("POST /v1/responses", m.handler(responses{}))
	routes.Handle("POST /v1/responses/compact", m.handler(responses{endpoint: true}))
	routes.Handle("POST /v1/messages", m.handler(messages{}))
	m.serveNotes(routes)
	m.server = &http.Server{Handler: routes}
	for _, url := range []*string{&m.URL, &m.AccountURL} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, errors.Join(fmt.Errorf("the mock model cannot listen on loopback: %w", err), m.Close())
		}
		*url = "http://" + listener.Addr().String()
		go func() { _ = m.server.Serve(listener) }() // It ends with an error when Close is called.
	}
	return m, nil
}

// Close stops the mock and drops its connections.
func (m *Model) Close() error { return m.server.Close() }

// Play sets the script for the next turn.
func (m *Model) Play(script Script) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.opened = script, false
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
	parse(body []byte) (parsed, error)
	// callPrefix is how the vendor's ids of tool calls start.
	callPrefix() string
	write(w http.ResponseWriter, request Request, sent parsed) error
}

// parsed is what a request holds, whatever its format.
type parsed struct {
	model, system string
	items         []Item
	// opaque asks for a summary, as an encrypted item instead of a reply.
	opaque bool
}

// maxBody is far above what any model takes.
const maxBody = 256 << 20

func (m *Model) handler(format api) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, readErr := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		sent, parseErr := format.parse(body)
		if err := errors.Join(readErr, parseErr); err != nil {
			refuse(w, http.StatusBadRequest, "the mock model cannot read this request: "+err.Error())
			return
		}
		request, held := m.record(Request{Path: r.URL.Path, Body: body}, sent, format.callPrefix())
		if held != nil {
			select {
			case <-held:
			case <-r.Context().Done():
				return
			}
		}
		if status := request.Answer.Status; status != 0 {
			refuse(w, status, "The mock model was told to fail.")
			return
		}
		_ = format.write(w, request, sent) // An agent that hung up is no fault of the mock.
	}
}

// record decides the answer. If that has to wait, it returns the channel to wait on.
func (m *Model) record(r Request, sent parsed, callPrefix string) (Request, <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r.N, r.Time = len(m.requests)+1, time.Now().UTC()
	r.Context = conversationIn(sent.items, m.dialect)
	r.Prompts, r.Summarised = PromptsIn(textOf(r.Context, events.Prompt)), m.sourcesOf(r.Context)

	r.Kind = m.kindOf(&r, sent)
	switch r.Kind {
	case Compaction:
		id := fmt.Sprint("s", r.N)
		r.Answer = Answer{ID: id, Text: summaryText(id), Tokens: usualTokens}
		m.sources[id] = union(r.Summarised, r.Prompts)
	case Turn:
		m.opened = true
		r.Answer = m.nextMove().answer(r.N, callPrefix)
		m.hint = r.Answer.Hint
	case Aside:
		r.Answer = Move{}.answer(r.N, callPrefix)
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

func (m *Model) kindOf(r *Request, sent parsed) Kind {
	var last string
	for _, item := range sent.items {
		if item.Kind == events.Prompt {
			last = item.Text
		}
	}
	prompts := textOf(r.Context, events.Prompt)
	switch {
	case sent.opaque || m.dialect.AsksForSummary(sent.system, last):
		return Compaction
	case m.script.Prompt == "" || !strings.Contains(string(r.Body), Instructions) || strings.Contains(prompts, Errand):
		return Aside
	case m.opened || strings.Contains(prompts, m.script.Prompt) || slices.ContainsFunc(PromptsIn(m.script.Prompt), r.Holds):
		return Turn
	}
	return Aside
}

func (m *Model) nextMove() (move Move) {
	if len(m.script.Moves) > 0 {
		move, m.script.Moves = m.script.Moves[0], m.script.Moves[1:]
	}
	return move
}

// sourcesOf also looks in prompts, since a host may quote a summary in its request for the next.
func (m *Model) sourcesOf(items []Item) (prompts []string) {
	for _, summary := range marks('s', textOf(items, events.Summary, events.Prompt)) {
		prompts = union(prompts, m.sources[summary])
	}
	return prompts
}

func textOf(items []Item, kinds ...events.ItemKind) string {
	var text strings.Builder
	for _, item := range items {
		if slices.Contains(kinds, item.Kind) {
			text.WriteString(item.Text + "\n")
		}
	}
	return text.String()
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
