//go:build unix

package tap

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Status returns the exit status that stands for the server's. If a signal ended the
// server, it first ends this process with the same one, where the runtime allows.
func Status(state *os.ProcessState) int {
	number := signalOf(state)
	switch s := syscall.Signal(number); s {
	case 0:
		return state.ExitCode()
	case syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL:
		if syscall.Kill(os.Getpid(), s) == nil {
			time.Sleep(time.Second) // The signal may arrive on another thread.
		}
	}
	return 128 + number
}

func signalOf(state *os.ProcessState) int {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return int(status.Signal())
	}
	return 0
}

func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 8)
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGPIPE} {
		// The server inherits a signal that is ignored, as under nohup.
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	return signals
}

// forward leaves out SIGPIPE, which is caught only so that a closed pipe is an error.
func forward(server *os.Process, s os.Signal) {
	if s != syscall.SIGPIPE {
		_ = server.Signal(s) // It may have ended just now.
	}
}

// share holds a shared lock on the log for as long as the tap lives. That tells the next
// tap whether one that was killed, and so logged no exit, is gone.
func share(file *os.File, announce func(alone bool)) {
	fd := int(file.Fd())
	announce(syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB) == nil)
	for range 100 {
		if syscall.Flock(fd, syscall.LOCK_SH|syscall.LOCK_NB) != syscall.EWOULDBLOCK {
			return
		}
		time.Sleep(time.Millisecond) // Another tap is announcing itself.
	}
}
