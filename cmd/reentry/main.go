// Command reentry checks that a coding agent's conversation survives undo, trim,
// compaction, rollover, fork, crash and restart.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/spec/suggest"
)

// status is an exit status.
type status int

const (
	holds status = iota
	violated
	unusable
	inconclusive
)

// command is one of reentry's commands.
type command struct {
	name, args, summary string
	// about is printed after the summary, and examples after the flags.
	about, examples string
	// words are what the shell offers as arguments, in place of files.
	words []string
	// bind declares the flags, and returns what runs once they are parsed.
	bind func(*pflag.FlagSet) action
	// misused, if set, deals with flags that cannot be parsed.
	misused func(args []string, mistake error) (status, error)
}

// action runs a command on its arguments. An error makes the status unusable.
type action func(args []string) (status, error)

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func commands() []command {
	return []command{
		checkCommand,
		restoreCommand,
		diffCommand,
		traceCommand,
		recordCommand,
		guardCommand,

		fuzzCommand,
		verifyCommand,
		driveCommand,

		testCommand,
		rulesCommand,
		initCommand,
		completionCommand,
	}
}

func main() { os.Exit(int(run(os.Args[1:]))) }

func run(args []string) status {
	tuneHeap()
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, overview())
		return unusable
	}
	name, args := args[0], args[1:]
	switch {
	case name == "help" && len(args) > 0:
		name, args = args[0], []string{"--help"}
	case name == "help" || name == "--help" || name == "-h":
		fmt.Print(overview())
		return holds
	case name == completeWord:
		for _, word := range completions(args) {
			fmt.Println(word)
		}
		return holds
	case name == "--version" || name == "version":
		fmt.Println("reentry", release())
		return holds
	}
	c, err := findCommand(name)
	if err != nil {
		complain(err.Error() + "\nRun 'reentry --help' for the commands.")
		return unusable
	}
	result, err := c.run(args)
	if err == nil {
		return result
	}
	complain(err.Error())
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(os.Stderr, "Run 'reentry %s --help' for its usage.\n", name)
	}
	return unusable
}

func commandNames() []string {
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func findCommand(name string) (command, error) {
	for _, c := range commands() {
		if c.name == name {
			return c, nil
		}
	}
	if strings.HasPrefix(name, "-") {
		return command{}, suggest.Unknown("flag", name, []string{"--help", "--version"})
	}
	return command{}, suggest.Unknown("command", name, commandNames())
}

func (c command) flags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	return flags, c.bind(flags)
}

func (c command) run(args []string) (status, error) {
	flags, act := c.flags()
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		fmt.Print(c.help(flags))
		return holds, nil
	case err != nil && c.misused != nil:
		return c.misused(args, usageError{explainFlagError(flags, err)})
	case err != nil:
		return unusable, usageError{explainFlagError(flags, err)}
	}
	return act(flags.Args())
}
