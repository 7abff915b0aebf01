package checker

import (
	"errors"
	"iter"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/logs"
)

// ReadOptions say what ReadLogs gives.
type ReadOptions struct {
	// Thread, if set, is the only thread to read: its id, or a start of it that no other shares.
	Thread string
	// Redact leaves out the conversation's text.
	Redact bool
}

// ReadLogs yields the events of the logs and traces at the paths, each with its text, as
// `reentry trace` prints them. Among them are [events.NewTrace] and [events.TraceWarning],
// which [Check] and a [Judge] understand. If an input could not be used, the other inputs
// are still read, and the last pair has the error and no event.
func ReadLogs(paths []string, options ReadOptions) iter.Seq2[events.Event, error] {
	return func(yield func(events.Event, error) bool) {
		inputs, stopped := logs.Find(paths), errors.New("the caller has seen enough")
		defer inputs.Close()
		_, err := inputs.Trace(logs.TraceOptions{Thread: options.Thread, Redact: options.Redact}, func(event *events.Event) error {
			if !yield(*event, nil) {
				return stopped
			}
			return nil
		})
		err = errors.Join(append(inputs.Errors, err)...)
		if err != nil && !errors.Is(err, stopped) {
			yield(events.Event{}, err)
		}
	}
}
