package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker/baseline"
	"github.com/reentry/reentry/checker/guard"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/hook"
	"github.com/reentry/reentry/spec/config"
)

var guardCommand = command{
	name: "guard", summary: "Answer an agent's hook, and stop a fault before it happens",
	about: `Reads the JSON of a Codex or Claude Code hook on standard input, and judges the session so far plus what is
about to happen. It denies a call that would break an error rule. On resume and before a prompt, it warns if
the model is about to get undone text or has lost kept text. As a hook it always exits 0.`,
	examples: `
reentry guard --print-config codex > hooks.json
reentry guard --print-config claude --block --policy team.policy.yaml
my-agent | reentry guard --stream`,
	bind: func(flags *pflag.FlagSet) action {
		g := &guarding{settings: bindRules(flags), flags: flags}
		flags.StringVar(&g.settings.flags.Baseline, "baseline", "", "pass over the findings in this `FILE`")
		flags.BoolVar(&g.settings.flags.Redact, "redact", false, "keep the conversation's text out of the answers")
		flags.BoolVar(&g.options.Block, "block", false, "stop a prompt that would get a warning, once for each finding")
		flags.BoolVar(&g.failClosed, "fail-closed", false, "deny the action if the guard itself fails")
		flags.StringVar(&g.options.Memory, "state", "", "remember the warnings given in this `FOLDER` (default: reentry/guard in the user's cache)")
		flags.BoolVar(&g.stream, "stream", false, "read events, one a line, and write one decision a line")
		choiceFlag(flags, &g.host, "print-config", "host", hook.Hosts, "print the hooks that run this command in a `HOST`")
		return g.run
	},
	misused: answerMisuse,
}

type guarding struct {
	settings           *settings
	flags              *pflag.FlagSet
	options            guard.Options
	failClosed, stream bool
	host               string
	brokenBy           []events.Kind
}

func (g *guarding) run(args []string) (status, error) {
	switch {
	case len(args) > 0:
		return answerMisuse(os.Args, usagef("guard takes no arguments, and was given %q", args[0]))
	case g.host != "":
		return holds, g.printConfig()
	case g.stream:
		judge, err := g.load()
		if err != nil {
			return unusable, err
		}
		return holds, judge.Stream(os.Stdin, os.Stdout, g.failClosed)
	case isTerminal(os.Stdin):
		return unusable, usagef("guard is for a hook to run; see --print-config, or --stream")
	}
	in, err := hook.Read(os.Stdin)
	var answer hook.Answer
	if err == nil && guard.Concerns(in) {
		answer, err = g.answer(in)
	}
	return reply(in, answer, err, g.failClosed)
}

func (g *guarding) answer(in *hook.Input) (answer hook.Answer, err error) {
	// A panic would exit with 2, which to a hook means "block".
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	// An agent may have left the project's folder.
	for _, folder := range []string{".", in.Folder, os.Getenv("CLAUDE_PROJECT_DIR")} {
		path := filepath.Join(folder, config.FileName)
		if _, err := os.Stat(path); err == nil && !g.settings.noConfig {
			g.settings.file = cmp.Or(g.settings.file, path)
		}
	}
	if in.Moment == hook.BeforeCall {
		g.brokenBy = guard.CallKinds
	}
	judge, err := g.load()
	if err != nil {
		return hook.Answer{}, err
	}
	return judge.Answer(in)
}

func (g *guarding) load() (*guard.Guard, error) {
	settings, err := g.settings.load()
	if err != nil {
		return nil, err
	}
	g.options.Redact, settings.BrokenBy = settings.Redact, g.brokenBy
	g.options.Policies, err = settings.LoadPolicies()
	if err == nil && settings.Baseline != "" {
		g.options.Baseline, err = baseline.Read(settings.Baseline)
	}
	if err != nil {
		return nil, err
	}
	cache, _ := os.UserCacheDir() // Without a home, the temporary folder serves.
	g.options.Memory = cmp.Or(g.options.Memory, filepath.Join(cmp.Or(cache, os.TempDir()), "reentry", "guard"))
	return guard.New(g.options)
}

// reply answers a hook, and tells of a failure in the answer: a hook's status would mean something else.
func reply(in *hook.Input, answer hook.Answer, failure error, failClosed bool) (status, error) {
	if failure != nil && !answer.Stop {
		answer.Stop = failClosed && in.CanStop() && (in.Moment == "" || guard.Concerns(in))
		outcome := "this was let through without a full check: "
		if answer.Stop {
			outcome = "this was stopped, since it could not be checked and the guard is set to fail closed: "
		}
		answer.Message = strings.TrimSpace(answer.Message + "\n" + outcome + failure.Error())
	}
	answer.Message = report.InertLines(answer.Message)
	if err := in.Reply(os.Stdout, answer); err != nil {
		complain(err.Error())
	}
	return holds, nil
}

// answerMisuse reports a wrong command line to the hook that gave it, or in the usual way to a person.
func answerMisuse(args []string, mistake error) (status, error) {
	given := func(flag string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, flag) && arg != flag+"=false" })
	}
	if given("--stream") || given("--print-config") || isTerminal(os.Stdin) {
		return unusable, mistake
	}
	in, _ := hook.Read(os.Stdin) // The first mistake is the one to tell.
	return reply(in, hook.Answer{}, mistake, given("--fail-closed"))
}

// printConfig prints hooks that run this program with the flags that it was given.
func (g *guarding) printConfig() error {
	if _, err := g.load(); err != nil {
		return err
	}
	// A hook's PATH and working folder may be other than the user's.
	program, err := os.Executable()
	if err != nil {
		return err
	}
	words := []string{shellWord(program), "guard"}
	g.flags.Visit(func(f *pflag.Flag) {
		for _, value := range g.valuesOf(f) {
			word := "--" + f.Name
			if f.NoOptDefVal == "" || value != f.NoOptDefVal {
				word += "=" + value
			}
			words = append(words, shellWord(word))
		}
	})
	configuration, howTo, err := hook.Setup(g.host, strings.Join(words, " "))
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(configuration)
	remark(howTo)
	return err
}

func (g *guarding) valuesOf(f *pflag.Flag) (values []string) {
	pairs := map[string]map[string]string{"severity": g.settings.flags.Severity, "param": g.settings.flags.Params}[f.Name]
	list, isList := f.Value.(pflag.SliceValue)
	switch {
	case f.Name == "print-config":
	case pairs != nil:
		for _, name := range slices.Sorted(maps.Keys(pairs)) {
			values = append(values, name+"="+pairs[name])
		}
	case isList:
		values = slices.Clone(list.GetSlice())
	default:
		values = []string{f.Value.String()}
	}
	if slices.Contains([]string{"policy", "config", "baseline", "state"}, f.Name) {
		for i, path := range values {
			absolute, _ := filepath.Abs(path) // Without a working folder, the path stays as it is.
			values[i] = cmp.Or(absolute, path)
		}
	}
	return values
}

var plainWord = regexp.MustCompile(`^[\w./=:,+@-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
