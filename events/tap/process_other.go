//go:build !unix

package tap

import (
	"os"
	"os/signal"
)

// Status returns the exit status of the server.
func Status(state *os.ProcessState) int { return state.ExitCode() }

func signalOf(*os.ProcessState) int { return 0 }

func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	return signals
}

// forward has nothing to do, since the console interrupts the server too.
func forward(*os.Process, os.Signal) {}

func share(_ *os.File, announce func(alone bool)) { announce(false) }
