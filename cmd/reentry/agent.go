package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/drive"
)

// usualPatience is how long a real agent may take over one answer.
const usualPatience = 30 * time.Second

// untilSignal returns a context that a signal ends, so that sandboxes are removed before the exit.
func untilSignal() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// realAgent is the flags with which a command asks the real agent in place of a loader.
type realAgent struct {
	flags    *pflag.FlagSet
	bin      string
	patience time.Duration
}

func bindRealAgent(flags *pflag.FlagSet) *realAgent {
	a := &realAgent{flags: flags}
	flags.StringVar(&a.bin, "bin", "", "resume a copy of the logs in the agent at this `PATH`, and judge its real request")
	flags.DurationVar(&a.patience, "patience", usualPatience, "with --bin, take an agent that is silent for this `DURATION` as hung")
	return a
}

// start returns no agent if none was asked for. Call stop in any case.
func (a *realAgent) start() (agent checker.Agent, stop func(), err error) {
	switch {
	case !a.flags.Changed("bin"):
		return nil, func() {}, nil
	case a.bin == "":
		return nil, func() {}, usagef("--bin is empty")
	case a.patience <= 0:
		return nil, func() {}, usagef("--patience must be more than zero")
	case a.flags.Changed("as-version"):
		return nil, func() {}, usagef("give --bin or --as-version, not both")
	}
	ctx, stop := untilSignal()
	return drive.NewResumer(ctx, a.bin, a.patience), stop, nil
}
