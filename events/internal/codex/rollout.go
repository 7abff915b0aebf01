package codex

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/library"
	"github.com/reentry/reentry/events/internal/codex/loader"
	"github.com/reentry/reentry/events/logfile"
)

// rollout is fed the records of one file, and hands each to the part of the thread that it concerns.
type rollout struct {
	thread *thread
	part   library.Part
	// report is where remarks on the file go. Only the thread that owns it makes them.
	report logfile.Sink
	texts  conversation.Source

	cuts     *cuts
	frame    frame
	messages messages
	usage    usage
	// copying is true while a fork repeats the lines of its source.
	copying bool
}

// line is a record as it is being read.
type line struct {
	*format.Record
	place conversation.Place
	turn  string
	// flaw says why the release that will load the file skips the line.
	flaw string
}

// entry returns one block of an item in the line. format.Spot says how items are numbered.
func (l *line) entry(item *format.Item, number, block int) entry {
	e := entry{Item: conversation.Item{Kind: item.Kind, Turn: l.turn, Call: item.CallID, Name: item.Tool, Place: l.place}, flaw: l.flaw}
	e.Place.Part = format.Spot(number, block)
	switch {
	case item.IsSetting():
		e.role = loader.Setting
	case item.Author == format.ByAgent:
		e.role, e.Name = loader.Counted, item.FromAgent()
	case item.User != nil:
		e.role = loader.Counted
	}
	return e
}

func newRollout(t *thread, part library.Part, bases []*base) *rollout {
	r := &rollout{thread: t, part: part, report: t.out.sink, texts: logfile.NewTexts(part.File, (*format.Record).TextAt)}
	if t.out.inheriting {
		r.report = logfile.Discard{}
	}
	r.frame = frame{out: t.out, history: t.history, head: part.Head, ordinal: -1}
	r.messages = messages{thread: t, beginTurn: r.beginTurn}
	r.cuts = newCuts(bases, func() *moment {
		r.messages.settle()
		return t.moment()
	}, func() *moment {
		if open := t.turns.open.index; open != 0 {
			return &moment{point: t.turns.before(open), listed: t.turns.rows.At(open).previous}
		}
		return nil
	})
	return r
}

func (r *rollout) read() error {
	err := logfile.ScanWith(r.part.File, r.take, func(number int, cause error) {
		r.frame.skip(number)
		r.part.File.WarnOfSkip(r.report, number, cause)
	})
	if err != nil {
		return err
	}
	if r.cuts.records == 0 {
		return fmt.Errorf("%s: none of its lines can be read", r.part.File.Path)
	}
	r.cuts.close(r.part.File, r.frame.ordinal+1)
	r.messages.settle()
	r.thread.history.beyondCut = false
	r.frame.close()
	return nil
}

// take reads one record, and reports whether the thread needs any after it.
func (r *rollout) take(number int, record *format.Record) bool {
	t := r.thread
	t.out.at.line = number
	if record.Timestamp != nil {
		t.out.at.time = record.Time
	}
	ordinal := r.frame.ordinalOf(record)
	r.cuts.pass(record, ordinal)
	t.history.beyondCut = ordinal >= r.part.End.Ordinal
	if t.history.beyondCut && r.cuts.end > r.part.End.Bytes {
		return false
	}
	l := line{
		Record: record, place: conversation.Place{Source: r.texts, Line: number, Span: record.Span()}, turn: t.turns.open.name,
		flaw: record.FlawFor(cmp.Or(format.Version(t.options.Version), t.history.version)),
	}
	r.frame.take(&l, ordinal)
	for _, name := range record.Unknown() {
		r.report.Ignore(name)
	}
	if l.flaw == "" {
		r.store(&l)
	} else if record.Kind == format.Compacted || record.Kind == format.RolledBack {
		t.history.damage.drift = fmt.Sprintf("Codex skips the %s on line %d, because %s", cmp.Or(record.Payload.Type, "compaction"), number, l.flaw)
	}
	r.dispatch(&l)
	return true
}

// store gives the loader the records that change nothing else.
func (r *rollout) store(l *line) {
	store := r.thread.history.store
	switch l.Kind {
	case format.TurnContext:
		store.Tell(loader.ToldSettings)
		// An injected message that needs its context written gets a turn id of this form.
		if turn := l.Payload.TurnID.Text(); strings.HasPrefix(turn, injectionTurn) && turn != l.turn {
			store.MergeTurns()
		}
	case format.WorldState:
		store.Tell(loader.ToldState)
	}
}

