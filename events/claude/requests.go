package claude

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// requests follows the transcript's own record of what was sent to the model.
type requests struct {
	// blobs finds the digests of a user message's texts, in quotes, by its hash.
	blobs  map[uint64]span
	quotes []uint64

	// id, line and messages are those of the latest request.
	id       uuid
	line     int
	messages []uint64
	// known is false while messages builds on a request that was not followed.
	known bool
	// rebuilt is set if messages did not just grow since the last comparison.
	rebuilt bool
	// credit is how many messages may be compared now. Each request earns some, so
	// that many rewinds in one long history do not each cost all of it.
	credit int
	// pending is set until the reply to the latest request is read.
	pending bool
	// interrupted holds the lines of the requests that the next one did not build on.
	interrupted map[uuid]int
	// shared is set once a second writer has been reported.
	shared bool
	// givenUp holds the prompts that a branch has left since the latest request.
	givenUp []promptIndex

	// cutAtSummary is set from a branch at a summary row to the next reply. Only
	// the request shows whether that cut off the preserved rows, and preservedCut
	// then says so.
	cutAtSummary, preservedCut bool
}

const creditPerRequest = 64

type span struct{ from, to int32 }

func hashKey(hash jsonl.Raw) uint64 { return maphash.Bytes(slotSeed, hash) }

func (q *requests) readBlob(r *record) {
	key := hashKey(r.Hash)
	if _, seen := q.blobs[key]; !seen && is(r.Message.is.Role, "user") {
		q.blobs[key] = span{int32(len(q.quotes)), int32(len(q.quotes) + len(r.quotes))}
		q.quotes = append(q.quotes, r.quotes...)
	}
}

func (t *thread) readRequest(r *record) {
	if startsWith(r.QuerySource, "sdk") || startsWith(r.QuerySource, "repl_main_thread") || t.subagent && startsWith(r.QuerySource, "agent") {
		t.noteWriter(r)
		t.requests.read(r, t.line)
	}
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

func (q *requests) read(r *record, line int) {
	var tail []jsonl.Raw
	readable := r.Tail.Decode(&tail) == nil
	base, _ := rawUUID(r.Base)
	keep := int(integer(r.Keep))
	if base.isZero() {
		keep = 0
	}
	q.known = readable && (keep == 0 || q.known && base == q.id && keep > 0 && keep <= len(q.messages))
	if !q.known {
		keep = 0
	}
	q.rebuilt = q.rebuilt || keep == 0 || keep < len(q.messages)
	q.messages = q.messages[:keep]
	for _, hash := range tail {
		q.messages = append(q.messages, hashKey(hash))
	}
	q.id, _ = rawUUID(r.ID)
	q.line, q.pending, q.credit = line, true, q.credit+len(tail)+creditPerRequest
}

func (q *requests) quotesOf(message uint64) (digests []uint64, isUser bool) {
	at, isUser := q.blobs[message]
	return q.quotes[at.from:at.to], isUser
}

// sent returns the digests of the user's texts in the latest request. Not every
// message has a blob, so that is complete only if each of the user's has.
func (q *requests) sent() (digests []uint64, complete bool) {
	complete = true
	for i, message := range q.messages {
		quotes, isUser := q.quotesOf(message)
		digests = append(digests, quotes...)
		complete = complete && isUser == (i%2 == 0)
	}
	return digests, complete
}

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
	if p := t.histories.at(t.top).prompt; p != 0 {
		latest, _ := q.quotesOf(q.messages[len(q.messages)-1])
		t.prompts.at(p).quoted = t.prompts.at(p).quoted || slices.Contains(latest, t.prompts.at(p).digest)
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
		prompt := t.prompts.at(p)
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
		if _, placed := placeOf[p]; t.prompts.at(p).undone && len(free) > 0 && !placed {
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
