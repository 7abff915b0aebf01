package logfile

import (
	"slices"

	"github.com/reentry/reentry/events"
)

// Unit is work that can be read on its own: some threads, and every file that
// they need. Units may share files and may be read at the same time, but each
// thread belongs to one unit.
type Unit struct {
	// Threads is nil when only reading can tell.
	Threads []string
	// Files are those whose lines this unit reports on.
	Files []*File
	// Read sends the events to sink, each thread's in causal order. An error means
	// that a file could not be read, so that the events so far prove no pass.
	Read func(Options, Sink) error
}

// MayHold reports whether reading the unit can give events of a thread. The empty name stands for any.
func (u Unit) MayHold(thread string) bool {
	return thread == "" || u.Threads == nil || slices.Contains(u.Threads, thread)
}

// Options say what the caller wants from a reader.
type Options struct {
	// Text asks for the text of replies and tool calls. Prompts always have theirs.
	Text bool
	// Gate says that the caller will act on the closing restore, and wants its doubts told and its Extras set.
	Gate bool
	// Version, if set, is the host release whose loader does the closing restore.
	Version string
	// Thread and Cursor, if set, cut that thread's closing restore at a cursor.
	Thread, Cursor string
}

// Sink takes what a reader finds.
type Sink interface {
	// Emit takes one event, which the reader may reuse afterwards.
	Emit(*events.Event)
	// Warn tells the user about the input. Line 0 stands for the whole file.
	Warn(file string, line int, message string)
	// Ignore counts an unknown record type or field, such as "event_msg/foo".
	Ignore(what string)
}

// Discard is a Sink that keeps nothing.
type Discard struct{}

// Emit implements Sink.
func (Discard) Emit(*events.Event) {}

// Warn implements Sink.
func (Discard) Warn(string, int, string) {}

// Ignore implements Sink.
func (Discard) Ignore(string) {}

// Unfinished goes in the Detail of a forecast whose cause the host's next lines may take
// away. Those who judge a running agent wait for these lines.
const Unfinished = "(if the session is still being written, check again)"
