package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const leastRoom, ballastSize = 40 << 20, 32 << 20

// ballast is never touched, so it takes no memory. The collector counts it as live, which keeps
// the percentage low: a busy process tunes late, and a high one would then let the heap shoot up.
var ballast []byte

// tuneHeap makes the collector wait for 40 MiB of garbage, plus a third of what
// it has to scan. Left alone, it runs all the time on a small heap, and lets a
// large one double although most of that holds no pointers.
func tuneHeap() {
	if os.Getenv("GOGC") != "" {
		return
	}
	if ballast == nil {
		ballast = make([]byte, ballastSize)
	}
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(sizes)
	live := max(sizes[0].Value.Uint64(), ballastSize)
	room := leastRoom + min(sizes[1].Value.Uint64(), live)/3
	debug.SetGCPercent(max(int(100*room/live), 5))
	// The next collection frees this, and so runs the tuning again.
	runtime.AddCleanup(new([64]byte), func(struct{}) { tuneHeap() }, struct{}{})
}
