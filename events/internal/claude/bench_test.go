package claude_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/spec"
)

// grow times the whole check of a healthy shape of log at two sizes, the second
// ten times the first. Its ns/op should be at most twelve times as much.
func grow(b *testing.B, build func(n int) []*log) {
	for _, n := range []int{2000, 20000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			folder, size := b.TempDir(), 0
			for _, l := range build(n) {
				size += l.text.Len()
				if err := os.WriteFile(filepath.Join(folder, l.session+".jsonl"), []byte(l.text.String()), 0o600); err != nil {
					b.Fatal(err)
				}
			}
			options := checker.Options{Policies: spec.Builtin()}
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				report, err := checker.CheckLogs([]string{folder}, options)
				if err != nil || report.Verdict != checker.Pass || len(report.Findings) > 0 {
					b.Fatalf("%v: %+v", err, report)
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

func BenchmarkStoredRewinds(b *testing.B) {
	grow(b, repeat(func(l *log, i int) {
		l.turns(2*i, 2*i+1).storedRewind(fmt.Sprint("r", 2*i), fmt.Sprint("p", 2*i+1)).exit()
	}))
}

// BenchmarkLoggedRewinds has each request build on the one before, as the real ones do.
func BenchmarkLoggedRewinds(b *testing.B) {
	turn := func(l *log, n, kept int) {
		prompt, request := fmt.Sprint("p", n), fields{"type": "api-request", "id": fmt.Sprint("q", n), "querySource": "sdk"}
		if request["tail"] = []string{prompt}; n > 0 {
			request["base"], request["keep"], request["tail"] = fmt.Sprint("q", n-1), 2*kept-1, []string{"a reply", prompt}
		}
		l.prompt(prompt).blob(prompt).line(request).reply(fmt.Sprint("r", n), fields{"requestRef": request["id"]})
	}
	grow(b, repeat(func(l *log, i int) {
		turn(l, 2*i, i)
		turn(l, 2*i+1, i+1)
		l.from(fmt.Sprint("r", 2*i))
	}))
}

func BenchmarkCompactions(b *testing.B) {
	grow(b, repeat(func(l *log, i int) { l.turns(i).compact(fmt.Sprint("c", i), fmt.Sprint("r", i)) }))
}

// BenchmarkForks makes the source longer as it gets more forks.
func BenchmarkForks(b *testing.B) {
	grow(b, func(n int) []*log {
		logs := repeat(func(l *log, i int) { l.turns(i) })(n)
		for i := range n / 10 {
			logs = append(logs, sdkFork(fmt.Sprint("f", i), "s", "'", time.Hour, 0))
		}
		return logs
	})
}

// BenchmarkForksOfForks has one line of descent.
func BenchmarkForksOfForks(b *testing.B) {
	grow(b, func(n int) []*log {
		logs := []*log{session().turns(0)}
		for i := range n / 10 {
			logs = append(logs, sdkFork(fmt.Sprint("f", i), logs[i].session, "", time.Hour, 0))
		}
		return logs
	})
}
