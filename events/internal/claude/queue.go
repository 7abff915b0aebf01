package claude

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reentry/reentry/events"
)

// maxMerged bounds the search for the waiting inputs that one prompt stands for.
const maxMerged = 64

// queue follows the user's waiting input. Most operations name no input, and a
// crash empties the queue without a trace. So inputs are matched to rows by their
// text, and one counts as dropped only if a later one overtook it for good.
type queue struct {
	waiting, overtaken []input
	// taken counts the dequeues that no row has been matched to.
	taken int
	count int
	// logged is set once the file has shown that it records each enqueue.
	logged bool
	// unwritten is the latest dequeue of a file that does not.
	unwritten struct {
		line int
		time time.Time
		last rowIndex
	}
}

type input struct {
	id, text string
	// passedAt is the line of the prompt that overtook it.
	passedAt int
}

func (t *thread) readQueueOperation(r *record) {
	q, text := &t.queue, r.text
	switch {
	case is(r.Operation, "enqueue"):
		q.logged = true
		// Some releases queue the state of background tasks as JSON.
		if text != "" && !isNotification(text) && !strings.HasPrefix(text, `{"`) {
			q.waiting = append(q.waiting, input{id: t.accept(events.Event{Text: text}), text: text})
		}
	case !q.logged:
		t.readBareOperation(r)
	case is(r.Operation, "dequeue"):
		q.taken++
	case is(r.Operation, "remove") && (len(r.Reason) == 0 || startsWith(r.Reason, "absorbed")):
		t.takeOut(text, events.InputDelivered)
	case text == "" && !is(r.Operation, "remove"):
		for len(q.waiting) > 0 {
			t.takeOut("", events.InputWithdrawn)
		}
	default:
		t.takeOut(text, events.InputWithdrawn)
	}
}

func (t *thread) accept(e events.Event) (id string) {
	t.queue.count++
	e.Kind, e.ID = events.InputAccepted, "input-"+strconv.Itoa(t.queue.count)
	t.emit(e)
	return e.ID
}

// readBareOperation takes an operation of a release that logs only what leaves
// the queue, and that writes a prompt only once it is answered.
func (t *thread) readBareOperation(r *record) {
	if !t.rules.byTime {
		return
	}
	earlier := &t.queue.unwritten
	switch {
	case is(r.Operation, "remove"):
		t.emit(events.Event{Kind: events.InputDropped, ID: t.accept(events.Event{}),
			Detail: "this release hands the model input that arrives in the middle of a turn but never writes it down, so a resume does not have it"})
	case is(r.Operation, "dequeue"):
		if earlier.line != 0 && earlier.last == t.storage.last && r.time.Sub(earlier.time) > time.Second {
			t.emit(events.Event{Kind: events.InputDropped, ID: t.accept(events.Event{Line: earlier.line, Time: earlier.time}),
				Detail: "it left the queue, but no row was written for it before the next input; the process probably died"})
		}
		earlier.line, earlier.time, earlier.last = t.line, r.time, t.storage.last
	}
}

// takeOut ends the wait of the input with this text, or of the oldest if text is empty.
func (t *thread) takeOut(text string, how events.Kind) (position int) {
	for _, list := range []*[]input{&t.queue.waiting, &t.queue.overtaken} {
		near := (*list)[:min(len(*list), maxMerged)]
		if i := slices.IndexFunc(near, func(in input) bool { return text == "" || in.text == text }); i >= 0 {
			t.emit(events.Event{Kind: how, ID: near[i].id})
			copy(near[1:], near[:i])
			*list = (*list)[1:]
			if list == &t.queue.waiting {
				return i
			}
			return 0
		}
	}
	return -1
}

// deliver matches a prompt to the inputs that it was made from.
func (t *thread) deliver(text string) {
	q := &t.queue
	if len(q.waiting)+len(q.overtaken) == 0 {
		return
	}
	if text = strings.TrimSpace(text); text == "" || t.deliverOne(text) {
		return
	}
	lines := "\n" + text + "\n"
	for _, in := range slices.Clone(q.waiting[:min(len(q.waiting), maxMerged)]) {
		if strings.Contains(lines, "\n"+in.text+"\n") {
			t.deliverOne(in.text)
		}
	}
}

func (t *thread) deliverOne(text string) bool {
	q := &t.queue
	ahead := t.takeOut(text, events.InputDelivered)
	if ahead < 0 {
		return false
	}
	if q.taken == 0 {
		return true
	}
	q.taken--
	for ; ahead > q.taken; ahead-- {
		q.waiting[0].passedAt = t.line
		q.overtaken, q.waiting = append(q.overtaken, q.waiting[0]), q.waiting[1:]
	}
	return true
}

func (t *thread) deliverCommand(text string) {
	if shell := element(text, "bash-input"); shell != "" {
		t.deliver(shell)
	} else if strings.HasPrefix(text, "<command-name>") {
		t.deliver(commandLine(text))
	}
}

// settleQueue takes the dequeues that no row matched for deliveries in another wording.
func (t *thread) settleQueue() {
	q := &t.queue
	for ; q.taken > 0 && len(q.waiting) > 0; q.taken-- {
		t.takeOut("", events.InputDelivered)
	}
	q.taken = 0
}

func (t *thread) closeQueue() {
	t.settleQueue()
	for _, in := range t.queue.overtaken {
		t.emit(events.Event{Kind: events.InputDropped, ID: in.id, Line: in.passedAt,
			Detail: "later input was delivered and this never was; Claude Code keeps its queue in memory, so a crash or exit empties it"})
	}
}
