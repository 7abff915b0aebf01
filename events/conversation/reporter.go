package conversation

import "github.com/reentry/reentry/events"

// kindPair is the kind of an event about a prompt, and of the same about any other item.
type kindPair struct{ prompt, other events.Kind }

var (
	recorded = kindPair{events.PromptRecorded, events.ItemRecorded}
	undone   = kindPair{events.PromptUndone, events.ItemUndone}
	redone   = kindPair{events.PromptRedone, events.ItemRedone}
	entered  = kindPair{events.HistoryEntered, events.ItemEntered}
	left     = kindPair{events.HistoryLeft, events.ItemLeft}
	stayed   = kindPair{events.HistoryStayed, events.ItemStayed}
)

const reasonInherited = "inherited"

const placesPerBlock = 64

// reporter words the events of a conversation. It builds each in the same space.
type reporter struct {
	emit  func(*events.Event)
	event events.Event
	// places is a block with room for the Unread of the next events, which spares an allocation for each.
	places []Place
}

// about begins an event about an item. It gives the text of a prompt only as that
// is recorded, since later events name the prompt by its id.
func (r *reporter) about(kind kindPair, item *Item) *events.Event {
	r.event = events.Event{} // A literal with fields would be built aside and then copied.
	e := &r.event
	e.Kind, e.ID, e.Turn = kind.prompt, item.ID, item.Turn
	if item.Kind != events.Prompt {
		e.Kind, e.Item, e.Call, e.Name, e.MadeUp = kind.other, item.Kind, item.Call, item.Name, item.MadeUp
	}
	if item.Kind != events.Prompt || kind == recorded {
		r.giveText(item)
	}
	if item.Kind == events.Prompt && (kind == recorded || kind == undone) {
		e.Digest, e.Length = item.Digest, item.Length
	}
	if item.Inherited && kind == recorded {
		e.Reason = reasonInherited
	}
	return e
}

// giveText gives the event that was begun the text of an item, or the place of that.
func (r *reporter) giveText(item *Item) {
	r.event.Text, r.event.Unread = item.Text, nil
	if item.Text != "" || item.Place.Source == nil {
		return
	}
	if len(r.places) == cap(r.places) {
		r.places = make([]Place, 0, min(2*cap(r.places)+1, placesPerBlock))
	}
	r.places = append(r.places, item.Place)
	r.event.Unread = &r.places[len(r.places)-1]
}

// because begins an event about an item, with its cause.
func (r *reporter) because(cause *Cause, kind kindPair, item *Item) *events.Event {
	e := r.about(kind, item)
	e.Reason, e.Detail, e.File, e.Line = cause.Reason, cause.Detail, cause.File, cause.Line
	return e
}

// finish sends the event that was begun, once the cause has had its word.
func (r *reporter) finish(cause *Cause, change Change, i Index) {
	if cause.Word != nil {
		cause.Word(change, i, &r.event)
	}
	if r.event.Kind != "" {
		r.emit(&r.event)
	}
}

func (r *reporter) send(event events.Event) {
	r.event = event
	r.emit(&r.event)
}
