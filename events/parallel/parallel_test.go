package parallel_test

import (
	"slices"
	"testing"

	"github.com/reentry/reentry/events/parallel"
)

func TestEachTaskIsDoneOnceAndAWorkerTakesThemInOrder(t *testing.T) {
	for _, c := range []struct{ workers, tasks int }{{0, 3}, {1, 3}, {4, 0}, {4, 2}, {4, 1000}} {
		taken := make([][]int, max(c.workers, 1))
		parallel.Share(c.workers, c.tasks, func(worker, task int) { taken[worker] = append(taken[worker], task) })
		all := slices.Sorted(slices.Values(slices.Concat(taken...)))
		if len(all) != c.tasks || len(slices.Compact(all)) != c.tasks || slices.ContainsFunc(taken, func(tasks []int) bool { return !slices.IsSorted(tasks) }) {
			t.Errorf("%+v: got %v", c, taken)
		}
	}
}
