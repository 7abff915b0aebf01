package codex

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/wire"
	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/logfile"
)

// rollout reads one file of a thread.
type rollout struct {
	*thread
	part    part
	lineage *lineage
	// report is where remarks on the file go. Only the thread that owns it makes them.
	report  logfile.Sink
	records int

	lastOrdinal int
	lastAt      position
	// contextTurn is the turn that the last turn_context named.
	contextTurn string
	// hasEvents is false in the oldest files, where no event marks the user's own input.
	hasEvents bool
	// copying is true while a legacy fork repeats the lines of its source.
	copying bool
	// held is a user message that the next record may show to be a prompt.
	held   *userMessage
	heldAt position
	// replyAnnounced is true between the event of a reply and its item.
	replyAnnounced bool
	heldReply      *heldReply
}

func (t *thread) readRollout(g *lineage, p part) error {
	r := &rollout{thread: t, part: p, lineage: g, report: t.sink, lastOrdinal: -1}
	if t.inheriting {
		r.report = logfile.Discard{}
	}
	if err := logfile.Scan(p.file, r.report, r.take); err != nil {
		return err
	}
	if r.records == 0 {
		return fmt.Errorf("%s: none of its lines can be read", p.file.Path)
	}
	g.saveUpTo(p.id, r.lastOrdinal+1, r.settled)
	r.settle()
	return nil
}

func (r *rollout) settled() *snapshot {
	r.settle()
	return r.snapshot()
}

func (r *rollout) take(line int, record *record) bool {
	r.records++
	r.at.line = line
	if record.Timestamp != nil {
		r.at.time = wire.Time(record.Timestamp)
	}
	if ordinal := count(record.Ordinal); ordinal >= 0 && !r.takeOrdinal(ordinal) {
		return false
	}
	if record.Rest != nil {
		r.ignoreFields(jsonl.Raw(record.Rest))
	}
	switch p := &record.Payload; record.Type {
	case "response_item":
		r.takeItem(p)
	case "event_msg":
		r.takeEvent(p)
	case "compacted":
		r.dropSummary(p)
		r.settle()
		r.compact(p)
	case "turn_context":
		// An injected message that needs its context written gets a turn id of this form.
		if r.contextTurn = p.TurnID.Text(); strings.HasPrefix(r.contextTurn, "auto-compact-") && r.contextTurn != r.open.name {
			r.store.MergeTurns()
		}
	case "session_meta":
		r.takeMeta(p)
	case "token_usage_record":
		r.sawUpgrade()
	default:
		if !passedOver[""][record.Type] {
			r.report.Ignore(cmp.Or(record.Type, "record without a type"))
		}
	}
	return true
}

// takeOrdinal reports whether the record is still within the part.
func (r *rollout) takeOrdinal(ordinal int) bool {
	r.lineage.saveUpTo(r.part.id, ordinal, r.settled)
	if ordinal >= r.part.end {
		return false
	}
	if r.lastOrdinal >= 0 && ordinal != r.lastOrdinal+1 {
		appended := events.Event{Kind: events.LogAppended, ID: r.part.id, Ordinal: r.lastOrdinal}
		r.from(r.lastAt, func() { r.emitOwn(appended) })
		appended.Ordinal = ordinal
		r.emitOwn(appended)
	}
	r.lastOrdinal, r.lastAt = ordinal, r.at
	return true
}

// from gives the events of do another position than that of the current record.
func (t *thread) from(at position, do func()) {
	at, t.at = t.at, at
	do()
	t.at = at
}

func (r *rollout) ignoreFields(rest jsonl.Raw) {
	var fields map[string]jsonl.Raw
	_ = rest.Decode(&fields) // The decoder has just written it.
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		r.report.Ignore("field " + name)
	}
}

func (r *rollout) takeMeta(p *payload) {
	switch id := p.ID.Text(); {
	case id == r.id && r.records > 1 && len(r.traffic.steps) == 0:
		if v := version(p.Version.Text()); r.version.before(v) {
			r.setVersion(v)
		}
	case id != r.part.thread && r.records == 2 && !r.inheriting:
		r.copying, r.inheriting = true, true
	}
}

// endCopy looks for the first turn that a legacy fork ran itself. Nothing marks it, but
// copied turns have ids older than the fork's, and were all written at once.
func (r *rollout) endCopy(turn string) {
	own := r.at.time.Sub(r.part.created) > time.Second
	if isTimeOrdered(turn) && isTimeOrdered(r.id) {
		own = turn > r.id
	}
	if r.copying && own {
		r.copying, r.inheriting = false, false
	}
}

func (r *rollout) takeItem(p *payload) {
	r.settle()
	switch {
	case p.user != nil:
		r.held, r.heldAt = p.user, r.at
	case p.Type == "message":
		if p.hasRole("assistant") {
			r.reply(p)
		}
	case p.isCall():
		r.call(p)
	case p.isResult():
		r.result(p)
	case !passedOver["response_item"][p.Type]:
		r.report.Ignore("response_item/" + p.Type)
	}
}

func (r *rollout) takeEvent(p *payload) {
	r.hasEvents = true
	switch p.Type {
	case "task_started", "turn_started":
		r.settle()
		r.contextTurn = ""
		r.store.StartTurn()
		r.beginTurn(p.TurnID.Text(), r.goalBehind(p))
	case "task_complete", "turn_complete", "turn_aborted":
		r.settle()
		name := p.TurnID.Text()
		r.catchUpToEnd(name)
		r.endTurn(name, p.Type != "turn_aborted" && p.Error.Kind() != '{')
	case "user_message":
		r.confirm(p.Message)
	case "agent_message":
		r.replyAnnounced = true
	case "item_completed":
		r.replyAnnounced = r.replyAnnounced || p.Item.Type == "AgentMessage"
		if p.Item.Type == "UserMessage" {
			r.confirm(p.Item.Content)
		}
	case "thread_goal_updated":
		r.takeGoalUpdate(p)
	case "thread_rolled_back":
		r.settle()
		r.rollBack(count(p.NumTurns))
	default:
		if !passedOver["event_msg"][p.Type] {
			r.report.Ignore("event_msg/" + p.Type)
		}
	}
}

func (r *rollout) beginTurn(name, goal string) {
	r.endCopy(name)
	r.catchUpToStart(name)
	clear(r.tools.open)
	r.tools.switching = false
	r.startTurn(name, goal)
}
