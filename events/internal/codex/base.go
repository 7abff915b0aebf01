package codex

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/logfile"
)

// base is the beginning of a rollout that another one builds on. Its ordinal says what
// the user went back to, and its bytes what Codex loads.
type base struct {
	format.Cut
	ofRevert bool
	// meant and loaded are the thread at those two ends, once they have been read.
	meant, loaded *mark
	// tooShort is true if the file has fewer bytes than the cut, and crlf if its lines end in CRLF.
	tooShort, crlf bool
}

// mark is a thread after some records of a file.
type mark struct {
	*moment
	records int
}

// moment returns what the file that builds on the base starts from, or nil if that was never reached.
func (b *base) moment() *moment {
	meant := cmp.Or(b.meant, b.loaded)
	if meant == nil {
		return nil
	}
	joined, loaded := *meant.moment, cmp.Or(b.loaded, meant)
	joined.stored, joined.damage = loaded.stored, loaded.damage
	return &joined
}

func (b *base) isShifted() bool {
	return b.meant != nil && b.loaded != nil && b.meant.records != b.loaded.records
}

// misfit names the likely cause, since a copy that was only redacted looks the same as a broken original.
func (b *base) misfit(how string) string {
	cause := "it was edited or redacted since"
	if b.crlf {
		cause = "its lines were given CRLF ends since"
	}
	return fmt.Sprintf("the base %s %s the end_byte_offset of %d that Codex goes by: %s", b.Rollout, how, b.Bytes, cause)
}

// cuts marks the bases in one rollout as its records pass.
type cuts struct {
	// byOrdinal and byBytes hold the ends that lie ahead, nearest first.
	byOrdinal, byBytes []*base
	// now settles the thread and returns its moment. Within a turn, turnStart returns the one before that, and else nil.
	now, turnStart func() *moment
	records        int
	// end is the offset behind the last record.
	end  int64
	crlf bool
}

func newCuts(bases []*base, now, turnStart func() *moment) *cuts {
	c := &cuts{byOrdinal: slices.Clone(bases), now: now, turnStart: turnStart}
	c.byBytes = slices.DeleteFunc(slices.Clone(bases), func(b *base) bool { return b.Bytes <= 0 })
	slices.SortFunc(c.byOrdinal, func(a, b *base) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	slices.SortFunc(c.byBytes, func(a, b *base) int { return cmp.Compare(a.Bytes, b.Bytes) })
	return c
}

// pass marks the ends that lie in front of a record. A line that the offset cuts is behind it.
func (c *cuts) pass(record *format.Record, ordinal int) {
	span, startsTurn := record.Span(), record.Kind == format.TurnStarted
	c.crlf = c.crlf || c.records == 1 && span.Offset == c.end+int64(len("\r\n"))
	c.end = span.Offset + int64(span.Size)
	for ; len(c.byBytes) > 0 && c.byBytes[0].Bytes < c.end; c.byBytes = c.byBytes[1:] {
		b := c.byBytes[0]
		b.loaded, b.crlf = c.mark(), c.crlf
		if b.meant == nil && b.Bytes == span.Offset && startsTurn {
			b.meant = b.loaded // The offset was mended after an edit, and the ordinal was not.
		}
	}
	for ; len(c.byOrdinal) > 0 && c.byOrdinal[0].Ordinal <= ordinal; c.byOrdinal = c.byOrdinal[1:] {
		b := c.byOrdinal[0]
		if b.meant != nil {
			continue
		}
		b.meant = c.mark()
		// A revert goes back to the start of a turn, so an ordinal within one has been renumbered.
		if start := c.turnStart(); b.ofRevert && !startsTurn && start != nil {
			b.meant.point, b.meant.listed, b.meant.records = start.point, start.listed, -1
		}
	}
	c.records++
}

// close marks the ends that lie at the end of the file, which next would be the ordinal of.
func (c *cuts) close(file *logfile.File, next int) {
	for _, b := range c.byBytes {
		b.tooShort, b.crlf = !file.LongerThan(b.Bytes-1), c.crlf
		if !b.tooShort {
			b.loaded = c.mark()
		}
	}
	for _, b := range c.byOrdinal {
		if b.meant == nil && b.Ordinal <= next {
			b.meant = c.mark()
		}
	}
}

func (c *cuts) mark() *mark { return &mark{c.now(), c.records} }