func (r *rollout) dispatch(l *line) {
	t, p := r.thread, &l.Payload
	switch l.Kind {
	case format.HistoryItem:
		r.takeItem(l)
	case format.TurnStarted:
		r.messages.startTurn()
		t.history.store.StartTurn()
		r.beginTurn(p.TurnID.Text(), t.tools.goal.behind(p))
	case format.TurnEnded:
		r.messages.settle()
		t.merge.catchUpToEnd(p.TurnID.Text())
		t.tools.endTurn(p.Succeeded())
		t.endTurn(p.TurnID.Text(), p.Succeeded())
	case format.TurnContext:
		r.messages.contextTurn = p.TurnID.Text()
	case format.InputShown:
		r.messages.confirm(p)
	case format.ReplyShown:
		r.messages.replyShown = true
	case format.Compacted:
		r.messages.settleBefore(p)
		t.compactions.take(l, t.history.paginated && t.merge.catchUpToMigration())
	case format.CompactionShown:
		t.compactions.show(r.messages.settle)
	case format.RolledBack:
		r.rollBack(l)
	case format.GoalUpdated:
		t.tools.goal.update(p)
	case format.AgentActivity:
		t.tools.subagents.hear(p.FinishedAgent(), "it ran to its end")
	case format.SessionMeta:
		r.takeMeta(p)
	case format.ResponseUsage:
		// Only current releases write this. In the file of an older one, it is the one sign that a newer one has resumed the thread.
		if t.history.version.Before(format.FirstCurrent) {
			t.history.setVersion(format.FirstCurrent)
			t.history.restart()
		}
		r.usage.take(t.out, l)
	case format.TokenCount:
		r.usage.take(t.out, l)
	}
}

func (r *rollout) takeItem(l *line) {
	r.messages.settle()
	l.turn = r.thread.turns.open.name
	switch l.Payload.Kind {
	case "":
		return
	case events.Call:
		r.thread.tools.call(l)
	case events.Result:
		r.thread.tools.result(l, !r.frame.hasItems)
	default:
		r.messages.take(l)
	}
	r.frame.hasItems = true
}

func (r *rollout) rollBack(l *line) {
	t, turns := r.thread, l.Payload.Turns()
	r.messages.settle()
	t.forecast.leaveTurn()
	request := t.merge.catchUpToRollback(turns)
	if l.flaw == "" {
		t.history.store.RollBack(turns)
	}
	t.undos.rollBack(turns, request)
}

func (r *rollout) takeMeta(p *format.Payload) {
	t := r.thread
	switch id := p.ID.Text(); {
	case id == t.out.thread && r.cuts.records > 1 && len(t.merge.steps) == 0:
		if v := format.Version(p.Version.Text()); t.history.version.Before(v) {
			t.history.setVersion(v)
		}
	case id != r.part.Thread && r.cuts.records == 2 && !t.out.inheriting:
		r.copying, t.out.inheriting = true, true
	}
}

func (r *rollout) beginTurn(name, goal string) {
	t := r.thread
	if r.copying && r.isOwnTurn(name) {
		r.copying, t.out.inheriting = false, false
	}
	t.merge.catchUpToStart(name)
	t.tools.startTurn()
	t.startTurn(name, goal)
}

// isOwnTurn tells the turns that a fork ran itself from those that it copied. Nothing marks
// them, but copied turns have ids older than the fork's, and were all written at once.
func (r *rollout) isOwnTurn(name string) bool {
	out := r.thread.out
	if format.IsTimeOrdered(name) && format.IsTimeOrdered(out.thread) {
		return name > out.thread
	}
	return out.at.time.Sub(r.part.Created) > time.Second
}

// usage reports each response of the model once, from whichever record the release writes.
type usage struct {
	// exact is true once the file has had a record for one response, and spent is the last sum of a token count.
	exact bool
	spent int
}

func (u *usage) take(out *output, l *line) {
	tokens := l.Payload.Usage
	if tokens.Input == 0 {
		return
	}
	if l.Kind == format.ResponseUsage || !u.exact && tokens.Spent != u.spent {
		out.emitOwn(events.Event{Kind: events.UsageReported, Turn: l.turn, InputTokens: tokens.Input, OutputTokens: tokens.Output})
	}
	u.exact, u.spent = u.exact || l.Kind == format.ResponseUsage, tokens.Spent
}
