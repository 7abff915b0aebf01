package claude

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
)

// compareRequest corrects the history by the request that a reply answers. By
// then the prompts are in the file; the request itself may come before them.
func (t *thread) compareRequest(reply *record) {
	q := &t.requests
	cutAtSummary := q.cutAtSummary
	q.cutAtSummary = false
	if id, _ := rawUUID(reply.RequestRef); !q.pending || id != q.id {
		return
	}
	q.pending = false
	t.emit(events.Event{Kind: events.ModelRequested, ID: reply.RequestRef.Text(), Line: q.line, Time: t.time})
	if !q.known || len(q.messages) == 0 {
		return
	}
	if p := t.histories.At(t.top).prompt; p != 0 {
		latest, _ := q.quotesOf(q.messages[len(q.messages)-1])
		t.prompts.At(p).quoted = t.prompts.At(p).quoted || slices.Contains(latest, t.prompts.At(p).digest)
	}
	if !q.rebuilt || q.credit < len(q.messages) {
		return
	}
	q.rebuilt, q.credit = false, q.credit-len(q.messages)
	expected := t.histories.visible(t.top)
	if seen := t.seenInRequest(expected); !slices.Equal(seen, expected) {
		t.correct(expected, seen, cutAtSummary)
	}
}

// seenInRequest returns the history that the latest request shows. Equal texts
// go to the newest prompts that are expected, and only a surplus to an undone one.
func (t *thread) seenInRequest(expected []promptIndex) []promptIndex {
	sent, complete := t.requests.sent()
	places := map[uint64][]int{}
	for place, digest := range sent {
		places[digest] = append(places[digest], place)
	}
	var seen []promptIndex
	placeOf, place := map[promptIndex]int{}, len(sent)
	for _, p := range slices.Backward(expected) {
		prompt := t.prompts.At(p)
		digest := prompt.digest
		if edit, ok := t.edits[p]; ok && len(places[digest]) == 0 {
			digest = edit.digest
		}
		if free := places[digest]; len(free) > 0 {
			place, places[digest] = min(place, free[len(free)-1]), free[:len(free)-1]
		} else if complete && prompt.quoted {
			continue
		}
		seen, placeOf[p] = append(seen, p), place
	}
	slices.Reverse(seen)
	for _, digest := range sent {
		p, free := t.undone[digest], places[digest]
		if _, placed := placeOf[p]; t.prompts.At(p).undone && len(free) > 0 && !placed {
			seen, placeOf[p] = append(seen, p), free[0]
		}
	}
	slices.SortStableFunc(seen, func(a, b promptIndex) int { return placeOf[a] - placeOf[b] })
	return seen
}

// correct goes on from the history that a request shows.
func (t *thread) correct(expected, seen []promptIndex, cutAtSummary bool) {
	q := &t.requests
	why := cause{reason: reasonRestart, line: q.line, detail: fmt.Sprintf("the request to the model at line %d", q.line),
		ifLeft: " lacks it", ifEntered: " holds it"}
	switch missing := without(expected, seen); {
	case cutAtSummary && len(missing) > 0:
		q.preservedCut = true
		why = cause{reason: reasonUndo, line: q.line, detail: "the conversation was rewound to the summary"}
		for _, p := range missing {
			t.undo(p, events.Event{Ref: t.promptID(missing[0]), Line: q.line, Detail: why.detail}, true)
		}
	case t.compactionMayReturn() || q.preservedCut:
		if c := t.load(t.rules); slices.Equal(t.promptsIn(c.rows), seen) {
			t.reload(c, t.explain(c, t.rules).confirmedAt(q.line))
			return
		}
	}
	t.change(expected, seen, why)
	t.top = t.histories.replace(t.top, seen)
}

// noteWriter finds two processes in one file. A request builds on its own
// process's last one, so one that builds on an earlier request shows that the
// process was still there while another wrote.
func (t *thread) noteWriter(r *record) {
	q := &t.requests
	givenUp := q.givenUp
	q.givenUp = nil
	base, _ := rawUUID(r.Base)
	if base == q.id {
		return
	}
	line, stillRunning := q.interrupted[base]
	if !q.id.isZero() {
		q.interrupted[q.id] = q.line
	}
	if !stillRunning {
		return
	}
	if !q.shared {
		q.shared = true
		t.emit(events.Event{Kind: events.LogAppended, Process: "A", Line: line,
			Detail: fmt.Sprintf("a request to the model; the one at line %d builds on it, so its process was still running then", t.line)})
		t.emit(events.Event{Kind: events.LogAppended, Process: "B", Line: q.line, Detail: "a request from another process, in between"})
	}
	// What looked like a rewind was this process, which never had those prompts.
	lost := slices.DeleteFunc(givenUp, func(p promptIndex) bool { return t.promptLine(p) < line })
	for _, p := range lost {
		t.redo(p)
	}
	t.change(lost, nil, byOtherWriter)
}
