package claude

import (
	"fmt"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/jsonl"
)

// requests follows the transcript's own record of what was sent to the model. That is
// direct evidence, so it overrules what history has inferred about prompts.
type requests struct {
	// blobs finds the digests of a user message's texts by the key of its hash.
	blobs map[uint64][]string
	// quoted has the prompts that a request has shown word for word.
	quoted map[conversation.Index]bool

	// id, line and messages are those of the latest request.
	id       format.ID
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
}

const (
	creditPerRequest = 64
	// maxMessages is far more than a context window holds. Past it, older messages
	// are forgotten, and a request that has one of those proves nothing.
	maxMessages = 1 << 15
)

func digestOf(text string) string {
	e := events.Event{Text: text}
	e.Measure()
	return e.Digest
}

func (q *requests) readBlob(r *format.Record) {
	if !format.Is(r.Message.Role, "user") {
		return
	}
	if q.blobs == nil || len(q.blobs) == maxMessages {
		q.blobs = map[uint64][]string{}
	}
	digests := r.Message.Content.Typed()
	for i, text := range digests {
		digests[i] = digestOf(text)
	}
	q.blobs[format.Key(r.Hash)] = digests
}

func (q *requests) read(h *history, r *format.Record) {
	base, keep := format.RawID(r.Base), int(format.Integer(r.Keep))
	h.writers.noteRequest(h, base, q.id, q.line)
	var tail []jsonl.Raw
	_ = r.Tail.Decode(&tail) // What is no list adds nothing.
	if base.IsZero() {
		keep = 0
	}
	q.known = len(tail) > 0 && keep < maxMessages && (keep == 0 || q.known && base == q.id && keep > 0 && keep <= len(q.messages))
	if !q.known {
		keep = 0
	}
	q.rebuilt = q.rebuilt || keep == 0 || keep < len(q.messages)
	q.messages = q.messages[:keep]
	for _, hash := range tail {
		q.messages = append(q.messages, format.Key(hash))
	}
	q.id, q.line, q.pending, q.credit = format.RawID(r.RequestID), h.out.line, true, q.credit+len(tail)+creditPerRequest
}

// compare corrects the history by the request that a reply answers. By then the
// prompts are in the file; the request itself may come before them.
func (q *requests) compare(h *history, reply *format.Record, edits edits) {
	cutAtSummary := h.compactions.cutAtSummary
	h.compactions.cutAtSummary = false
	if !q.pending || format.RawID(reply.RequestRef) != q.id {
		return
	}
	q.pending = false
	h.out.emit(events.Event{Kind: events.ModelRequested, ID: reply.RequestRef.Text(), Line: q.line, Time: h.out.time})
	if !q.known || len(q.messages) == 0 || h.writers.merged {
		return
	}
	if p := h.steps.now().prompt; p != 0 && slices.Contains(q.blobs[q.messages[len(q.messages)-1]], h.Items.At(p).Digest) {
		if q.quoted == nil {
			q.quoted = map[conversation.Index]bool{}
		}
		q.quoted[p] = true
	}
	if !q.rebuilt || q.credit < len(q.messages) || h.compactions.unreported != 0 {
		return
	}
	q.rebuilt, q.credit = false, q.credit-len(q.messages)
	expected := h.prompts()
	if seen := q.promptsSeen(h, expected, edits); !slices.Equal(seen, expected) {
		q.correct(h, expected, seen, cutAtSummary)
	}
}

// sent returns the digests of the user's texts in the latest request. Not every
// message has a blob, so that is complete only if each of the user's has.
func (q *requests) sent() (digests []string, complete bool) {
	complete = true
	for i, message := range q.messages {
		quotes, isUser := q.blobs[message]
		digests = append(digests, quotes...)
		complete = complete && isUser == (i%2 == 0)
	}
	return digests, complete
}

// promptsSeen returns the prompts that the latest request shows. Equal texts go to the
// newest prompts that are expected, and only a surplus to an undone one.
func (q *requests) promptsSeen(h *history, expected []conversation.Index, edits edits) (seen []conversation.Index) {
	sent, complete := q.sent()
	places := map[string][]int{}
	for place, digest := range sent {
		places[digest] = append(places[digest], place)
	}
	placeOf, place := map[conversation.Index]int{}, len(sent)
	for _, p := range slices.Backward(expected) {
		digest := h.Items.At(p).Digest
		if edit, ok := edits[p]; ok && len(places[digest]) == 0 {
			digest = digestOf(edit.Text)
		}
		if free := places[digest]; len(free) > 0 {
			place, places[digest] = min(place, free[len(free)-1]), free[:len(free)-1]
		} else if complete && q.quoted[p] {
			continue
		}
		seen, placeOf[p] = append(seen, p), place
	}
	slices.Reverse(seen)
	for _, digest := range sent {
		p, free := h.undos.byDigest[digest], places[digest]
		if _, placed := placeOf[p]; h.Undone(p) && len(free) > 0 && !placed {
			seen, placeOf[p] = append(seen, p), free[0]
		}
	}
	slices.SortStableFunc(seen, func(a, b conversation.Index) int { return placeOf[a] - placeOf[b] })
	return seen
}

// correct goes on from the history that a request shows.
func (q *requests) correct(h *history, expected, seen []conversation.Index, cutAtSummary bool) {
	why := cause{reason: reasonRestart, line: q.line, detail: fmt.Sprintf("the request to the model at line %d", q.line), ifLeft: " lacks it", ifEntered: " holds it"}
	missing := conversation.Without(expected, seen)
	switch c := &h.compactions; {
	case cutAtSummary && len(missing) > 0:
		c.preservedCut = true
		why = cause{reason: reasonUndo, line: q.line, detail: "the conversation was rewound to the summary"}
		undo := events.Event{Ref: h.Items.ID(missing[0]), Line: q.line, Detail: why.detail}
		preserved := conversation.Without(h.log.Rows.ItemsOf(c.last.kept...), seen)
		missing = slices.Concat(preserved, conversation.Without(missing, preserved))
		h.undo(missing, undo)
	case c.mayReturn(h) || c.preservedCut:
		if chain := h.load(h.rules); slices.Equal(h.Items.Prompts(h.log.Rows.ItemsOf(chain.Rows...)), seen) {
			c.reapply(h, chain, h.explain(chain, h.rules).confirmedAt(q.line))
			return
		}
	}
	// The request speaks only of prompts. Each that it adds goes in front of the next that was expected.
	var next []conversation.Index
	added := conversation.Without(seen, expected)
	for _, i := range conversation.Without(h.Contexts.List(h.Now().Context), missing) {
		for len(added) > 0 && h.Items.Kind(i) == events.Prompt && slices.Index(seen, added[0]) < slices.Index(seen, i) {
			next, added = append(next, added[0]), added[1:]
		}
		next = append(next, i)
	}
	h.steps.now().Context = h.Contexts.Append(0, append(next, added...)...)
	h.moveTo(h.steps.current, why)
}
