package pi

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/pi/format"
	"github.com/reentry/reentry/events/internal/pi/loader"
	"github.com/reentry/reentry/events/logfile"
)

// reader turns the rows of one file into events.
type reader struct {
	out   *output
	texts conversation.Source
	// wantsText is true if something will read every text, so that none is worth putting off.
	wantsText bool
	header    header
	// rows counts what parsed, the header included, and lastLine is that of the latest thing read.
	rows, lastLine int

	talk     *conversation.Conversation
	tree     *loader.Tree
	branches *branches
	turns    *turns
	pairs    *pairs
	restart  *restart
}

// header is what the first row says of the others.
type header struct {
	// linear is true for format 1, whose rows have no ids and form one line.
	linear bool
	// source is the parent session, until its first copied row is seen.
	source string
	// forked is the time of a fork. Older rows are copies.
	forked time.Time
}

func newReader(f *logfile.File, thread string, options logfile.Options, sink logfile.Sink) *reader {
	out := &output{sink: sink, thread: thread, file: f.Path}
	talk, tree := conversation.New(out.emit), &loader.Tree{}
	talk.GivesExtras = options.Gate
	pairs := &pairs{talk: talk, settled: map[string]bool{}}
	turns := &turns{out: out, pairs: pairs}
	branches := &branches{out: out, talk: talk, tree: tree, turns: turns, pairs: pairs}
	return &reader{
		out: out, texts: logfile.NewTexts(f, (*format.Row).Text), wantsText: options.Text,
		talk: talk, tree: tree, branches: branches, turns: turns, pairs: pairs,
		restart: &restart{
			out: out, talk: talk, tree: tree, branches: branches, pairs: pairs,
			marked: f.HasByteOrderMark(), rewritten: map[conversation.Index]conversation.Item{},
		},
	}
}

// feed takes the next row of the file.
func (r *reader) feed(line int, row *format.Row) {
	if r.rows == 0 && row.IsTitle() {
		return
	}
	r.out.line, r.out.time = line, row.Time()
	glued, kind := r.noteLine(line), row.Kind()
	if r.rows == 0 {
		r.start(row)
	}
	r.rows++
	if kind == format.Header {
		return
	}
	if kind == format.Unknown {
		r.out.sink.Ignore(row.Type)
	}
	if r.header.source != "" && r.inherits() {
		r.out.send(events.Event{Kind: events.ThreadForked, Ref: r.header.source})
		r.header.source = ""
	}

	stored := r.describe(row)
	stored.Glued = glued
	if earlier := r.tree.Written(stored.ID); earlier != 0 {
		r.repeat(earlier, stored, row)
		return
	}
	stored.Follows = r.branches.parentOf(&stored)
	switch kind {
	case format.Compaction:
		stored.Items = []conversation.Index{r.talk.Items.Add(r.item(&stored, row, row.Parts()[0]))}
		r.branches.compact(&stored, row)
	case format.Edit:
		r.branches.goTo(&stored)
		r.branches.edit(&stored)
	default:
		r.branches.goTo(&stored)
		r.record(&stored, row)
	}
	r.branches.add(stored)
}

// noteLine takes the line of a row, or of something unreadable, and reports whether
// another thing was on it. pi can then read neither.
func (r *reader) noteLine(line int) bool {
	shared := line == r.lastLine
	if last := r.tree.At(r.tree.Last()); shared && last.Line == line {
		last.Glued = true
	} else if shared && r.rows == 1 {
		r.restart.headless = true
	}
	r.lastLine = line
	return shared
}

func (r *reader) start(first *format.Row) {
	r.out.send(events.Event{Kind: events.ThreadStarted, Unseen: unseen, Attrs: map[string]any{"host": "pi"}})
	r.restart.headless = first.Kind() != format.Header || first.ID == ""
	if r.restart.headless {
		return
	}
	r.header = header{linear: !first.HasIDs(), source: first.Source()}
	if r.header.source != "" {
		r.header.forked = first.Time()
	}
}

