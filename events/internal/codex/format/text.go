package format

import (
	"strings"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/jsonl"
)

// Text returns the text of a value: a string, a list of parts, or an object as it stands.
func Text(value jsonl.Raw) string {
	switch value.Kind() {
	case '{':
		return string(value)
	case '[':
		var parts []Part
		_ = value.Decode(&parts) // Parts of an unknown shape hold no text.
		return strings.Join(textsOf(parts), "\n")
	}
	return value.Text()
}

// textsOf leaves out the tags around images, as compaction does.
func textsOf(parts []Part) []string {
	texts := make([]string, 0, len(parts))
	for _, part := range parts {
		if text := part.Text.Text(); text != "" && !isImageTag(text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// decodeText reads JSON that was logged inside a string, and reports whether it fits target.
func decodeText(text string, target any) bool { return jsonl.Raw(text).Decode(target) == nil }

func isImageTag(text string) bool {
	return text == "<image>" || text == "</image>" ||
		strings.HasPrefix(text, "<image name=") && strings.IndexByte(text, '>') == len(text)-1
}

// Time returns the time in an RFC 3339 string, or the zero time.
func Time(value jsonl.Raw) time.Time {
	var t time.Time
	if t.UnmarshalJSON(value) != nil {
		return time.Time{}
	}
	return t
}

// Digest returns the digest that an event with the text has.
func Digest(text string) string {
	event := events.Event{Text: text}
	event.Measure()
	return event.Digest
}

// maxBlocks is the most text blocks that a reply is split into.
const maxBlocks = 64

// Blocks returns how many items of a conversation an item makes: one for each text block of a reply.
func (i *Item) Blocks() int {
	if i.Kind == events.Reply && len(i.Parts) > 1 && len(i.Parts) <= maxBlocks {
		return len(i.Parts)
	}
	return 1
}

// Text returns the text of one of the item's blocks. Where the service has encrypted a text,
// that is the cipher text, which at least shows a change.
func (i *Item) Text(block int) string {
	switch {
	case i.Blocks() > 1:
		return i.Parts[block].Text.Text()
	case i.User != nil && !i.User.undecoded:
		return i.User.Text
	case i.Kind == events.Reasoning:
		return Text(i.Summary) + "\n" + i.Encrypted.Text()
	case i.Parts != nil:
		return strings.Join(textsOf(i.Parts), "\n")
	case i.Action.Kind() == '{':
		return i.Action.Canonical()
	}
	return Text(i.body())
}

// Spot numbers a block of an item within its record. Item 0 is the payload, and
// those of a replacement history count from 1.
func Spot(item, block int) int { return item*maxBlocks + block }

// TextAt returns the text at a spot, or "" if the record has none there.
func (r *Record) TextAt(spot int) string {
	item := r.itemAt(spot)
	switch {
	case item == nil:
		return ""
	case r.Kind == Compacted && spot < maxBlocks:
		return r.Payload.Message.Text()
	}
	return item.Text(min(spot%maxBlocks, item.Blocks()-1))
}

// Extras returns what TextAt leaves out.
func (r *Record) Extras(_ jsonl.Raw, spot int) (extras events.Extras) {
	item := r.itemAt(spot)
	if item == nil {
		return extras
	}
	extras.Media = append(conversation.Media(item.Content), conversation.Media(item.Output)...)
	switch {
	case item.Kind != events.Result:
	case item.Outcome != Succeeded:
		extras.Ending = events.Failed
	case claimsSuccess(Text(item.Output)):
		extras.Ending = events.Succeeded
	}
	return extras
}

func (r *Record) itemAt(spot int) *Item {
	if r.Kind == Unknown && r.Prepare() != nil {
		return nil
	}
	switch n, retained := spot/maxBlocks, r.Payload.Retained(); {
	case n > len(retained):
		return nil
	case n > 0:
		return &retained[n-1]
	}
	return &r.Payload.Item
}
