package codex

import (
	"fmt"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/library"
)

// frame checks what Codex demands of a file as a whole: how it starts, how it ends, and the ordinals between.
type frame struct {
	out     *output
	history *history
	head    *library.Head
	// started is true after the first line, and hasItems after the first history item.
	started, hasItems bool
	// ordinal is that of the last record, or -1, and at is its position.
	ordinal int
	at      position
	// unnumbered is the line of the last valid record, if that has no ordinal.
	unnumbered int
}

// Reasons for which Codex refuses a file.
const (
	reasonEncoding = "encoding"
	reasonStart    = "session-meta"
	reasonOrdinal  = "ordinal"
)

// ordinalOf returns a record's ordinal, or the one that it would have. In a legacy file that is -1.
func (f *frame) ordinalOf(record *format.Record) int {
	if record.Ordinal < 0 && f.ordinal >= 0 {
		return f.ordinal + 1
	}
	return record.Ordinal
}

// skip takes a line that is no record.
func (f *frame) skip(number int) {
	if !f.started {
		f.start(number, "its first line is no valid record")
	}
}

func (f *frame) take(l *line, ordinal int) {
	isMeta := l.Kind == format.SessionMeta
	switch {
	case f.started:
		// Older releases look for it further down.
		if isMeta && l.flaw == "" && f.history.damage.refusal.Reason == reasonStart && f.history.version.Before(format.FirstCurrent) {
			f.history.damage.refusal = conversation.Cause{}
		}
	case l.Bare:
		f.started = true
	case !isMeta:
		f.start(l.place.Line, "the rollout does not start with session_meta")
	case l.flaw != "":
		f.start(l.place.Line, "Codex cannot read its session_meta, because "+l.flaw)
	default:
		f.start(l.place.Line, "")
	}
	if l.flaw == "" && l.Kind != format.Unknown {
		f.unnumbered = 0
		if l.Ordinal < 0 {
			f.unnumbered = l.place.Line
		}
	}
	if f.history.damage.refusal.Reason == reasonStart {
		l.flaw = "" // Codex gets no further, so the rest is checked as if the file were mended.
	}
	if f.ordinal >= 0 && ordinal != f.ordinal+1 {
		f.reportBreak(ordinal)
	}
	f.ordinal, f.at = ordinal, f.out.at
}

// start takes the first line, and what is wrong with it if anything is.
func (f *frame) start(number int, fault string) {
	f.started = true
	if f.head.File.HasByteOrderMark() {
		f.refuse(reasonEncoding, number, "the rollout starts with a byte order mark; Codex reads only UTF-8 without one")
	} else if fault != "" {
		f.refuse(reasonStart, number, fault)
	}
}

// reportBreak gives the records on either side of a break in the ordinals.
func (f *frame) reportBreak(ordinal int) {
	appended := events.Event{Kind: events.LogAppended, ID: f.head.ID, Ordinal: f.ordinal}
	f.out.from(f.at, func() { f.out.emitOwn(appended) })
	appended.Ordinal = ordinal
	if ordinal > f.ordinal {
		appended.Reason, appended.Detail = "gap", fmt.Sprintf("ordinal %d follows ordinal %d", ordinal, f.ordinal)
	}
	f.out.emitOwn(appended)
}

// close takes the end of the file. Codex numbers its next record from the last one there.
func (f *frame) close() {
	if f.head.Paginated && f.unnumbered != 0 && !f.out.inheriting {
		f.refuse(reasonOrdinal, f.unnumbered, "the last record of this paginated rollout has no ordinal")
	}
}

func (f *frame) refuse(reason string, number int, detail string) {
	if damage := &f.history.damage; damage.refusal.Detail == "" {
		damage.refusal = conversation.Cause{Reason: reason, Detail: detail, File: f.head.File.Path, Line: number}
	}
}
