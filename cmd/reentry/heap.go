package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneHeap makes the collector wait for 40 MiB plus a third of the live heap. By
// default it runs all the time on a small heap, and lets a large one double. Call
// what it returns when the run ends.
func tuneHeap() (done func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	debug.SetGCPercent(33)
	// The ballast counts as live, but is never touched and so takes no memory.
	ballast := make([]byte, 120<<20)
	return func() { runtime.KeepAlive(ballast) }
}
