// Package tap sits between a client and `codex app-server`, and logs both directions
// in the envelope that package codex reads.
package tap

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync/atomic"
	"time"
)

// drainTime is how long the output may stay silent once the server has ended. Its
// children can keep the pipe open for ever.
const drainTime = 200 * time.Millisecond

// Run runs a command on the given streams, passes signals on to it, and appends its
// traffic to the log at path. It fails only if the command cannot be run: trouble with
// the log is reported on stderr, once.
func Run(path string, command []string, stdin io.Reader, stdout, stderr io.Writer) (*os.ProcessState, error) {
	// The system ties the server's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	server := exec.Command(command[0], command[1:]...)
	server.Stderr, server.SysProcAttr, server.WaitDelay = stderr, dieWithParent(), drainTime
	input, err := server.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, serverEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer output.Close()
	server.Stdout = serverEnd
	signals := catchSignals()
	defer signal.Stop(signals)
	if err := errors.Join(server.Start(), serverEnd.Close()); err != nil {
		return nil, err
	}

	log := openLog(path, stderr)
	defer log.close()
	go func() {
		relay(input, stdin, log.lines(clientToServer))
		input.Close()
	}()
	source, drained := &draining{file: output}, make(chan struct{})
	go func() {
		relay(stdout, source, log.lines(serverToClient))
		output.Close() // If the client has gone, the server finds out as it would have.
		close(drained)
	}()
	err = wait(server, signals)
	source.finish()
	<-drained
	if server.ProcessState == nil {
		return nil, err
	}
	log.exit(server.ProcessState)
	return server.ProcessState, nil
}

func wait(server *exec.Cmd, signals <-chan os.Signal) error {
	ended := make(chan error)
	go func() { ended <- server.Wait() }()
	for {
		select {
		case err := <-ended:
			return err
		case s := <-signals:
			forward(server.Process, s)
		}
	}
}

// relay copies bytes as they come. Each line is logged before its end is passed on, so
// that no answer is logged ahead of its question.
func relay(to io.Writer, from io.Reader, log *lineLog) {
	defer log.endLine()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		for piece := range bytes.Lines(buffer[:n]) {
			log.add(piece)
		}
		if _, refused := to.Write(buffer[:n]); refused != nil || err != nil {
			return
		}
	}
}

// draining reads a pipe until it ends or, after finish, falls silent.
type draining struct {
	file     *os.File
	finished atomic.Bool
}

func (d *draining) Read(p []byte) (int, error) {
	if d.finished.Load() {
		d.finish()
	}
	return d.file.Read(p)
}

func (d *draining) finish() {
	d.finished.Store(true)
	_ = d.file.SetReadDeadline(time.Now().Add(drainTime)) // Without deadlines, the pipe is read to its end.
}
