package codex_test

import (
	"bytes"
	"testing"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex"
	"github.com/reentry/reentry/events/logfile"
)

// seeds returns homes that each hold an app-server log and two rollouts.
func seeds(t testing.TB) (homes []*home) {
	for _, bare := range []bool{false, true} {
		h := newHome(t)
		log, r := h.create("rpc.jsonl"), h.legacy(early)
		r.serve(log, bare)
		r.turns("a", "b")
		r.compactTurn("a", "b")
		r.item(message("user", "memory"))
		r.rollBack(1)
		r.forkByCopy().turns("c")

		other := newHome(t)
		log, r = other.create("rpc.jsonl"), other.paginated()
		r.serve(log, bare)
		r.turns("a")
		before := r.begin()
		r.ask("b")
		r.call("notes", "write_file", `{"path":"n"}`, "ok")
		r.newWindow()
		r = r.revert(before)
		r.server.kill()
		r.serve(log, bare)
		r.turns("c")
		homes = append(homes, h, other)
	}
	return homes
}

func FuzzRollouts(f *testing.F) {
	for _, h := range seeds(f) {
		f.Add(h.files[1].Bytes(), h.files[2].Bytes())
	}
	f.Add([]byte(`{"record_type":"state"}`+"\n"+`{"type":"message","role":"user","content":"a"}`), []byte{})
	names := seeds(f)[1].files
	f.Fuzz(func(t *testing.T, first, second []byte) {
		read(t, inMemory(names[1].name, first), inMemory(names[2].name, second))
	})
}

func FuzzAppServerLog(f *testing.F) {
	homes := seeds(f)
	for _, h := range homes {
		f.Add(h.files[0].Bytes())
	}
	f.Fuzz(func(t *testing.T, log []byte) {
		read(t, inMemory("rpc.jsonl", log))
		for _, h := range homes[:2] {
			read(t, inMemory("rpc.jsonl", log), inMemory(h.files[1].name, h.files[1].Bytes()), inMemory(h.files[2].name, h.files[2].Bytes()))
		}
	})
}

func inMemory(name string, text []byte) *logfile.File {
	return &logfile.File{Path: name, Size: int64(len(text)), Content: bytes.NewReader(text)}
}

func read(t *testing.T, files ...*logfile.File) {
	for _, unit := range codex.Plan(files) {
		// An error is a fine answer to damage.
		_ = unit.Read(logfile.Options{Text: true}, &auditor{t: t, seen: map[[2]string]bool{}})
	}
}

// auditor holds the reader to what rules rely on, whatever its input.
type auditor struct {
	logfile.Discard
	t *testing.T
	// seen holds each thread that has started, and each of its prompts.
	seen map[[2]string]bool
}

func (a *auditor) Emit(e *events.Event) {
	thread, subject := [2]string{e.Thread}, [2]string{e.Thread, e.ID}
	switch e.Kind {
	case events.ThreadStarted:
		a.seen[thread] = true
	case events.PromptRecorded, events.HistoryEntered:
		a.seen[subject] = true
	case events.PromptUndone, events.HistoryLeft, events.HistoryStayed:
		if !a.seen[subject] {
			a.t.Errorf("the prompt is unknown: %+v", e)
		}
	}
	if !a.seen[thread] || e.File == "" || e.Line < 1 {
		a.t.Errorf("the event has no thread or no place: %+v", e)
	}
}
