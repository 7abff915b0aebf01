package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/spec/suggest"
)

// bindIntent declares the flags that say what a rewrite is meant to do. Each adds to the parameters of s.
func bindIntent(flags *pflag.FlagSet, s *settings) {
	var allowed []string
	params := s.flags.Params
	flags.Func("allow", "what the rewrite may do, as `HOW:KIND` or none (repeatable; default change:result,drop:reasoning)", func(text string) error {
		for word := range strings.SplitSeq(text, ",") {
			allowed = append(allowed, strings.TrimSpace(word))
		}
		list, err := allowList(allowed)
		params["allow"] = list
		return err
	})
	turns := func(param string) func(string) error {
		return func(text string) error {
			n, err := strconv.Atoi(text)
			if err != nil || n < 0 {
				return fmt.Errorf("give a number of turns, not %q", text)
			}
			params[param] = strconv.Itoa(n)
			return nil
		}
	}
	flags.Func("keep-last", "the last `N` turns stay word for word, whatever is allowed", turns("keep_last"))
	flags.Func("undo-last", "the rewrite takes back the last `N` turns", turns("undo_last"))
	flags.Func("min-saved", "the rewrite saves at least this `SHARE` of the context, such as 30%", func(text string) error {
		number, isPercent := strings.CutSuffix(text, "%")
		share, err := strconv.ParseFloat(number, 64)
		// Without the sign, 0.3 could be 30% or 0.3%.
		if inRange := share >= 0 && share <= 100; err != nil || !inRange || !isPercent && share > 0 && share <= 1 {
			return fmt.Errorf("give a share from 0%% to 100%%, such as 30%%, not %q", text)
		}
		params["min_saved"] = strconv.FormatFloat(share, 'f', -1, 64)
		return nil
	})
	offer(flags, "allow", append(allowances(), "none"))
}

var (
	allowedHows  = []string{"drop", "change", "move"}
	allowedKinds = []string{"prompt", "reply", "reasoning", "call", "result", "summary", "instruction"}
)

func allowances() (all []string) {
	for _, how := range allowedHows {
		for _, kind := range allowedKinds {
			all = append(all, how+":"+kind)
		}
	}
	return all
}

// allowList checks allowances, and writes them as a YAML list.
func allowList(words []string) (string, error) {
	if slices.Contains(words, "none") && len(words) > 1 {
		return "", errors.New("none cannot go with an allowance")
	}
	for _, word := range words {
		how, kind, isPair := strings.Cut(word, ":")
		switch {
		case word == "none":
		case !isPair:
			return "", fmt.Errorf("write it as HOW:KIND, such as drop:reasoning, or as none, not %q", word)
		case !slices.Contains(allowedHows, how):
			return "", suggest.Unknown("way to rewrite", how, allowedHows)
		case !slices.Contains(allowedKinds, kind):
			return "", suggest.Unknown("kind of item", kind, allowedKinds)
		}
	}
	return `["` + strings.Join(words, `", "`) + `"]`, nil
}
