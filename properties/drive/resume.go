package drive

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/properties/drive/internal/sandbox"
	"github.com/reentry/reentry/properties/drive/internal/session"
	"github.com/reentry/reentry/properties/drive/internal/stage"
)

// Resumer is a checker.Agent: it resumes copies of stored threads in a real program, against
// the mock model. The model never answers, so no tool runs. It is for one goroutine at a time.
type Resumer struct {
	ctx   context.Context
	agent Agent
	// setup is made for the host of the first thread, and unusable says why it could not be.
	setup    *session.Setup
	unusable error
}

// NewResumer returns a Resumer that runs bin until ctx ends. The logs say which host that has to be.
func NewResumer(ctx context.Context, bin string, patience time.Duration) *Resumer {
	return &Resumer{ctx: ctx, agent: Agent{Bin: bin, Patience: patience}}
}

// Resume implements checker.Agent.
func (r *Resumer) Resume(stored checker.Stored) (resumed checker.Resumed, err error) {
	if _, err := hostNamed(stored.Host); err != nil {
		return resumed, fmt.Errorf("--bin needs the agent's own logs, and %s is not a log of %s", stored.File, strings.Join(Hosts(), ", "))
	}
	if r.agent.Host != stored.Host {
		r.agent.Host = stored.Host
		r.setup, r.unusable = r.agent.setUp(r.ctx, nil)
	}
	if r.unusable != nil {
		return resumed, r.unusable
	}
	// A subagent of Claude Code has no id that a resume takes. Codex says so of one when it is asked.
	if strings.Contains(stored.Thread, "/agent-") {
		return checker.Resumed{Subagent: true}, nil
	}
	thread, err := readThread(stored)
	if err != nil {
		return resumed, err
	}
	loader := stage.Loader{Adapter: r.setup.Adapter, Bin: r.setup.Build.Bin, Options: stage.Options{Patience: r.agent.Patience}}
	loaded, err := loader.Load(r.ctx, thread, stored.Cursor)
	if strings.Contains(loaded.Refusal, "resume the parent first") {
		return checker.Resumed{Subagent: true}, err
	}
	resumed = checker.Resumed{Refusal: loaded.Refusal, Version: r.setup.Build.Version, ResendsInstructions: loaded.ResendsInstructions}
	for _, piece := range loaded.Side().Context {
		resumed.Context = append(resumed.Context, checker.ContextItem{
			Kind: piece.Kind, Text: piece.Text, ID: piece.Call, Name: piece.Name, MadeUp: piece.MadeUp, Ending: piece.Extras.Ending,
		})
	}
	return resumed, err
}

// readThread reads the thread's own log, and those that it may start in: each whose
// id stands in the first line of one that was read.
func readThread(stored checker.Stored) (sandbox.Thread, error) {
	thread := sandbox.Thread{ID: stored.Thread, Own: plainName(stored.File), Logs: sandbox.Files{}}
	for waiting := []string{stored.File}; len(waiting) > 0; waiting = waiting[1:] {
		name := plainName(waiting[0])
		if _, read := thread.Logs[name]; read {
			continue
		}
		content, err := readLog(waiting[0])
		if err != nil {
			return thread, err
		}
		thread.Logs[name] = content
		header, _, _ := bytes.Cut(content, []byte("\n"))
		for _, other := range stored.Files {
			if id := sandbox.FileID(plainName(other)); id != "" && bytes.Contains(header, []byte(id)) {
				waiting = append(waiting, other)
			}
		}
	}
	return thread, nil
}

// plainName is that of a log without its folder, and without what a backup or a compressor added.
func plainName(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".jsonl")
	return name + ".jsonl"
}

// readLog returns the bytes that the host would read, with any flaw that a reader forgives.
func readLog(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("--bin reads the log a second time, so it must be a plain file, which %s is not", path)
	}
	if extension := filepath.Ext(path); extension != ".gz" && extension != ".zst" {
		return os.ReadFile(path)
	}
	file, err := (&logfile.File{Path: path, Size: info.Size()}).Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}
