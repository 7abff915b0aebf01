package hook

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Hosts names the hosts that Setup knows.
var Hosts = []string{"codex", "claude"}

var instructions = map[string]string{
	"codex": `Save this as hooks.json in $CODEX_HOME (by default ~/.codex), or merge it into that file.
Then trust it: Codex skips an untrusted hook in silence. Start Codex, run /hooks, and trust the three entries.
Without the terminal UI, ask the app-server for hooks/list, add each hook's key and currentHash to config.toml as
  [hooks.state."KEY"]
  trusted_hash = "HASH"
and restart the server. After any change to an entry, it must be trusted again.`,
	"claude": `Merge this into ~/.claude/settings.json, or into .claude/settings.json of a project.`,
}

// Setup returns the configuration that has a host run a shell command at each moment
// that matters, and says how to install it.
func Setup(host, command string) (configuration []byte, howTo string, err error) {
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Seconds int    `json:"timeout"`
	}
	type group struct {
		Hooks []handler `json:"hooks"`
	}
	groups := []group{{[]handler{{"command", command, 30}}}}
	settings := map[string]map[Moment][]group{"hooks": {SessionStart: groups, BeforePrompt: groups, BeforeCall: groups}}
	configuration, err = json.Marshal(settings, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(configuration, '\n'), instructions[host], err
}
