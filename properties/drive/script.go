package drive

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reentry/reentry/properties/drive/internal/session"
	"github.com/reentry/reentry/properties/internal/explore"
	"github.com/reentry/reentry/spec/source"
)

// scriptFile is the name of the replay file in a saved folder.
const scriptFile = "steps.replay.yaml"

// script is the content of a replay file.
type script struct {
	path, host string
	// foundOn and upgradedTo are the versions that the steps were saved from.
	foundOn, upgradedTo        string
	storage                    string
	remoteCompaction, rollover bool
	// trimLive says that the trim command ran beside the agent. The command is never taken from a file.
	trimLive bool
	// rule is the one that the steps broke, if any.
	rule  string
	steps []explore.Action
}

// needs returns what the user must give for the steps, beside the agent.
func (s script) needs() (all []session.Given) {
	for _, step := range s.steps {
		if given := session.Named(step.Name).Given; given != (session.Given{}) && !slices.Contains(all, given) {
			all = append(all, given)
		}
	}
	return all
}

func (s script) text() []byte {
	text := []byte("version: 1\n")
	for _, field := range [][2]string{
		{"host", s.host}, {"found-on", s.foundOn}, {"upgraded-to", s.upgradedTo}, {"storage", s.storage}, {"rule", s.rule},
	} {
		if field[1] != "" {
			text = fmt.Appendf(text, "%s: %s\n", field[0], field[1])
		}
	}
	for _, flag := range []struct {
		name string
		set  bool
	}{{"remote-compaction", s.remoteCompaction}, {"rollover", s.rollover}, {"trim-live", s.trimLive}} {
		if flag.set {
			text = fmt.Appendf(text, "%s: true\n", flag.name)
		}
	}
	text = append(text, "steps:\n"...)
	for _, step := range s.steps {
		text = fmt.Appendf(text, "  - %s\n", step)
	}
	return text
}

func loadScript(path string) (script, error) {
	data, err := source.Read(path)
	if err != nil {
		return script{}, err
	}
	file, err := source.Parse(path, data)
	if err != nil {
		return script{}, err
	}
	fields := file.Root.Fields("version", "host", "found-on", "upgraded-to", "storage", "remote-compaction", "rollover", "trim-live", "rule", "steps")
	source.CheckVersion(fields.Get("version"))
	name, steps := fields.Require("host"), fields.Require("steps")
	s := script{
		path: path, host: name.String(), foundOn: fields.Get("found-on").String(), upgradedTo: fields.Get("upgraded-to").String(),
		storage: fields.Get("storage").String(), remoteCompaction: fields.Get("remote-compaction").Bool(), rule: fields.Get("rule").String(),
		rollover: fields.Get("rollover").Bool(), trimLive: fields.Get("trim-live").Bool(),
	}
	h, err := hostNamed(s.host)
	if err != nil {
		if name.Present() {
			name.Unknown("host", s.host, Hosts())
		}
		return s, file.Err()
	}
	if s.storage != "" && !slices.Contains(Storages, s.storage) {
		fields.Get("storage").Unknown("storage", s.storage, Storages)
	}
	for _, item := range steps.Items() {
		s.steps = append(s.steps, parseStep(item, actionsOf(h.Can, h.Unpromised)))
	}
	if steps.IsList() && len(s.steps) == 0 {
		steps.Failf("there are no steps to take")
	}
	return s, file.Err()
}

var stepPattern = regexp.MustCompile(`^([^\s()]+)(?:\(([^()]+)\))?$`)

func parseStep(item source.Node, actions []string) (step explore.Action) {
	match := stepPattern.FindStringSubmatch(item.String())
	if match == nil {
		item.Failf("this is not a step").WithHint("write an action, as in prompt or undo(1)")
		return step
	}
	step.Name = match[1]
	if !slices.Contains(actions, step.Name) {
		item.Unknown("action", step.Name, actions)
		return step
	}
	action := session.Named(step.Name)
	name, choices := action.Arg, action.Choices
	// Reports name the argument, as in undo(turns=1).
	switch choice := strings.TrimPrefix(match[2], name+"="); {
	case slices.Contains(choices, choice):
		step.Args = []string{choice}
	case choices != nil:
		item.Failf("%s needs one of these in brackets: %s", step.Name, strings.Join(choices, ", "))
	case match[2] != "":
		item.Failf("%s takes nothing in brackets", step.Name)
	}
	return step
}
