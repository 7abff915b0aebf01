package drive

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/properties/drive/internal/agent"
	"github.com/reentry/reentry/properties/drive/internal/claude"
	"github.com/reentry/reentry/properties/drive/internal/codex"
	"github.com/reentry/reentry/properties/drive/internal/session"
	"github.com/reentry/reentry/spec/suggest"
)

// host is what sets one agent program apart.
type host struct {
	adapter func(Agent) (agent.Host, error)
	// brand is how it names itself beside its version.
	brand string
	// usual are the actions of a search that names none, and rare the others.
	usual, rare []string
	lazyForks   bool
	// traffic names the saved file of what was sent to and from its processes.
	traffic string
}

var common = []string{"prompt", "tool", "begin", "finish", "interrupt", "compact", "auto-compact", "fork", "switch", "restart", "kill", "upgrade"}

var hosts = map[string]host{
	"codex": {
		adapter: codexAdapter, brand: "codex-cli", traffic: "rpc.jsonl",
		usual: slices.Concat(common, []string{"undo", "steer", "inject", "second-process", "migrate"}),
	},
	"claude": {
		adapter: claudeAdapter, brand: "Claude Code", traffic: "stream.jsonl", lazyForks: true,
		usual: slices.Concat(common, []string{"resume-at"}),
		// Its undo is a request that the SDK does not publish, and it makes no claim to lock a session.
		rare: []string{"undo", "second-process"},
	},
}

func (h host) all() []string { return slices.Concat(h.usual, h.rare) }

// Storages are the modes in which Codex can keep a thread.
var Storages = []string{"legacy", "paginated"}

func codexAdapter(a Agent) (agent.Host, error) {
	if a.Storage != "" && !slices.Contains(Storages, a.Storage) {
		return nil, suggest.Unknown("storage", a.Storage, Storages)
	}
	return codex.Host{Storage: a.Storage, RemoteCompaction: a.RemoteCompaction}, nil
}

func claudeAdapter(a Agent) (agent.Host, error) {
	if a.Storage != "" || a.RemoteCompaction {
		return nil, errors.New("only codex has a choice of storage and of remote compaction")
	}
	return claude.Host{}, nil
}

// needs lists, for an action, those without which it could never be taken or ended.
var needs = map[string][]string{
	"begin": {"finish"}, "finish": {"begin"}, "steer": {"begin", "finish"}, "interrupt": {"begin"},
	"switch": {"fork"}, "migrate": {"upgrade"},
}

func needsSecondBuild(action string) bool { return action == "upgrade" || action == "migrate" }

// actions returns the chosen actions with those that they need, in the host's order.
func (a Agent) actions(chosen []string) ([]string, error) {
	h, known := hosts[a.Host]
	if !known {
		return nil, suggest.Unknown("host", a.Host, slices.Collect(maps.Keys(hosts)))
	}
	wanted := []string{"prompt", "upgrade"}
	if len(chosen) == 0 {
		wanted = h.usual
	}
	for _, name := range chosen {
		switch {
		case name == "all":
			wanted = append(wanted, h.all()...)
		case !slices.Contains(h.all(), name):
			return nil, suggest.Unknown(a.Host+" action", name, h.all())
		case needsSecondBuild(name) && a.UpgradeTo == "":
			return nil, fmt.Errorf("the action %s needs a second build: give --upgrade-to", name)
		default:
			wanted = append(append(wanted, name), needs[name]...)
		}
	}
	return slices.DeleteFunc(h.all(), func(name string) bool {
		return !slices.Contains(wanted, name) || needsSecondBuild(name) && a.UpgradeTo == ""
	}), nil
}

// forMigration starts threads in the one storage that has anything to migrate.
func (a Agent) forMigration(actions []string) Agent {
	if a.Storage == "" && slices.Contains(actions, "migrate") {
		a.Storage = "legacy"
	}
	return a
}

// setUp makes sure that each build works, so that a wrong program is told apart from a fault.
func (a Agent) setUp(ctx context.Context, actions []string) (*session.Setup, error) {
	h := hosts[a.Host]
	adapter, err := h.adapter(a)
	if err != nil {
		return nil, err
	}
	setup := &session.Setup{Name: a.Host, Host: adapter, Actions: actions, LazyForks: h.lazyForks, Patience: a.Patience}
	for name, other := range hosts {
		if name != a.Host {
			setup.Foreign = append(setup.Foreign, other.brand)
		}
	}
	if setup.Build, err = session.Identify(ctx, setup, a.Bin); err == nil && a.UpgradeTo != "" {
		setup.Upgrade, err = session.Identify(ctx, setup, a.UpgradeTo)
	}
	return setup, err
}

func subject(setup *session.Setup) string {
	name := strings.TrimSpace(setup.Name + " " + setup.Build.Version)
	if setup.Upgrade.Version != "" {
		name += ", upgraded to " + setup.Upgrade.Version
	}
	return name
}
