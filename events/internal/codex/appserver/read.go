package appserver

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/logfile"
)

// Read returns the threads of the logs by their ids. wantsWork says for which threads
// replies and calls are wanted.
func Read(files []*logfile.File, wantsWork func(thread string) bool, sink logfile.Sink) (map[string]*Thread, error) {
	threads, err := read(files, wantsWork, sink)
	if len(files) < 2 || err != nil {
		return threads, err
	}
	if distinct := withoutCopies(files, threads, sink); len(distinct) < len(files) {
		return read(distinct, wantsWork, logfile.Discard{})
	}
	return threads, nil
}

func read(files []*logfile.File, wantsWork func(thread string) bool, sink logfile.Sink) (map[string]*Thread, error) {
	r := &reader{threads: map[string]*Thread{}, wantsWork: wantsWork, sink: sink}
	var failures []error
	for _, file := range oldestFirst(files) {
		r.file, r.processes = file.Path, map[string]*process{}
		failures = append(failures, logfile.Scan(file, sink, r.take))
	}
	for id, thread := range r.threads {
		thread.Steps = slices.DeleteFunc(thread.Steps, func(s *Step) bool { return s.Action == Nothing })
		if id == "" || len(thread.Steps) == 0 {
			delete(r.threads, id)
		}
		if len(files) > 1 {
			thread.Steps = interleave(thread.Steps)
		}
	}
	return r.threads, errors.Join(failures...)
}

type reader struct {
	threads   map[string]*Thread
	wantsWork func(thread string) bool
	sink      logfile.Sink

	// processes are those of the current file, by the name that it gives them.
	processes map[string]*process
	spawned   int

	file string
	line int
	time time.Time
}

// process is one server and its connection. Request ids mean nothing outside it.
type process struct {
	*reader
	name, version string
	initialized   bool
	hasRequests   bool
	held          map[string]*holding
	// pending holds what to do with the response to each of the client's requests.
	pending map[string]func(*message)
	// asked holds the ids of the server's own open requests, which can equal the client's.
	asked map[string]bool
}

// holding is a thread as one process has it.
type holding struct {
	*Thread
	running *Step
	// prompts counts those of the running turn.
	prompts int
	// review is the id of the latest review's turn.
	review string
	// These are true from the client's request for a turn, or a compaction, until it starts.
	requested, compacting bool
}

func (r *reader) take(number int, l *line) bool {
	r.line, r.time = number, format.Time(l.Time)
	for _, field := range slices.Sorted(maps.Keys(l.Unknown)) {
		r.sink.Ignore("field " + field)
	}
	p := r.processOf(l)
	switch {
	case l.Dir == "meta":
		p.takeMeta(&l.message)
	case l.isResponse():
		p.takeResponse(l.Dir, &l.message)
	case l.ID != nil:
		p.takeRequest(l.Dir, &l.message)
	case notifications[l.Method] != nil && l.body.ThreadID != "":
		notifications[l.Method](p, &l.body)
	}
	return true
}

// processOf starts a new process at each spawn and, since bare lines have none, at
// each further initialize.
func (r *reader) processOf(l *line) *process {
	p := r.processes[string(l.Process)]
	initializes := l.Method == "initialize"
	if p == nil || l.Event == "spawn" || initializes && p.initialized && l.Process == nil {
		if p != nil {
			p.exit(false)
		}
		r.spawned++
		p = &process{
			reader: r, name: strconv.Itoa(r.spawned),
			held: map[string]*holding{}, pending: map[string]func(*message){}, asked: map[string]bool{},
		}
		r.processes[string(l.Process)] = p
	}
	p.initialized = p.initialized || initializes
	return p
}

func (p *process) takeMeta(m *message) {
	switch m.Event {
	case "spawn":
		p.version = m.Version
		if m.Alone {
			p.endOthers()
		}
	case "unparsed":
		p.sink.Warn(p.file, p.line, "a line of the traffic was no JSON object, and was not logged")
	case "exit":
		p.exit(m.Code != nil && *m.Code == 0)
	default:
		p.sink.Ignore("meta/" + m.Event)
	}
}

// endOthers ends the processes whose taps were killed before they could log an exit.
func (p *process) endOthers() {
	for _, name := range slices.Sorted(maps.Keys(p.processes)) {
		if other := p.processes[name]; other != p {
			other.exit(false)
			delete(p.processes, name)
		}
	}
}

func (p *process) takeRequest(dir string, m *message) {
	if dir == "s2c" || dir == "" && isServerRequest(m.Method) {
		p.asked[string(m.ID)] = dir == ""
		return
	}
	p.hasRequests = true
	if ask := requests[m.Method]; ask != nil {
		p.pending[string(m.ID)] = ask(p, &m.body)
	}
}

func isServerRequest(method string) bool {
	return strings.HasPrefix(method, "item/") || strings.HasSuffix(method, "Approval") ||
		slices.Contains([]string{"mcpServer/elicitation/request", "account/chatgptAuthTokens/refresh", "attestation/generate"}, method)
}

func (p *process) takeResponse(dir string, m *message) {
	id := string(m.ID)
	if dir == "c2s" || p.asked[id] && !m.refused() && !m.body.hasSubject() {
		delete(p.asked, id)
		return
	}
	if answer := p.pending[id]; answer != nil {
		delete(p.pending, id)
		answer(m)
	}
}

func (p *process) exit(clean bool) {
	for id := range p.held {
		p.release(id, clean)
	}
	clear(p.pending)
}

func (p *process) release(id string, clean bool) {
	if h := p.held[id]; h != nil {
		p.add(h.Thread, Step{Action: Exit, OK: clean})
		delete(p.held, id)
	}
}

func (p *process) thread(id string) *Thread {
	thread := p.threads[id]
	if thread == nil {
		thread = &Thread{ID: id, queued: map[string]*Step{}}
		p.threads[id] = thread
	}
	thread.HasRequests = thread.HasRequests || p.hasRequests
	return thread
}

// hold notes that the process has loaded a thread, if that is news.
func (p *process) hold(id string) *holding {
	if p.held[id] == nil {
		p.held[id] = &holding{Thread: p.thread(id)}
		p.add(p.held[id].Thread, Step{Action: Load, Version: p.version})
	}
	return p.held[id]
}

func (p *process) add(thread *Thread, step Step) *Step {
	step.Process, step.File, step.Line, step.Time = p.name, p.file, p.line, p.time
	thread.Steps = append(thread.Steps, &step)
	return &step
}
