package codex_test

import (
	"bytes"
	"maps"

	"github.com/reentry/reentry/checker"
)

const summary = "Another language model started to solve this problem.\nsummary"

// rollout writes one file of a thread, as Codex does.
type rollout struct {
	*file
	home                *home
	id, thread, version string
	paginated           bool
	ordinal             int
	turn                string
	// server, if set, logs the traffic that goes with the records.
	server *server
}

// cut is the place in front of a turn.
type cut struct {
	rollout, turn  string
	ordinal, bytes int
}

func (h *home) legacy(version string) *rollout {
	return h.open(rollout{thread: h.newID(), version: version}, nil)
}

func (h *home) paginated() *rollout {
	return h.open(rollout{thread: h.newID(), version: newest, paginated: true}, nil)
}

func (h *home) open(r rollout, meta object) *rollout {
	name := r.thread
	if r.id == "" {
		r.id = r.thread
	} else {
		name += "_" + r.id
	}
	r.home, r.file = h, h.create("rollout-2027-01-15T08-00-00-"+name+".jsonl")
	payload := object{"id": r.thread, "cli_version": r.version}
	if r.paginated {
		payload["history_mode"] = "paginated"
	}
	maps.Copy(payload, meta)
	r.record("session_meta", payload)
	return &r
}

func (r *rollout) as(version string) checker.RestoreOptions {
	return checker.RestoreOptions{Thread: r.thread, Version: version}
}

func (r *rollout) record(kind string, payload object) {
	line := object{"timestamp": r.home.now(), "type": kind, "payload": payload}
	if r.paginated {
		line["ordinal"] = r.ordinal
		r.ordinal++
	}
	r.put(line)
}

func (r *rollout) event(kind string, payload object) {
	payload["type"] = kind
	r.record("event_msg", payload)
}

func message(role, text string) object {
	return object{"type": "message", "role": role, "content": []object{{"type": "input_text", "text": text}}}
}

func textParts(text string) []object { return []object{{"type": "text", "text": text}} }

func (r *rollout) item(item object) { r.record("response_item", item) }

func (r *rollout) here() cut { return cut{r.id, r.turn, r.ordinal, r.Len()} }

func (r *rollout) begin() cut { return r.beginFor(nil) }

func (r *rollout) beginFor(trigger any) cut {
	r.turn = r.home.newID()
	before := r.here()
	r.server.notify("turn/started", r, object{"turn": object{"id": r.turn}})
	r.event("task_started", object{"turn_id": r.turn, "turn_attribution": object{"turn_trigger": trigger}})
	return before
}

// ask is input from the client: the prompt of the open turn, or a steer.
func (r *rollout) ask(text string) {
	r.server.steer(r, text)
	r.server.prompt(r, text, "")
	r.storePrompt(text)
}

func (r *rollout) storePrompt(text string) {
	r.record("turn_context", object{"turn_id": r.turn})
	r.item(message("user", text))
	if r.paginated {
		r.event("item_completed", object{"item": object{"type": "UserMessage", "content": textParts(text)}})
	} else {
		r.event("user_message", object{"message": text})
	}
}

func (r *rollout) reply() {
	r.server.notify("item/completed", r, object{"item": object{"type": "agentMessage", "text": "done"}})
	if r.paginated {
		r.event("item_completed", object{"item": object{"type": "AgentMessage"}})
	} else {
		r.event("agent_message", object{"message": "done"})
	}
	r.item(message("assistant", "done"))
}

func (r *rollout) end() {
	r.event("task_complete", object{"turn_id": r.turn})
	r.server.notify("turn/completed", r, object{"turn": object{"id": r.turn, "status": "completed"}})
}

// turns writes a whole turn for each prompt, and returns the place in front of the first.
func (r *rollout) turns(prompts ...string) (first cut) {
	for i, text := range prompts {
		if before := r.begin(); i == 0 {
			first = before
		}
		r.ask(text)
		r.reply()
		r.end()
	}
	return first
}

func (r *rollout) call(namespace, name, arguments string, output any) {
	id := r.home.newID()
	r.item(object{"type": "function_call", "namespace": namespace, "name": name, "arguments": arguments, "call_id": id})
	r.item(object{"type": "function_call_output", "call_id": id, "output": output})
}

func (r *rollout) replace(text string, retained []string, last ...object) {
	history := []object{}
	for _, prompt := range retained {
		history = append(history, message("user", prompt))
	}
	r.record("compacted", object{"message": text, "replacement_history": append(history, last...)})
	r.server.notify("item/completed", r, object{"item": object{"type": "contextCompaction"}})
}

