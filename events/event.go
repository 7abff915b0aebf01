// Package events defines what happens to a conversation, in words that name no
// host, and the JSON Lines trace that stores it.
//
// Its sub-packages read the logs of each host. They carry no compatibility
// promise.
package events

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/reentry/reentry/events/jsonl"
)

// Event is one thing that happened to a conversation. Only Kind is required.
// docs/events.md says which fields each kind uses.
type Event struct {
	Kind Kind `json:"kind"`
	// Thread names the conversation. Policies judge each thread on its own.
	Thread string `json:"thread,omitzero"`
	// ID names the subject: a prompt, a call, an undo, a cursor.
	ID   string `json:"id,omitzero"`
	Turn string `json:"turn,omitzero"`
	// Ref names a second thing that the subject points at.
	Ref     string    `json:"ref,omitzero"`
	Process string    `json:"process,omitzero"`
	Time    time.Time `json:"time,omitzero"`

	OK bool `json:"ok,omitzero"`
	// Effect is true for a tool call that may change something.
	Effect bool `json:"effect,omitzero"`
	// Name is the name of a tool.
	Name string `json:"name,omitzero"`
	// Reason is one word, for rules to compare.
	Reason string `json:"reason,omitzero"`
	// Detail is the cause in plain words, for people. It never quotes the conversation.
	Detail string `json:"detail,omitzero"`

	Text string `json:"text,omitzero"`
	// Digest and Length stand in for Text, so that rules work on a trace without it.
	Digest string `json:"digest,omitzero"`
	Length int    `json:"length,omitzero"`

	Task       string `json:"task,omitzero"`
	Lineage    string `json:"lineage,omitzero"`
	Generation int    `json:"generation,omitzero"`
	Ordinal    int    `json:"ordinal,omitzero"`

	// Unseen, on a ThreadStarted event, lists the kinds that the thread's logs
	// cannot show. Rules that need one of them are left undecided.
	Unseen []Kind `json:"unseen,omitempty"`
	// Attrs holds any other JSON values.
	Attrs map[string]any `json:"attrs,omitempty"`

	// File and Line say where the event was read.
	File string `json:"file,omitzero"`
	Line int    `json:"line,omitzero"`

	// Item is the sort of item that an item event is about.
	Item ItemKind `json:"item,omitzero"`
	// Call is the id that a call and its result share.
	Call string `json:"call,omitzero"`
	// Before names the prompt or item that the subject goes in front of. Empty is the end.
	Before string `json:"before,omitzero"`
	// MadeUp is true for an item that the host invents as it loads a thread.
	MadeUp bool `json:"made_up,omitzero"`

	// Args holds the arguments of a tool call whose Text is not their JSON. Read them with Arguments.
	Args map[string]any `json:"args,omitempty"`

	// InputTokens is the size of the context that the model got, cached parts included.
	InputTokens  int `json:"input_tokens,omitzero"`
	OutputTokens int `json:"output_tokens,omitzero"`

	// Unread, if set, stands for a Text that is still in the log. Measure fetches it.
	Unread fmt.Stringer `json:"-"`
	// Extras, on a history.restored that a caller will act on, reads those of the thread's item with an id.
	// It gives nil if they are not known. Call it once the log has been read, and before it is closed.
	Extras func(id string) *Extras `json:"-"`
}

// Measure fills in Digest and Length from Text, unless they are set already.
// Both ignore white space around the text. It first fetches an Unread text.
func (e *Event) Measure() {
	if e.Unread != nil {
		e.Text, e.Unread = e.Unread.String(), nil
	}
	if e.Text == "" {
		return
	}
	text := strings.TrimSpace(e.Text)
	if e.Digest == "" {
		sum := sha256.Sum256([]byte(text))
		e.Digest = hex.EncodeToString(sum[:8])
	}
	if e.Length == 0 {
		e.Length = utf8.RuneCountInString(text)
	}
}

// Arguments returns those of a tool call: Args, or else the members of a Text that
// is a JSON object. An Unread text must have been fetched.
func (e *Event) Arguments() map[string]any {
	if e.Args != nil || e.Kind != ToolCall && e.Item != Call {
		return e.Args
	}
	var members map[string]any
	if jsonl.Raw(e.Text).Decode(&members) != nil {
		return nil
	}
	return members
}
