package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/spec/suggest"
)

func flagNames(flags *pflag.FlagSet) []string {
	var names []string
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return names
}

func explainFlagError(flags *pflag.FlagSet, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed := "--" + unknown.GetSpecifiedName()
		if short := unknown.GetSpecifiedShortnames(); short != "" {
			typed = "-" + short
		}
		return suggest.Unknown("flag", typed, flagNames(flags))
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())
	}
	return err
}

// refuseEmpty turns away flags that were given no value. An unset variable in a script
// would turn its gate into another question.
func refuseEmpty(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		flag := flags.Lookup(name)
		if flag.Changed && flag.Value.String() == "" {
			return usagef("--%s is empty", name)
		}
	}
	return nil
}

// offer gives the shell the values that a flag can be completed with.
func offer(flags *pflag.FlagSet, name string, values []string) {
	flags.Lookup(name).Annotations = map[string][]string{"values": values}
}

// choiceFlag declares a flag that takes one of some values.
func choiceFlag(flags *pflag.FlagSet, target *string, name, what string, values []string, usage string) {
	flags.Func(name, usage+": "+strings.Join(values, ", "), func(value string) error {
		if !slices.Contains(values, value) {
			return suggest.Unknown(what, value, values)
		}
		*target = value
		return nil
	})
	offer(flags, name, values)
}

// pairsFlag declares a repeatable NAME=VALUE flag. The value may hold commas.
func pairsFlag(flags *pflag.FlagSet, name, usage string) map[string]string {
	pairs := map[string]string{}
	flags.Func(name, usage, func(text string) error {
		key, value, ok := strings.Cut(text, "=")
		if !ok || key == "" {
			form, _ := pflag.UnquoteUsage(flags.Lookup(name))
			return fmt.Errorf("write it as %s, not %q", form, text)
		}
		pairs[key] = value
		return nil
	})
	return pairs
}

// shardFlag declares --shard I/N.
func shardFlag(flags *pflag.FlagSet, shard *checker.Shard, usage string) {
	flags.Func("shard", usage, func(text string) error {
		index, count, _ := strings.Cut(text, "/")
		i, badIndex := strconv.Atoi(index)
		n, badCount := strconv.Atoi(count)
		if badIndex != nil || badCount != nil || i < 1 || i > n {
			return fmt.Errorf("write it as I/N with I from 1 to N, such as 2/4, not %q", text)
		}
		*shard = checker.Shard{Index: i, Count: n}
		return nil
	})
}
