package claude_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/reentry/reentry/events/claude"
	"github.com/reentry/reentry/events/logfile"
)

// grow times a shape of log at two sizes, the second ten times the first.
func grow(b *testing.B, build func(n int) []*log) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var files []*logfile.File
			var size int64
			for _, l := range build(n) {
				files = append(files, l.file())
				size += int64(l.text.Len())
			}
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				for _, unit := range claude.Plan(files, nil) {
					if err := unit.Read(logfile.Options{}, logfile.Discard{}); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

func repeat(step func(l *log, i int)) func(n int) []*log {
	return func(n int) []*log {
		l := session()
		for i := range n {
			step(l, i)
		}
		return []*log{l}
	}
}

func BenchmarkTurns(b *testing.B) { grow(b, repeat(func(l *log, i int) { l.turns(i) })) }

func BenchmarkRewinds(b *testing.B) {
	grow(b, repeat(func(l *log, i int) { l.turns(2*i, 2*i+1).from(fmt.Sprint("r", 2*i)) }))
}

func BenchmarkCompactions(b *testing.B) {
	grow(b, repeat(func(l *log, i int) { l.turns(i).compact(fmt.Sprint("c", i), fmt.Sprint("r", i)) }))
}

// BenchmarkForks makes the source longer as it gets more forks.
func BenchmarkForks(b *testing.B) {
	grow(b, func(n int) []*log {
		logs := repeat(func(l *log, i int) { l.turns(i) })(n)
		for i := range n {
			logs = append(logs, sdkFork(fmt.Sprint("f", i), "s", "'", time.Hour, 0))
		}
		return logs
	})
}
