package codex

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/internal/codex/library"
	"github.com/reentry/reentry/events/logfile"
)

// recorder keeps the events that are not those of a forecast.
type recorder struct {
	logfile.Discard
	thread *thread
	events []events.Event
}

func (r *recorder) Emit(e *events.Event) {
	if !r.thread.forecast.running {
		r.events = append(r.events, *e)
		r.events[len(r.events)-1].Measure()
	}
}

func TestAForecastAfterEachRecordChangesNoLaterEvent(t *testing.T) {
	paths, _ := filepath.Glob("../../../corpus/codex/*/rollout-*.jsonl") // The pattern is well formed.
	if len(paths) == 0 {
		t.Fatal("no rollouts")
	}
	for _, path := range paths {
		if got, want := feed(t, path, true), feed(t, path, false); len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %d events with forecasts, and %d others without", path, len(got), len(want))
		}
	}
}

func feed(t *testing.T, path string, forecasts bool) []events.Event {
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	files, sink := library.New([]*logfile.File{{Path: path, Size: info.Size()}}), &recorder{}
	part := files.Parts(files.Threads[0])[0]
	sink.thread = newThread(part.Thread, nil, logfile.Options{}, sink)
	sink.thread.history.hasRollout, sink.thread.history.paginated = true, part.Paginated
	sink.thread.start(part.Meta)
	r := newRollout(sink.thread, part, nil)
	err = logfile.Scan(part.File, sink, func(number int, record *format.Record) bool {
		r.take(number, record)
		sink.thread.out.flush()
		return !forecasts || sink.thread.forecast.run() == nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sink.events
}
