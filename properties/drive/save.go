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
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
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
	d.report.Remark("saved in %s", folder)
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
	return folder, files.Write(folder)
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
func (d *driver) bundle(f finding) (sandbox.Files, error) {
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
		storage: agent.Storage, remoteCompaction: agent.RemoteCompaction,
		rollover: agent.Rollover, trimLive: agent.TrimLive, rule: f.Rule, steps: f.actions(),
	}
	files := sandbox.Files{
		scriptFile: saved.text(), "report.txt": d.account(f), traceFile: trace.Bytes(), "model-requests.jsonl": requests.Bytes(),
		d.setup.Host.Traffic: evidence.Journal, "stderr.txt": evidence.Stderr,
	}
	files.Add("logs", evidence.Logs)
	for i, step := range f.steps() {
		if done := step.Trim; done != nil {
			folder := fmt.Sprint("trim-", i+1)
			files.Add(folder+"/before", done.Before)
			files.Add(folder+"/after", done.After)
			files.Add(folder, sandbox.Files{"stdout.txt": []byte(done.Output.Stdout), "stderr.txt": []byte(done.Output.Stderr)})
		}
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
	if command := d.options.Agent.Trim; command != "" {
		text = fmt.Appendf(text, "The trim command was: %s\nThe folder trim-N has the logs from before and after step N.\n", command)
	}
	text = fmt.Appendf(text, "\n%s\n\n", f.Message)
	for i, step := range f.steps() {
		text = fmt.Appendln(text, strings.TrimSpace(fmt.Sprintf("%-3d %-24s %s", i+1, step.Taken, strings.Join(step.Notes, "; "))))
	}
	text = fmt.Appendf(text, "\np1, p2 and so on are prompts, and a request is one call of the agent to the model.\n"+
		"r2 is the reply to request 2, t2 its reasoning, s2 a summary, and an id that ends in 2a its first tool call.\n"+
		"The requests are in model-requests.jsonl, the client's traffic in %s, and the agent's own files in logs.\n"+
		"To take these steps again: reentry drive %s --bin PATH --replay %s", d.setup.Host.Traffic, d.setup.Host.Name, scriptFile)
	for _, given := range (script{steps: f.actions()}).needs() {
		text = append(text, " "+strings.TrimSpace(given.Flag+" "+given.Value)...)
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