func (r *rollout) compactLocally(retained ...string) {
	if r.version != early {
		r.item(message("assistant", "summary"))
	}
	r.replace(summary, retained, message("user", summary))
}

func (r *rollout) compactRemotely(retained ...string) {
	r.replace("", retained, object{"type": "compaction", "encrypted_content": "blob"})
}

func (r *rollout) newWindow() {
	r.replace("", nil, message("developer", "<context_window>2</context_window>"), message("user", "<environment_context>"))
}

// compactTurn is a local compaction on request.
func (r *rollout) compactTurn(retained ...string) {
	r.server.call("thread/compact/start", object{"threadId": r.thread}, object{})
	r.begin()
	r.compactLocally(retained...)
	r.end()
}

func (r *rollout) rollBack(turns int) {
	r.event("thread_rolled_back", object{"num_turns": turns})
	r.server.call("thread/rollback", object{"threadId": r.thread, "numTurns": turns}, object{"thread": object{"id": r.thread}})
}

func (c cut) base() object {
	return object{"thread_id": c.rollout, "end_ordinal_exclusive": c.ordinal, "end_byte_offset": c.bytes}
}

func (r *rollout) revert(to cut) *rollout {
	next, meta := *r, object{"history_base": to.base()}
	if next.id, next.ordinal = r.home.newID(), to.ordinal; to.ordinal <= 1 {
		next.ordinal, meta = 0, nil
	}
	reverted := r.home.open(next, meta)
	r.server.call("thread/revert", object{"threadId": r.thread, "beforeTurnId": to.turn},
		object{"thread": object{"id": r.thread, "path": `C:\sessions\` + reverted.name, "turns": []object{}}})
	return reverted
}

func (r *rollout) forkAt(at cut) *rollout {
	fork := rollout{thread: r.home.newID(), version: r.version, paginated: true, ordinal: at.ordinal}
	return r.home.open(fork, object{"forked_from_id": r.thread, "history_base": at.base()})
}

func (r *rollout) forkByCopy() *rollout {
	fork := r.home.open(rollout{thread: r.home.newID(), version: r.version}, object{"forked_from_id": r.thread})
	fork.Write(r.Bytes())
	return fork
}

// tear cuts the last line short, with no newline after it.
func (r *rollout) tear() {
	r.Truncate(bytes.LastIndexByte(r.Bytes()[:r.Len()-1], '\n') + 20)
}

// server writes one process's part of an app-server log. A nil server writes nothing.
type server struct {
	*file
	home    *home
	process string
	// bare leaves out the envelope.
	bare     bool
	requests int
}

// serve starts a process that loads the thread, and logs to log.
func (r *rollout) serve(log *file, bare bool) *server {
	s := &server{file: log, home: r.home, process: r.home.newID(), bare: bare}
	s.send("meta", object{"event": "spawn"})
	s.call("initialize", object{}, object{"userAgent": "client/" + r.version + " (Linux)"})
	thread := object{"id": r.thread}
	if r.turn != "" {
		thread["turns"] = []object{{"id": r.turn, "items": []object{{"type": "userMessage", "content": textParts("earlier")}}}}
	}
	s.call("thread/resume", object{"threadId": r.thread}, object{"thread": thread})
	r.server = s
	return s
}

func (s *server) send(dir string, message object) {
	switch {
	case s == nil || s.bare && dir == "meta":
	case s.bare:
		s.put(message)
	default:
		s.put(object{"ts": s.home.now(), "proc": s.process, "dir": dir, "msg": message})
	}
}

func (s *server) request(method string, params object) int {
	s.requests++
	s.send("c2s", object{"id": s.requests, "method": method, "params": params})
	return s.requests
}

func (s *server) call(method string, params, result object) {
	if s != nil {
		s.send("s2c", object{"id": s.request(method, params), "result": result})
	}
}

func (s *server) refuse(id int) {
	s.send("s2c", object{"id": id, "error": object{"code": -32600, "message": "refused"}})
}

func (s *server) notify(method string, r *rollout, params object) {
	params["threadId"], params["turnId"] = r.thread, r.turn
	s.send("s2c", object{"method": method, "params": params})
}

func (s *server) steer(r *rollout, text string) {
	s.call("turn/steer", object{"threadId": r.thread, "input": textParts(text)}, object{"turnId": r.turn})
}

func (s *server) prompt(r *rollout, text, clientID string) {
	s.notify("item/completed", r, object{"item": object{"type": "userMessage", "content": textParts(text), "clientId": clientID}})
}

func (s *server) kill() { s.send("meta", object{"event": "exit", "signal": 9}) }
