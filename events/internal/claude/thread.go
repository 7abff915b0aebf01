package claude

import (
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/paged"
	"github.com/reentry/reentry/events/logfile"
)

// thread follows one conversation through its rows. It keeps two views: the
// history of the process that wrote them, and what a loader would go by.
type thread struct {
	output
	options  logfile.Options
	library  *library
	subagent bool
	// version is the release that wrote the latest row.
	version string
	rules   rules
	attrs   map[string]any

	rows      tree
	prompts   paged.List[promptIndex, prompt]
	histories histories
	// top is the history of the running process.
	top stepIndex
	// undone finds the latest undone prompt with a given digest.
	undone map[uint64]promptIndex
	// undoneAt and compactions say when rows went out of a cursor's reach.
	undoneAt    map[promptIndex]moment
	compactions []compaction
	// edits holds the text of prompts that were written again with other words.
	edits map[promptIndex]edit

	turn     turn
	queue    queue
	requests requests
	storage  storage
	fork     fork
	// client is what a stream says about this session, if any does.
	client *clientView
	// displacedBy is the subagent whose rows a loader takes for this thread's.
	displacedBy *thread
	// task is the first prompt of a subagent that shares its session's file.
	task *events.Event
}

// moment is a place in the transcript, and its time.
type moment struct {
	line int
	time time.Time
}

type edit struct {
	text   string
	digest uint64
	line   int
}

func (t *thread) readRow(r *record) {
	t.noteVersion(r)
	parent := t.rows.mention(r.parent)
	i := t.rows.mention(r.id)
	if t.rows.exists(i) {
		t.readAgain(i, parent, r)
		return
	}
	if !r.usualID {
		t.rows.names[i] = r.UUID.Text()
	}
	t.noteOrigin(r)
	late := t.rows.At(i).awaited
	step := t.top
	if !late {
		step = t.follow(parent, r)
	}
	if parent != 0 && !t.rows.exists(parent) {
		t.rows.At(parent).awaited = true
	}
	*t.rows.At(i) = row{id: r.id, parent: parent, step: step, position: t.rows.nextPosition(t.line), kind: r.kind}
	switch r.kind {
	case promptRow, queuedRow:
		t.readPrompt(i, r)
		if late {
			t.adopt(i, step)
		}
	case commandRow:
		t.deliverCommand(r.text)
	case replyRow, callRow:
		t.readReply(i, r)
	case resultRow:
		t.readResult(i, r)
	case boundaryRow:
		t.compact(i, r)
	case summaryRow:
		t.storage.boundary.summary = i
	default:
		t.noteTurnEnd(r)
	}
	t.storage.add(&t.rows, i, r)
}

func (t *thread) noteVersion(r *record) {
	if r.Version.Kind() == '"' && !is(r.Version, t.version) {
		t.version = r.Version.Text()
		t.rules = rulesOf(t.version)
		if len(t.opening) > 0 {
			t.attrs["version"] = t.version
		}
	}
}

func (t *thread) readPrompt(i rowIndex, r *record) {
	if r.kind == promptRow {
		t.startTurn(i)
	}
	t.deliver(r.text)
	p := t.prompts.Add(prompt{digest: r.print.digest, length: r.print.length, row: i, turn: t.turn.row})
	t.top = t.histories.push(t.top, p)
	t.rows.At(i).step = t.top

	e := events.Event{Kind: events.PromptRecorded, ID: t.rows.name(i), Turn: t.turn.name, Text: r.text}
	r.print.describe(&e)
	if r.ForkedFrom != nil {
		e.Reason = reasonInherited
		t.fork.copies[t.fork.lastCopied] = p
	}
	if t.subagent && p == 1 {
		t.task = &events.Event{Kind: events.HistoryEntered, ID: e.ID, Text: e.Text}
	}
	t.emit(e)
}

// adopt takes a prompt that was written after rows that follow it, and which
// therefore have the history from before it.
func (t *thread) adopt(prompt rowIndex, before stepIndex) {
	for _, earlier := range t.storage.recent {
		ancestor := earlier.row
		for steps := len(t.storage.recent); steps > 0 && ancestor != prompt; steps-- {
			ancestor = t.rows.At(ancestor).parent
		}
		if row := t.rows.At(earlier.row); ancestor == prompt && row.step == before {
			row.step = t.top
		}
	}
}

// readAgain takes a row whose uuid is already in the file. It is no new event,
// but a loader takes its parent and its content from the later line.
func (t *thread) readAgain(i, parent rowIndex, r *record) {
	if t.rules.followsHints && r.kind != progressRow {
		t.storage.again, t.storage.pinned = i, false
	}
	old := t.rows.At(i)
	p := t.promptAt(i)
	if p != 0 && r.kind.isPrompt() {
		delete(t.edits, p)
		if r.print.digest != t.prompts.At(p).digest {
			t.edits[p] = edit{r.text, r.print.digest, t.line}
		}
	}
	if parent == old.parent || !t.rows.exists(parent) {
		return
	}
	old.parent, old.step = parent, t.rows.At(parent).step
	if p != 0 {
		old.step = t.histories.push(old.step, p)
	}
}

// promptAt returns the prompt in a row, or 0.
func (t *thread) promptAt(i rowIndex) promptIndex {
	if r := t.rows.At(i); r.kind.isPrompt() {
		return t.histories.At(r.step).prompt
	}
	return 0
}

func (t *thread) promptID(p promptIndex) string { return t.rows.name(t.prompts.At(p).row) }

func (t *thread) promptLine(p promptIndex) int { return t.rows.line(t.prompts.At(p).row) }

// change reports the difference between two histories.
func (t *thread) change(before, after []promptIndex, why cause) {
	e := events.Event{Kind: events.HistoryLeft, Reason: why.reason, Detail: why.detail + why.ifLeft, Line: why.line}
	for _, p := range without(before, after) {
		e.ID = t.promptID(p)
		t.emit(e)
	}
	e.Kind, e.Detail = events.HistoryEntered, why.detail+why.ifEntered
	stays, next := setOf(before), 0
	for i, p := range after {
		if stays[p] {
			continue
		}
		for next = max(next, i); next < len(after) && !stays[after[next]]; {
			next++
		}
		e.ID, e.Ref = t.promptID(p), ""
		if next < len(after) {
			e.Ref = t.promptID(after[next])
		}
		t.emit(e)
	}
}
