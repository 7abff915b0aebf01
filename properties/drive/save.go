package drive

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
)

// keep saves the run of f if that was asked for, and returns its folder.
func (d *driver) keep(f finding) string {
	if d.options.Out == "" {
		return ""
	}
	folder, err := d.save(f)
	if err != nil {
		d.addError(fmt.Errorf("cannot save the run: %w", err))
		return ""
	}
	d.remark("saved in %s", folder)
	return folder
}

func (d *driver) save(f finding) (string, error) {
	files, err := d.bundle(f)
	if err != nil {
		return "", err
	}
	folder, err := newFolder(filepath.Join(d.options.Out, filepath.Base(cmp.Or(f.Rule, "error"))))
	if err != nil {
		return "", err
	}
	for name, content := range files {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return "", err
		}
	}
	return folder, nil
}

// newFolder makes the folder, under a numbered name if an earlier run has this one.
func newFolder(path string) (string, error) {
	folder := path
	for n := 2; ; n++ {
		if err := os.Mkdir(folder, 0o755); !errors.Is(err, fs.ErrExist) {
			return folder, err
		}
		folder = fmt.Sprint(path, "-", n)
	}
}

// bundle returns the files of a bug report, by name.
func (d *driver) bundle(f finding) (map[string][]byte, error) {
	var trace, requests bytes.Buffer
	var err error
	writer := events.NewWriter(&trace)
	for _, event := range f.run.trace {
		event.File, event.Line = "", 0
		err = cmp.Or(err, writer.Write(&event))
	}
	evidence, encoder := f.run.evidence, jsontext.NewEncoder(&requests)
	for _, request := range evidence.Requests {
		err = cmp.Or(err, json.MarshalEncode(encoder, request))
	}
	agent := d.options.Agent
	saved := script{
		host: agent.Host, foundOn: d.setup.Build.Version, upgradedTo: d.setup.Upgrade.Version,
		storage: agent.Storage, remoteCompaction: agent.RemoteCompaction, rule: f.Rule, steps: f.actions(),
	}
	files := map[string][]byte{
		scriptFile: saved.text(), "report.txt": d.account(f), traceFile: trace.Bytes(), "model-requests.jsonl": requests.Bytes(),
		hosts[agent.Host].traffic: evidence.Journal, "stderr.txt": evidence.Stderr,
	}
	for name, log := range evidence.Logs {
		files["logs/"+name] = log
	}
	return files, err
}

// account tells a reader who has never used reentry what happened.
func (d *driver) account(f finding) []byte {
	text := fmt.Appendf(nil, "%s on %s/%s, driven against a mock model\n", d.report.Search.Subject, runtime.GOOS, runtime.GOARCH)
	if storage := d.options.Agent.Storage; storage != "" {
		text = fmt.Appendf(text, "The thread was started with %s storage.\n", storage)
	}
	if d.options.Agent.RemoteCompaction {
		text = append(text, "Compaction went through the model's API.\n"...)
	}
	text = fmt.Appendf(text, "\n%s\n\n", f.Message)
	for i, step := range f.steps() {
		text = fmt.Appendln(text, strings.TrimSpace(fmt.Sprintf("%-3d %-24s %s", i+1, step.Taken, strings.Join(step.Notes, "; "))))
	}
	text = fmt.Appendf(text, "\np1, p2 and so on are prompts, and a request is one call of the agent to the model.\n"+
		"The requests are in model-requests.jsonl, the client's traffic in %s, and the agent's own files in logs.\n"+
		"To take these steps again: reentry drive %s --bin PATH --replay %s", hosts[d.setup.Name].traffic, d.setup.Name, scriptFile)
	if (script{steps: f.actions()}).upgrades() {
		text = append(text, " --upgrade-to PATH"...)
	}
	return append(text, '\n')
}

// placedIn points the finding at the trace saved in folder, or nowhere if there is none.
func (f finding) placedIn(folder string) checker.Finding {
	place := func(line int) (string, int) {
		if folder == "" {
			return "", 0
		}
		return filepath.Join(folder, traceFile), line
	}
	placed := f.Finding
	placed.File, placed.Line = place(f.Line)
	// Thread ids are new in each run, so no baseline could match.
	placed.Fingerprint, placed.Evidence = "", slices.Clone(f.Evidence)
	for i := range placed.Evidence {
		e := &placed.Evidence[i]
		e.File, e.Line = place(e.Line)
	}
	return placed
}
