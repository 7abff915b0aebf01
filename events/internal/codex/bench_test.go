package codex_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex"
	"github.com/reentry/reentry/events/logfile"
)

func prompt(i int) string { return fmt.Sprintf("explain step %d of the importer", i) }

// BenchmarkGrowth times a whole check at two sizes. The larger should take at most twelve
// times as long as the smaller.
func BenchmarkGrowth(b *testing.B) {
	for _, load := range []struct {
		name string
		size int
		// step adds one more of what grows, and returns the rollout to go on with.
		step      func(r *rollout, i int) *rollout
		paginated bool
		served    bool
	}{
		{name: "turns", size: 2000, step: addTurn},
		{name: "turns-with-traffic", size: 1000, step: addTurn, served: true},
		{name: "rollbacks", size: 1000, step: func(r *rollout, i int) *rollout {
			r.turns(prompt(i), prompt(-i-1))
			r.rollBack(1)
			return r
		}},
		{name: "reverts", size: 200, paginated: true, served: true, step: func(r *rollout, i int) *rollout {
			r.turns(prompt(i))
			return r.revert(r.turns(prompt(-i - 1)))
		}},
		{name: "compactions", size: 1000, step: func(r *rollout, i int) *rollout {
			r.turns(prompt(i))
			r.compactTurn(prompt(i))
			return r
		}},
		{name: "undone-compactions", size: 500, step: func(r *rollout, i int) *rollout {
			r.turns(prompt(i))
			r.compactTurn(prompt(i))
			r.begin()
			r.ask(prompt(-i - 1))
			r.compactLocally(prompt(-i - 1))
			r.end()
			r.rollBack(1)
			return r
		}},
		{name: "forks", size: 200, paginated: true, step: func(r *rollout, i int) *rollout {
			if i == 0 {
				r.turns("a", "b", "c")
			}
			r.forkAt(r.here()).turns(prompt(i))
			return r
		}},
	} {
		for _, size := range []int{load.size, 10 * load.size} {
			b.Run(fmt.Sprintf("%s/%d", load.name, size), func(b *testing.B) {
				h := newHome(b)
				r := h.open(rollout{thread: h.newID(), version: current, paginated: load.paginated}, nil)
				if load.served {
					r.serve(h.create("rpc.jsonl"), false)
				}
				for i := range size {
					r = load.step(r, i)
				}
				timeCheck(b, h)
			})
		}
	}
}

func addTurn(r *rollout, i int) *rollout {
	r.turns(prompt(i))
	return r
}

func timeCheck(b *testing.B, h *home) {
	paths, options := h.save(), checker.Options{Policies: builtin()}
	h.files = nil
	for b.Loop() {
		if report, err := checker.CheckLogs(paths, options); err != nil || report.Verdict != checker.Pass {
			b.Fatalf("%.2000s: %v", fmt.Sprint(report), err)
		}
	}
}

// BenchmarkReaderMemory reports what the reader alone holds at the end of a long thread.
func BenchmarkReaderMemory(b *testing.B) {
	const prompts = 50_000
	r := newHome(b).legacy(current)
	for i := range prompts {
		r.turns(prompt(i))
	}
	for b.Loop() {
		before, sink := liveHeap(), &heapAtEnd{}
		if err := codex.Plan([]*logfile.File{inMemory(r.name, r.Bytes())})[0].Read(logfile.Options{}, sink); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric((sink.bytes-before)/prompts, "B/prompt")
	}
}

type heapAtEnd struct {
	logfile.Discard
	bytes float64
}

func (h *heapAtEnd) Emit(event *events.Event) {
	if event.Kind == events.HistoryRestored {
		h.bytes = liveHeap()
	}
}

func liveHeap() float64 {
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
