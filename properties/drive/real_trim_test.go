package drive

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/spec"
)

const trimmers = "../../corpus/trimmers/"

// plantedFaults returns the saved steps, whose files are named HOST-FAULT.
func plantedFaults(t *testing.T) map[string]script {
	t.Helper()
	files, _ := filepath.Glob(trimmers + "replays/*")
	if len(files) == 0 {
		t.Fatal("the corpus has no steps for the faulty trimmers")
	}
	faults := map[string]script{}
	for _, file := range files {
		saved, err := loadScript(file)
		if err != nil {
			t.Fatal(err)
		}
		faults[strings.TrimSuffix(filepath.Base(file), ".replay.yaml")] = saved
	}
	return faults
}

func TestEveryPlantedFaultIsInTheDocs(t *testing.T) {
	page, err := os.ReadFile("../../docs/trim.md")
	if err != nil {
		t.Fatal(err)
	}
	for name := range plantedFaults(t) {
		if !strings.Contains(string(page), "replays/"+name+".replay.yaml") {
			t.Errorf("docs/trim.md does not link to the steps of %s", name)
		}
	}
}

func TestRealAgentsShowEachPlantedFault(t *testing.T) {
	bin := realAgents(t)
	for name, saved := range plantedFaults(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fault := strings.TrimPrefix(name, saved.host+"-")
			agent := Agent{Host: saved.host, Bin: bin(saved.host, saved.foundOn), Trim: "node " + trimmers + "faulty.mjs " + fault + " {file}", Patience: 2 * time.Minute}
			skipIfTooNew(t, agent.Bin)
			report, err := Replay(t.Context(), Options{Agent: agent, Judge: allRules(t)}, saved.path)
			if err != nil || !slices.ContainsFunc(report.Findings, func(f checker.Finding) bool { return f.Rule == saved.rule }) {
				t.Errorf("%s should be broken: got %+v, %v", saved.rule, report, err)
			}
		})
	}
}

// Any finding counts here, so these runs also hold the loaders to every shape of turn.
func TestRealAgentsPassTheHonestTrimmers(t *testing.T) {
	const shapes = "parallel-tools, failed-tool, reasoning, repeat, parts, image(prompt), image(result), long(reply), long(prompt), " +
		"api-error(retried), api-error(fatal), queue(next-turn), queue(this-turn), "
	const rest = "trim, prompt, compact, long(result), fork, switch, trim"
	bin := realAgents(t)
	for _, c := range []struct {
		host, version, command, steps string
		undoes                        int
		rollover                      bool
	}{
		{host: "claude", version: "2.1.358", command: "honest.mjs {file}", steps: shapes + "subagent, resume-at(1), " + rest},
		{host: "codex", version: "0.177.3", command: "honest.mjs {file}", steps: shapes + "inject(user), prompt, undo(1), " + rest},
		{host: "pi", version: "0.73.1", command: "honest.mjs {file}", steps: shapes + rest},
		{host: "codex", version: "0.177.3", command: "honest.mjs {file}", steps: "prompt, rollover, long(result), trim", rollover: true},
		{host: "claude", version: "2.1.358", command: "copy.mjs {file} {thread}", steps: "long(result), trim"},
		{host: "codex", version: "0.128.0", command: "copy.mjs {file} {thread}", steps: "long(result), trim"},
		{host: "codex", version: "0.177.3", command: "rollback.mjs {thread}", steps: "prompt, tool, trim", undoes: 1},
	} {
		t.Run(c.host+"-"+c.version+"/"+strings.Fields(c.command)[0], func(t *testing.T) {
			t.Parallel()
			path, judge := filepath.Join(t.TempDir(), scriptFile), allRules(t)
			err := os.WriteFile(path, []byte("host: "+c.host+"\nsteps: ["+c.steps+"]"), 0o600)
			if err == nil && c.undoes > 0 {
				judge.Policies, err = spec.Select(judge.Policies, spec.Selection{Params: map[string]string{"undo_last": "1"}})
			}
			if err != nil {
				t.Fatal(err)
			}
			agent := Agent{
				Host: c.host, Bin: bin(c.host, c.version), Rollover: c.rollover,
				Trim: "node " + trimmers + c.command, TrimUndoes: c.undoes, Patience: 2 * time.Minute,
			}
			report, err := Replay(t.Context(), Options{Agent: agent, Judge: judge}, path)
			if err != nil {
				t.Fatal(err)
			}
			if report.Verdict != checker.Pass || report.Findings != nil {
				t.Errorf("got %s: %q, %v, %q", report.Verdict, report.Doubts, report.Errors, report.Search.Remarks)
			}
			for _, f := range report.Findings {
				t.Log(f.Message)
			}
		})
	}
}
