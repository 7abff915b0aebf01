package claude

import (
	"hash/maphash"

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

const (
	creditPerRequest = 64
	// maxMessages is far more than a context window holds. Past it, older messages
	// are forgotten, and a request that has one of those proves nothing.
	maxMessages = 1 << 15
)

type span struct{ from, to int32 }

func hashKey(hash jsonl.Raw) uint64 { return maphash.Bytes(slotSeed, hash) }

// hashKeys returns nothing for what is not a list.
func hashKeys(list jsonl.Raw) (keys []uint64) {
	var hashes []jsonl.Raw
	if list.Decode(&hashes) == nil {
		for _, hash := range hashes {
			keys = append(keys, hashKey(hash))
		}
	}
	return keys
}

func (q *requests) readBlob(r *record) {
	if !is(r.Message.is.Role, "user") {
		return
	}
	if len(q.blobs) == maxMessages {
		clear(q.blobs)
		q.quotes = q.quotes[:0]
	}
	key := hashKey(r.Hash)
	if _, seen := q.blobs[key]; !seen {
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

func (q *requests) read(r *record, line int) {
	base, _ := rawUUID(r.Base)
	keep := int(integer(r.Keep))
	if base.isZero() {
		keep = 0
	}
	q.known = len(r.tail) > 0 && keep < maxMessages && (keep == 0 || q.known && base == q.id && keep > 0 && keep <= len(q.messages))
	if !q.known {
		keep = 0
	}
	q.rebuilt = q.rebuilt || keep == 0 || keep < len(q.messages)
	q.messages = append(q.messages[:keep], r.tail...)
	q.id, _ = rawUUID(r.ID)
	q.line, q.pending, q.credit = line, true, q.credit+len(r.tail)+creditPerRequest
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
