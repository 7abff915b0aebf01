package sandbox

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/reentry/reentry/properties/internal/child"
)

// Process is a program that runs in a box.
type Process struct {
	box    *Box
	number int
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stderr child.Tail
	// lines is closed once the process has exited and its output has been read.
	lines  chan []byte
	exited chan struct{}
	// abandoned is closed when nobody will read lines any more.
	abandoned chan struct{}
	abandon   func()
}

const (
	maxLine = 16 << 20
	// backlog lets a process go on writing while the driver attends to another.
	backlog = 4096
	// lastWords is how long a process's children may hold its output open after it exits.
	lastWords = 2 * time.Second
)

// Start runs bin in the project folder.
func (b *Box) Start(bin string, args ...string) (*Process, error) {
	p := &Process{
		box: b, number: len(b.processes) + 1, cmd: exec.Command(bin, args...),
		lines: make(chan []byte, backlog), exited: make(chan struct{}), abandoned: make(chan struct{}),
	}
	p.abandon = sync.OnceFunc(func() { close(p.abandoned) })
	output, stdout := io.Pipe()
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = b.Project, b.env, stdout, &p.stderr, lastWords
	child.Isolate(p.cmd)
	var err error
	if p.stdin, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot run the agent: %w", err)
	}
	b.processes = append(b.processes, p)
	b.journal.add(p.number, "meta", []byte(`{"event":"spawn"}`))

	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome.
		child.KillTree(p.cmd.Process)
		stdout.Close()
	}()
	go p.read(output)
	return p, nil
}

func (p *Process) read(output io.Reader) {
	scanner := bufio.NewScanner(output)
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		line := bytes.Clone(bytes.TrimSpace(scanner.Bytes()))
		if len(line) == 0 {
			continue
		}
		p.box.journal.add(p.number, "s2c", line)
		select {
		case p.lines <- line:
		case <-p.abandoned:
		}
	}
	_, _ = io.Copy(io.Discard, output) // After too long a line, the wait for an answer runs out.

	exit := `{"event":"exit","signal":9}`
	if code := p.cmd.ProcessState.ExitCode(); code >= 0 {
		exit = fmt.Sprintf(`{"event":"exit","code":%d}`, code)
	}
	p.box.journal.add(p.number, "meta", []byte(exit))
	close(p.lines)
	close(p.exited)
}

// Send writes message as one line of JSON. If the process is gone, the next Await says so.
func (p *Process) Send(message any) error {
	line, err := json.Marshal(message, json.Deterministic(true))
	if err != nil {
		return err
	}
	p.box.journal.add(p.number, "c2s", line)
	_, _ = p.stdin.Write(append(line, '\n'))
	return nil
}

// ErrExited is in the error of a wait for a process that ended first.
var ErrExited = errors.New("exited")

// each passes lines to visit until it is done. The box's patience covers the whole
// wait, so a process that chatters without answering runs out of it too.
func (p *Process) each(ctx context.Context, awaited string, visit func(line []byte) (done bool, err error)) error {
	patience := time.NewTimer(p.box.patience)
	defer patience.Stop()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-patience.C:
			return p.Errorf("hangs: %s did not come within %s", awaited, p.box.patience)
		case line, ok := <-p.lines:
			if !ok {
				return p.Errorf("%w (%s) before %s", ErrExited, p.cmd.ProcessState, awaited)
			}
			if done, err := visit(line); done || err != nil {
				return err
			}
		}
	}
}

// Await decodes messages from p until visit says that the awaited one has come.
func Await[M any](ctx context.Context, p *Process, awaited string, visit func(*M) (done bool)) error {
	return p.each(ctx, awaited, func(line []byte) (bool, error) {
		var message M
		if err := json.Unmarshal(line, &message); err != nil {
			return false, p.Errorf("speaks another protocol: in place of %s it wrote %.200q", awaited, line)
		}
		return visit(&message), nil
	})
}

// Output runs bin to its end, and returns the end of its standard output.
func (b *Box) Output(ctx context.Context, bin string, args ...string) (string, error) {
	p, err := b.Start(bin, args...)
	if err != nil {
		return "", err
	}
	output, err := p.finish(ctx, "the end of `"+strings.Join(args, " ")+"`")
	if err == nil && !p.cmd.ProcessState.Success() {
		err = p.Errorf("failed (%s) on `%s`", p.cmd.ProcessState, strings.Join(args, " "))
	}
	return output, err
}

// Stop closes the standard input, which asks an agent to exit, and waits until it has.
func (p *Process) Stop(ctx context.Context) error {
	_, err := p.finish(ctx, "its exit at the end of input")
	return err
}

func (p *Process) finish(ctx context.Context, awaited string) (string, error) {
	p.stdin.Close()
	var output child.Tail
	err := p.each(ctx, awaited, func(line []byte) (bool, error) {
		_, err := output.Write(append(line, '\n'))
		return false, err
	})
	if errors.Is(err, ErrExited) {
		err = nil
	}
	return output.String(), err
}

// Kill ends the process and its children at once, and waits until they are gone.
func (p *Process) Kill() {
	p.abandon()
	select {
	case <-p.exited:
	default:
		child.KillTree(p.cmd.Process)
		<-p.exited
	}
}

// Errorf gives up on the process. It says what is wrong, followed by the end of its standard error.
func (p *Process) Errorf(format string, args ...any) error {
	p.Kill() // Until it is gone, some of what it wrote may be unread.
	return p.stderr.Explain(fmt.Errorf("%s %w", p.cmd.Path, fmt.Errorf(format, args...)))
}

// Stderr returns the end of what the process wrote to its standard error.
func (p *Process) Stderr() string { return p.stderr.String() }
