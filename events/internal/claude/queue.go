package claude

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/internal/claude/loader"
)

// maxMerged bounds the search for the waiting inputs that one prompt stands for.
const maxMerged = 64

// queue follows the user's waiting input. Most operations name no input, and a
// crash empties the queue without a trace. So inputs are matched to rows by their
// text, and one counts as dropped only if a later one overtook it for good.
type queue struct {
	out                *output
	waiting, overtaken []input
	// taken counts the dequeues that no row has been matched to.
	taken int
	count int
	// restarted is set from the sign of a new process to its first prompt.
	restarted bool
	// logged is set once the file has shown that it records each enqueue.
	logged bool
	// unwritten is the latest dequeue of a file that does not, and the last row at the time.
	unwritten     moment
	unwrittenLast loader.RowIndex
}

type input struct {
	// text is empty for input that was sent as blocks, which the queue does not log.
	id, text string
	// passedAt is the line of the prompt that overtook it.
	passedAt int
}

// read takes a queue operation, given the last row in the file.
func (q *queue) read(r *format.Record, rules loader.Rules, last loader.RowIndex) {
	switch text := r.Text; {
	case format.Is(r.Operation, "enqueue"):
		q.logged = true
		q.enqueue(r, rules)
	case !q.logged:
		if rules.BareQueue {
			q.readBare(r, last)
		}
	case format.Is(r.Operation, "dequeue"):
		q.taken++
	case format.Is(r.Operation, "remove") && (len(r.Reason) == 0 || format.StartsWith(r.Reason, "absorbed")):
		q.takeOut(events.InputDelivered, withText(text))
	case text == "" && !format.Is(r.Operation, "remove"):
		for len(q.waiting) > 0 {
			q.takeOut(events.InputWithdrawn, withText(""))
		}
	default:
		q.takeOut(events.InputWithdrawn, withText(text))
	}
}

func (q *queue) enqueue(r *format.Record, rules loader.Rules) {
	e, isJSON := events.Event{Text: r.Text}, strings.HasPrefix(r.Text, `{"`)
	if format.IsNotification(e.Text) || isJSON && rules.QueuesTasks || format.Is(r.Content, "") {
		return
	}
	if e.Text == "" || isJSON || format.StartsWith(r.Content, "<ide_", "<system-reminder>") {
		// Stored baselines know an input by its number among those of plain text.
		e.ID = "input-at-" + strconv.Itoa(q.out.line)
	}
	q.waiting = append(q.waiting, input{id: q.accept(e), text: e.Text})
}

func (q *queue) accept(e events.Event) (id string) {
	if e.ID == "" {
		q.count++
		e.ID = "input-" + strconv.Itoa(q.count)
	}
	e.Kind = events.InputAccepted
	q.out.emit(e)
	return e.ID
}

// readBare takes an operation of a release that logs only what leaves the queue, and
// that writes a prompt only once it is answered.
func (q *queue) readBare(r *format.Record, last loader.RowIndex) {
	switch earlier := q.unwritten; {
	case format.Is(r.Operation, "remove"):
		q.out.emit(events.Event{Kind: events.InputDropped, ID: q.accept(events.Event{}),
			Detail: "this release hands the model input that arrives in the middle of a turn but never writes it down, so a resume does not have it"})
	case format.Is(r.Operation, "dequeue"):
		if earlier.line != 0 && q.unwrittenLast == last && r.Time.Sub(earlier.time) > time.Second {
			q.out.emit(events.Event{Kind: events.InputDropped, ID: q.accept(events.Event{Line: earlier.line, Time: earlier.time}),
				Detail: "it left the queue, but no row was written for it before the next input; the process probably died"})
		}
		q.unwritten, q.unwrittenLast = q.out.moment, last
	}
}

// withText matches the input with a text, or any if that is empty.
func withText(text string) func(input) bool {
	return func(in input) bool { return text == "" || in.text == text }
}

// takeOut ends the wait of the oldest input that matches. It returns how many wait in front of that, or -1.
func (q *queue) takeOut(how events.Kind, matches func(input) bool) (ahead int) {
	for _, list := range []*[]input{&q.waiting, &q.overtaken} {
		near := (*list)[:min(len(*list), maxMerged)]
		if i := slices.IndexFunc(near, matches); i >= 0 {
			q.out.emit(events.Event{Kind: how, ID: near[i].id})
			copy(near[1:], near[:i])
			*list = (*list)[1:]
			if list == &q.waiting {
				return i
			}
			return 0
		}
	}
	return -1
}

// deliver matches a prompt or a command to the inputs that it was made from.
func (q *queue) deliver(text string) {
	restarted := q.restarted
	q.restarted, text = false, strings.TrimSpace(text)
	if len(q.waiting)+len(q.overtaken) == 0 || text != "" && q.dequeue(events.InputDelivered, withText(text)) {
		return
	}
	lines, found := "\n"+text+"\n", false
	for _, in := range slices.Clone(q.waiting[:min(len(q.waiting), maxMerged)]) {
		if in.text != "" && strings.Contains(lines, "\n"+in.text+"\n") {
			found = q.dequeue(events.InputDelivered, withText(in.text))
		}
	}
	// Input with no text goes by its place. A new process has only what was queued last.
	candidates := q.waiting[:min(len(q.waiting), maxMerged)]
	if restarted {
		candidates = q.waiting[max(0, len(q.waiting)-q.taken):]
	}
	if i := slices.IndexFunc(candidates, func(in input) bool { return in.text == "" }); i >= 0 && !found && q.taken > 0 {
		id := candidates[i].id
		q.dequeue(events.InputDelivered, func(in input) bool { return in.id == id })
	}
}

// dequeue matches a dequeue to an input, which overtakes those that no other dequeue accounts for.
func (q *queue) dequeue(how events.Kind, matches func(input) bool) bool {
	ahead := q.takeOut(how, matches)
	if ahead < 0 || q.taken == 0 {
		return ahead >= 0
	}
	q.taken--
	for ; ahead > q.taken; ahead-- {
		q.waiting[0].passedAt = q.out.line
		q.overtaken, q.waiting = append(q.overtaken, q.waiting[0]), q.waiting[1:]
	}
	return true
}

// noteOther takes a row that is no prompt, reply or result.
func (q *queue) noteOther(r *format.Record) {
	prompt, blocked := r.BlockedPrompt()
	switch {
	case blocked && q.taken > 0:
		// The user was told, so it is not lost.
		_ = q.dequeue(events.InputWithdrawn, withText(prompt)) || q.dequeue(events.InputWithdrawn, withText(""))
	case r.Kind == format.FillerRow && !r.IsAPIError:
		q.restarted = true
	case r.Kind == format.CommandRow && r.Command() != "":
		q.deliver(r.Command())
	}
}

// settle takes the dequeues that no row matched for deliveries in another wording.
func (q *queue) settle() {
	for ; q.taken > 0 && len(q.waiting) > 0; q.taken-- {
		q.takeOut(events.InputDelivered, withText(""))
	}
	q.taken = 0
}

func (q *queue) finish() {
	q.settle()
	for _, in := range q.overtaken {
		q.out.emit(events.Event{Kind: events.InputDropped, ID: in.id, Line: in.passedAt,
			Detail: "later input was delivered and this never was; Claude Code keeps its queue in memory, so a crash or exit empties it"})
	}
}
