// Package parallel shares numbered tasks among the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do with every number below tasks, on all cores, and returns when all are done.
func Each(tasks int, do func(task int)) {
	Share(runtime.GOMAXPROCS(0), tasks, func(_, task int) { do(task) })
}

// Share is Each on at most so many workers. They are numbered from 0, so that each can
// keep state of its own, and take the tasks in order. The caller's goroutine is worker 0:
// a search shares thousands of short rounds, and would lose time in waking a sleeper for each.
func Share(workers, tasks int, do func(worker, task int)) {
	var next atomic.Int64
	work := func(worker int) {
		for task := int(next.Add(1) - 1); task < tasks; task = int(next.Add(1) - 1) {
			do(worker, task)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, tasks); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}
