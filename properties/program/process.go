package program

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reentry/reentry/properties/internal/child"
)

const (
	mostLineBytes = 16 << 20
	// grace is how long a program that is on its way out may take to exit.
	grace = 2 * time.Second
)

// process is a running program that answers each line with a line.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	lines  *bufio.Scanner
	stderr child.Tail
	// exited is closed once cmd has been waited for.
	exited chan struct{}
}

func startProcess(words []string) (*process, error) {
	p := &process{cmd: exec.Command(words[0], words[1:]...), exited: make(chan struct{})}
	// Wait would close a StdoutPipe while the program's last answer is still in it.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = theirs, &p.stderr, grace/4
	child.Isolate(p.cmd)
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	p.stdout, p.lines = stdout, bufio.NewScanner(transform.NewReader(stdout, unicode.BOMOverride(transform.Nop)))
	p.lines.Buffer(nil, mostLineBytes)
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome.
		// What the program started could keep its output open, and make a crash look like a hang.
		child.KillTree(p.cmd.Process)
		close(p.exited)
	}()
	return p, nil
}

// exchange sends a line, and returns the next that is not blank. The result is valid until
// the next exchange. If ctx ends first, the error is its cause. After an error, call stop.
func (p *process) exchange(ctx context.Context, line []byte) ([]byte, error) {
	defer context.AfterFunc(ctx, p.kill)()
	_, _ = p.stdin.Write(append(line, '\n')) // If the program is gone, reading says how it went.
	for p.lines.Scan() && ctx.Err() == nil && p.lines.Err() == nil {
		if answer := bytes.TrimSpace(p.lines.Bytes()); len(answer) > 0 {
			return answer, nil
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(p.lines.Err(), bufio.ErrTooLong):
		return nil, fmt.Errorf("the program wrote a line of more than %d MiB", mostLineBytes>>20)
	case p.awaitExit():
		return nil, fmt.Errorf("the program ended (%s)", p.cmd.ProcessState)
	}
	return nil, errors.New("the program closed its standard output")
}

func (p *process) awaitExit() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(grace):
		return false
	}
}

// kill also ends any read or write that waits for the program.
func (p *process) kill() {
	select {
	case <-p.exited:
	default:
		child.KillTree(p.cmd.Process)
	}
	_, _ = p.stdin.Close(), p.stdout.Close() // Either may be closed already.
}

// stop ends the program at once, and returns when its standard error has been read.
func (p *process) stop() {
	p.kill()
	<-p.exited
}

// dismiss ends the program's input, and lets it exit by itself if it is quick about it.
func (p *process) dismiss() {
	_ = p.stdin.Close() // It fails only if the program is gone.
	p.awaitExit()
	p.stop()
}