func (r *reader) inherits() bool { return !r.out.time.IsZero() && r.out.time.Before(r.header.forked) }

// describe returns a row as the loader needs it, but for its items.
func (r *reader) describe(row *format.Row) loader.Row {
	stored := loader.Row{Kind: row.Kind(), Line: r.out.line, ID: row.ID, ParentID: row.ParentID.Text(), Target: row.FirstKeptID}
	name := func(number int) string { return "row-" + strconv.Itoa(number) }
	if r.header.linear {
		stored.ID, stored.ParentID, stored.Target = name(r.rows-1), r.tree.At(r.tree.Last()).ID, name(row.FirstKeptIndex)
	} else {
		stored.ID, stored.Unlinked = cmp.Or(row.ID, name(r.rows-1)), row.ParentID == nil && r.tree.Last() != 0
	}
	if stored.Kind == format.Edit {
		stored.Target = row.TargetID
		if row.Replacement != nil {
			stored.Replacement = &conversation.Place{Source: r.texts, Line: stored.Line, Span: row.Span()}
		}
	}
	return stored
}

func (r *reader) item(stored *loader.Row, row *format.Row, part format.Part) conversation.Item {
	item := conversation.Item{
		Kind: part.Kind, ID: stored.ID, Turn: r.turns.current(), Call: part.Call, Name: part.Tool,
		Place:     conversation.Place{Source: r.texts, Line: stored.Line, Span: row.Span(), Part: part.Number},
		Inherited: r.inherits(), Fleeting: stored.Kind == format.Mirror,
	}
	if part.Number > 0 {
		item.ID += "/" + strconv.Itoa(part.Number)
	}
	if r.wantsText || part.Kind == events.Prompt {
		item.Text = row.Text(part.Number)
	}
	return item
}

// record adds what a row gives the model to the end of the context.
func (r *reader) record(stored *loader.Row, row *format.Row) {
	r.turns.before(stored, row)
	for _, part := range row.Parts() {
		item := r.item(stored, row, part)
		r.announce(&item, row)
		stored.Items = append(stored.Items, r.talk.Record(item))
	}
	if input, output := row.Message.Tokens(); stored.Kind == format.Answer && input+output > 0 && !r.inherits() {
		r.out.send(events.Event{Kind: events.UsageReported, Turn: r.turns.current(), InputTokens: input, OutputTokens: output})
	}
	r.turns.after(row)
}

// announce emits the event that a reply, a call or a result has beside that of its item.
func (r *reader) announce(item *conversation.Item, row *format.Row) {
	e := events.Event{ID: item.Call, Turn: item.Turn, Name: item.Name, Text: item.Text}
	switch item.Kind {
	case events.Reply:
		e.Kind = events.ReplyRecorded
	case events.Call:
		e.Kind, e.Effect = events.ToolCall, !row.Message.Content.Blocks()[item.Place.Part].OnlyReads()
	case events.Result:
		e.Kind, e.OK = events.ToolResult, !row.Message.IsError
		if r.talk.Preserved(item.Call) {
			e.Reason = "preserved"
		}
	default:
		return
	}
	if !r.wantsText {
		e.Unread = item.Place
	}
	r.out.emit(&e)
}

// repeat takes a second row with an id. No running pi writes one, but a restart reads it in
// place of the first. If it has the same sorts of item, they are those items in other words.
func (r *reader) repeat(earlier loader.Index, stored loader.Row, row *format.Row) {
	first, parts := r.tree.At(earlier), row.Parts()
	alike := slices.EqualFunc(first.Items, parts, func(i conversation.Index, part format.Part) bool {
		return r.talk.Items.Kind(i) == part.Kind && r.talk.Items.Call(i) == part.Call
	})
	for at, part := range parts {
		item := r.item(&stored, row, part)
		if !alike {
			item.ID += "@" + strconv.Itoa(stored.Line)
			stored.Items = append(stored.Items, r.talk.Items.Add(item))
			continue
		}
		stored.Items = first.Items
		r.restart.rewritten[first.Items[at]] = item
	}
	r.branches.addRepeat(stored, earlier)
}
