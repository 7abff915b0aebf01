// Package timeline lays out threads and counterexamples for the HTML report.
package timeline

import (
	"slices"

	"github.com/reentry/reentry/checker/internal/check"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
)

// These bound the page, and the memory that a check of an archive needs for it.
const (
	// mostEventsPerThread keeps a list within the height that browsers can scroll.
	mostEventsPerThread = 500_000
	// No thread is added once the threads like it have this many events.
	mostEventsWithFindings    = 500_000
	mostEventsWithoutFindings = 200_000
	// mostEventsInWaiting bounds the threads of one trace, whose findings come only at its end.
	mostEventsInWaiting = 2_000_000
)

// Timeline holds the threads of a check.
type Timeline struct {
	Tracks []*Track
	// Sites has an entry for each finding of the report.
	Sites []Site
	// LeftOut counts the threads that did not fit.
	LeftOut int

	redact                        bool
	withFindings, withoutFindings int
}

// Site says where a finding is.
type Site struct {
	// Track is nil if the finding's thread was left out.
	Track *Track
	// Rows has the row of each piece of evidence, or -1.
	Rows []int
}

// New returns an empty timeline. With redact, it takes no text from the logs.
func New(redact bool) *Timeline { return &Timeline{redact: redact} }

// Watch is for checker.Options.
func (t *Timeline) Watch() check.Watcher {
	return &watcher{timeline: t, current: map[string]*watched{}}
}

// watcher builds the tracks of the threads that are read together.
type watcher struct {
	timeline *Timeline
	threads  []*watched
	// current has the threads of the trace being read, and number counts its events.
	current map[string]*watched
	number  int
	rows    int
}

type watched struct {
	*builder
	fromHost, tooLong bool
}

func (w *watcher) Event(event *events.Event) {
	if event.Kind == events.NewTrace {
		w.current, w.number = map[string]*watched{}, 0
		return
	}
	w.number++
	thread := w.current[event.Thread]
	if thread == nil {
		thread = &watched{builder: newBuilder(event.Thread, w.timeline.redact), fromHost: event.Attrs["host"] != nil}
		w.current[event.Thread], w.threads = thread, append(w.threads, thread)
	}
	if thread.Started == "" && !event.Time.IsZero() {
		thread.Started = event.Time.UTC().Format("2006-01-02 15:04 UTC")
	}
	if thread.tooLong = len(thread.Rows) == mostEventsPerThread || w.rows == mostEventsInWaiting; !thread.tooLong {
		w.rows++
		thread.addEvent(*event, w.number)
	}
}

// Found implements check.Counter.
func (w *watcher) Found(f verdict.Finding, accepted bool) {
	thread := w.current[f.Thread]
	if thread == nil {
		return
	}
	thread.Found++
	if accepted {
		thread.Accepted++
	} else if thread.Worst == "" || f.Severity.Reaches(thread.Worst) {
		thread.Worst = f.Severity
	}
}

func (w *watcher) Done(findings []verdict.Finding) {
	t, owners := w.timeline, w.owners(findings)
	found := map[*watched]bool{}
	for _, f := range findings {
		found[owners[offenderOf(f)]] = true
	}
	tracks := map[*watched]*Track{}
	for _, thread := range w.threads {
		used, most := &t.withoutFindings, mostEventsWithoutFindings
		if found[thread] {
			used, most = &t.withFindings, mostEventsWithFindings
		}
		if thread.tooLong || *used >= most {
			t.LeftOut++
			continue
		}
		thread.markForecast()
		track := thread.Track
		*used, tracks[thread], t.Tracks = *used+len(track.Rows), &track, append(t.Tracks, &track)
	}
	for _, f := range findings {
		var site Site
		if thread := owners[offenderOf(f)]; tracks[thread] != nil {
			site.Track = tracks[thread]
			for _, e := range f.Evidence {
				row, _ := slices.BinarySearch(thread.numbers, e.Number)
				site.Rows = append(site.Rows, row)
			}
		}
		t.Sites = append(t.Sites, site)
	}
}

// offender identifies an event among traces that may reuse a thread's name.
type offender struct {
	thread, file string
	line, number int
}

func offenderOf(f verdict.Finding) offender {
	return offender{f.Thread, f.File, f.Line, f.Evidence[len(f.Evidence)-1].Number}
}

func (w *watcher) owners(findings []verdict.Finding) map[offender]*watched {
	owners := map[offender]*watched{}
	for _, f := range findings {
		owners[offenderOf(f)] = nil
	}
	for _, thread := range w.threads {
		for i, row := range thread.Rows {
			at := offender{thread.Name, thread.Strings[row.File], int(row.Line), thread.numbers[i]}
			if _, wanted := owners[at]; wanted {
				owners[at] = thread
			}
		}
	}
	return owners
}

// markForecast renames the restore that a host's reader ends a thread with. It
// says what a restart would do, and must not read as one that happened.
func (w *watched) markForecast() {
	for i, row := range slices.Backward(w.Rows) {
		switch events.Kind(w.Strings[row.Kind]) {
		case events.HistoryRestored:
			if w.fromHost && i > 0 && w.Strings[w.Rows[i-1].Kind] != string(events.ThreadLoaded) {
				w.Rows[i].Kind = w.intern(kindForecast)
			}
			return
		case events.TurnStarted, events.PromptRecorded, events.ModelRequested:
			return
		}
	}
}
