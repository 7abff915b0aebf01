package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

func coloured(f *os.File) bool { return isTerminal(f) && os.Getenv("NO_COLOR") == "" }

func remark(message string) { fmt.Fprintln(os.Stderr, report.InertLines("reentry: "+message)) }

func complain(message string) { remark("error: " + message) }

func warn(problem checker.Problem) { remark("warning: " + problem.String()) }

func tell(warnings, errs []checker.Problem) {
	for _, problem := range report.Folded(warnings) {
		warn(problem)
	}
	for _, problem := range errs {
		complain(problem.String())
	}
}

// progress is a line on standard error that is rewritten as a long run goes on.
// It shows only on a terminal, and is safe for concurrent use.
type progress struct {
	mutex sync.Mutex
	due   time.Time
	shown bool
}

func startProgress() *progress { return &progress{due: time.Now().Add(500 * time.Millisecond)} }

func (p *progress) showf(format string, args ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Now().Before(p.due) {
		return
	}
	p.due = time.Now().Add(90 * time.Millisecond)
	if !isTerminal(os.Stderr) {
		return
	}
	line := []rune(report.Inert(fmt.Sprintf(format, args...)))
	if columns, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && columns > 0 {
		line = line[:min(len(line), columns-1)]
	}
	fmt.Fprintf(os.Stderr, "\r%s\x1b[K", string(line))
	p.shown = true
}

func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		p.shown = false
	}
}
