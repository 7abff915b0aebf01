package claude_test

import (
	"slices"
	"testing"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logfile"
)

// wellFormed checks what holds for any input.
func wellFormed(t *testing.T, got *trace) {
	t.Helper()
	started, recorded := map[string]bool{}, map[[2]string]bool{}
	for _, e := range got.events {
		if started[e.Thread] == (e.Kind == events.ThreadStarted) {
			t.Fatalf("a thread starts first and once, but got %+v", e)
		}
		started[e.Thread] = true
		switch key := [2]string{e.Thread, e.ID}; e.Kind {
		case events.PromptRecorded:
			recorded[key] = true
		case events.PromptUndone, events.HistoryEntered, events.HistoryLeft, events.HistoryStayed:
			if !recorded[key] && e.Text == "" {
				t.Fatalf("%+v is about no recorded prompt", e)
			}
		}
		if !slices.Contains(events.Kinds(), e.Kind) {
			t.Fatalf("unknown kind in %+v", e)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	for _, l := range []*log{
		session().turns(1, 2).hint("r2").from("r1").turns(3).storedRewind(nil, "p1").exit(),
		session().turns(1, 2).prompt("p3").compact("c", "r2", "p3").request("r3", "p3").from("r1").turns(4),
		session().turns(1, 2).boundary("c", fields{"preservedSegment": fields{"headUuid": "p2", "tailUuid": "r2", "anchorUuid": "c"}}).turns(2),
		session().release("2.0.77").queue("dequeue").prompt("p1").call("a").call("b").result("a").result("b"),
		session().queue("enqueue", "say p0").queue("enqueue", "say p1").queue("dequeue").turns(1).from("r2").turns(2),
		session().prompt("p1").from(nil).prompt("a", fields{"isSidechain": true}),
		session().turns(1, 2).prompt("p3").compact("c", "r2", "p3").from("r1").turns(4).exit().from("r2").turns(5).compact("d"),
		session().turns(1).from("p2").reply("r2").from("r1").prompt("p2").from("r2").prompt("p1"),
		session().release("1.0.60").turns(1).from(nil).prompt("a", fields{"isSidechain": true}),
		sdkFork("s", "source", "'", time.Hour, 1, 2).turns(3),
	} {
		f.Add(l.text.String(), "r1")
	}
	source := newLog("source").turns(1, 2).storedRewind("r1", "p2").exit()
	f.Fuzz(func(t *testing.T, text, cursor string) {
		wellFormed(t, read(t, logfile.Options{Text: true, Thread: "s", Cursor: cursor}, nil, file("s.jsonl", text), source.file()))
	})
}

func FuzzStream(f *testing.F) {
	f.Add(stream)
	f.Add(`{"type":"result","session_id":"t","errors":["No conversation found with session ID: u"]}`)
	f.Add(`{"type":"system","subtype":"compact_boundary","session_id":"t","compact_metadata":{"trigger":"auto"}}`)
	transcript := session().turns(1, 2, 3)
	f.Fuzz(func(t *testing.T, text string) {
		wellFormed(t, read(t, logfile.Options{Text: true}, nil, file("out.jsonl", text)))
		wellFormed(t, read(t, logfile.Options{}, nil, file("out.jsonl", text), transcript.file()))
	})
}
