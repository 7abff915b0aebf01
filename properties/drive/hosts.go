package drive

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/claude"
	"github.com/reentry/reentry/properties/drive/internal/codex"
	"github.com/reentry/reentry/properties/drive/internal/pi"
	"github.com/reentry/reentry/properties/drive/internal/session"
	"github.com/reentry/reentry/properties/drive/internal/trim"
	"github.com/reentry/reentry/spec/suggest"
)

var hosts = []agent.Host{
	codex.Host,
	claude.Host,
	pi.Host,
}

// Hosts returns the names of the agents that can be driven.
func Hosts() (names []string) {
	for _, h := range hosts {
		names = append(names, h.Name)
	}
	return names
}

// Storages are the modes in which Codex can keep a thread.
var Storages = codex.Storages

func hostNamed(name string) (agent.Host, error) {
	at := slices.Index(Hosts(), name)
	if at < 0 {
		return agent.Host{}, suggest.Unknown("host", name, Hosts())
	}
	return hosts[at], nil
}

// actionsOf returns the names of the actions that need none but the abilities.
func actionsOf(abilities ...[]agent.Ability) (names []string) {
	for _, a := range session.Actions {
		if a.Ability == 0 || slices.Contains(slices.Concat(abilities...), a.Ability) {
			names = append(names, a.Name)
		}
	}
	return names
}

// lacks returns what the user has not given for an action, if anything.
func (a Agent) lacks(action string) (session.Given, bool) {
	needed := session.Named(action).Given
	given := map[session.Given]bool{{}: true, session.SecondBuild: a.UpgradeTo != "", session.Trimmer: a.Trim != "", session.Rollover: a.Rollover}
	return needed, !given[needed]
}

// actions returns the chosen actions with those that they need, in the order of session.Actions.
func (a Agent) actions(chosen []string) ([]string, error) {
	h, err := hostNamed(a.Host)
	if err != nil {
		return nil, err
	}
	all, wanted := actionsOf(h.Can, h.Unpromised), []string{"prompt", "upgrade", "trim", "rollover"}
	if len(chosen) == 0 {
		wanted = actionsOf(h.Can)
	}
	for _, name := range chosen {
		if name == "all" {
			wanted = all
			continue
		}
		if !slices.Contains(all, name) {
			return nil, suggest.Unknown(a.Host+" action", name, all)
		}
		if given, lacking := a.lacks(name); lacking {
			return nil, fmt.Errorf("the action %s needs %s: give %s", name, given.What, given.Flag)
		}
		wanted = slices.Concat(wanted, []string{name}, session.Named(name).Needs)
	}
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		_, lacking := a.lacks(name)
		return lacking || !slices.Contains(wanted, name)
	}), nil
}

// forMigration starts threads in the one storage that has anything to migrate.
func (a Agent) forMigration(actions []string) Agent {
	if a.Storage == "" && slices.Contains(actions, "migrate") {
		a.Storage = "legacy"
	}
	return a
}

// configure returns the setup of runs, but for the builds.
func (a Agent) configure(actions []string) (setup *session.Setup, err error) {
	setup = &session.Setup{Actions: actions, Patience: a.Patience}
	if setup.Host, err = hostNamed(a.Host); err != nil {
		return nil, err
	}
	if setup.Adapter, err = setup.Host.Adapter(agent.Settings{Storage: a.Storage, RemoteCompaction: a.RemoteCompaction, Rollover: a.Rollover}); err != nil {
		return nil, err
	}
	if a.Trim == "" {
		return setup, nil
	}
	if setup.Trim, err = trim.Parse(a.Trim); err != nil {
		return nil, err
	}
	setup.Trim.Live, setup.Trim.Undoes = a.TrimLive, a.TrimUndoes
	return setup, nil
}

// setUp makes sure that each build works, so that a wrong program is told apart from a fault.
func (a Agent) setUp(ctx context.Context, actions []string) (*session.Setup, error) {
	setup, err := a.configure(actions)
	if err != nil {
		return nil, err
	}
	var otherBrands []string
	for _, other := range hosts {
		if other.Name != a.Host && other.Brand != "" {
			otherBrands = append(otherBrands, other.Brand)
		}
	}
	setup.Build, err = session.Identify(ctx, setup, a.Bin, otherBrands)
	if err == nil && a.UpgradeTo != "" {
		setup.Upgrade, err = session.Identify(ctx, setup, a.UpgradeTo, otherBrands)
	}
	return setup, err
}

func subject(setup *session.Setup) string {
	name := strings.TrimSpace(setup.Host.Name + " " + setup.Build.Version)
	if setup.Upgrade.Version != "" {
		name += ", upgraded to " + setup.Upgrade.Version
	}
	return name
}
