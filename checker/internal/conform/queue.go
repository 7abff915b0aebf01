package conform

import "container/heap"

// idleStepsPerEvent is how many steps that show nothing cost a run the lead that one
// event gave it. Without that cost, a wrong turn into endless such steps would never be taken back.
const idleStepsPerEvent = 4

// runQueue gives the most promising run first, and among equals the oldest.
type runQueue struct {
	runs  []queued
	added int
}

type queued struct {
	run            *run
	promise, order int
}

func (q *runQueue) add(r *run) {
	q.added++
	heap.Push(q, queued{r, r.at*idleStepsPerEvent - r.idle, q.added})
}

// The methods of heap.Interface.

func (q *runQueue) Len() int      { return len(q.runs) }
func (q *runQueue) Swap(i, j int) { q.runs[i], q.runs[j] = q.runs[j], q.runs[i] }
func (q *runQueue) Push(item any) { q.runs = append(q.runs, item.(queued)) }

func (q *runQueue) Less(i, j int) bool {
	a, b := q.runs[i], q.runs[j]
	return a.promise > b.promise || a.promise == b.promise && a.order < b.order
}

func (q *runQueue) Pop() any {
	last := q.runs[len(q.runs)-1]
	q.runs = q.runs[:len(q.runs)-1]
	return last
}
