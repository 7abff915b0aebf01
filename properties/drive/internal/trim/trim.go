// Package trim runs a user's trim command in a sandbox, and finds the thread that it left to go on in.
package trim

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reentry/reentry/properties/drive/internal/sandbox"
	"github.com/reentry/reentry/properties/internal/child"
)

// Tool is a command that rewrites a stored thread.
type Tool struct {
	// Live has it run while the agent has the thread open.
	Live bool
	// Undoes is the number of turns at the end that it is meant to take back.
	Undoes int

	words []string
	// folder is the user's working folder.
	folder string
}

// Parse splits a command into words. The command runs in another folder, so a word
// that is the path of something in this one is made absolute.
func Parse(command string) (*Tool, error) {
	words, err := child.Words(command)
	if err != nil {
		return nil, err
	}
	folder, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return nil, fmt.Errorf("cannot run the trim command: %w", err)
	}
	for i, word := range words {
		// A bare word is more likely a subcommand, and "." stands for the agent's project.
		looksLikePath := strings.ContainsAny(word, "/"+string(filepath.Separator)) || i > 0 && filepath.Ext(word) != "" && word != "."
		if _, err := os.Stat(word); err == nil && looksLikePath && !filepath.IsAbs(word) {
			words[i] = filepath.Join(folder, word)
		}
	}
	return &Tool{words: words, folder: folder}, nil
}

// Job is one thread to trim.
type Job struct {
	Box          *sandbox.Box
	File, Thread string
	// Agent is the program under test, and Host the name by which the tool can start it.
	Agent, Host string
	Patience    time.Duration
}

// Output is the end of what a tool wrote.
type Output struct{ Stdout, Stderr string }

// lastWords is how long the children of a tool may hold its output open after it exits.
const lastWords = 2 * time.Second

// Run waits for the tool to end. It is an error if the tool fails or outlasts the job's patience.
func (t *Tool) Run(ctx context.Context, job Job) (Output, error) {
	placeholders := strings.NewReplacer("{file}", job.File, "{thread}", job.Thread, "{home}", job.Box.Home)
	var words []string
	for _, word := range t.words {
		words = append(words, placeholders.Replace(word))
	}
	env, err := t.environment(job)
	if err != nil {
		return Output{}, err
	}
	limited, cancel := context.WithTimeout(ctx, job.Patience)
	defer cancel()
	var stdout, stderr child.Tail
	cmd := exec.CommandContext(limited, words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = job.Box.Project, env, &stdout, &stderr, lastWords
	cmd.Cancel = func() error { child.KillTree(cmd.Process); return nil }
	child.Isolate(cmd)
	if err := cmd.Start(); err != nil {
		return Output{}, fmt.Errorf("cannot run the trim command: %w", err)
	}
	_ = cmd.Wait() // ProcessState has the outcome.
	child.KillTree(cmd.Process)
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case limited.Err() != nil:
		err = stderr.Explain(fmt.Errorf("the trim command hangs: it did not end within %s (see --patience)", job.Patience))
	case !cmd.ProcessState.Success():
		err = stderr.Explain(fmt.Errorf("the trim command failed (%s)", cmd.ProcessState))
	}
	if said := strings.TrimSpace(stdout.String()); err != nil && said != "" && stderr.String() == "" {
		err = fmt.Errorf("%w, and its stdout ends: %s", err, said)
	}
	return Output{stdout.String(), stderr.String()}, err
}

// inherited is what a tool gets of the user's environment besides what the agent gets: where its libraries are, and its locale.
var inherited = []string{"VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONHOME", "PYTHONUSERBASE", "PYENV_VERSION", "NODE_PATH", "LD_LIBRARY_PATH", "LANG", "LC_ALL"}

func (t *Tool) environment(job Job) ([]string, error) {
	env := job.Box.Env()
	// Python finds a user's packages by way of the home folder, and `python -m` finds modules in the working one.
	if home, err := os.UserHomeDir(); err == nil {
		env = append(env, "PYTHONUSERBASE="+filepath.Join(home, ".local"))
	}
	modules := []string{t.folder}
	for _, folder := range filepath.SplitList(os.Getenv("PYTHONPATH")) {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(t.folder, folder)
		}
		modules = append(modules, folder)
	}
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	programs, err := agentFolder(job)
	separator := string(filepath.ListSeparator)
	return append(env, "PYTHONPATH="+strings.Join(modules, separator), "PATH="+programs+separator+os.Getenv("PATH")), err
}

// agentFolder returns a folder in which the host's name is the program under test, and not the user's own.
func agentFolder(job Job) (string, error) {
	if name := filepath.Base(job.Agent); strings.TrimSuffix(name, filepath.Ext(name)) == job.Host && filepath.Ext(name) != ".js" {
		return filepath.Dir(job.Agent), nil
	}
	folder, err := os.MkdirTemp(job.Box.Home, "bin")
	if err != nil {
		return "", err
	}
	return folder, os.Symlink(job.Agent, filepath.Join(folder, job.Host))
}

// Successor returns the thread to go on in: the one that the tool wrote under a new id,
// if it did. Of several, the tool has to print the id of one.
func Successor(thread string, before, after sandbox.Files, output Output) (string, error) {
	old, original := before.Threads(), before.Thread(thread).Content()
	rewritten := !bytes.Equal(original, after.Thread(thread).Content())
	fresh := after.Threads()
	maps.DeleteFunc(fresh, func(id, file string) bool {
		isBackup := rewritten && after.Threads()[thread] != "" && bytes.Equal(after[file], original)
		return old[id] != "" || isBackup
	})
	ids := slices.Sorted(maps.Keys(fresh))
	if len(ids) == 0 {
		return thread, nil
	}
	named := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return len(ids) > 1 && !strings.Contains(output.Stdout, id) })
	if len(named) != 1 {
		return "", fmt.Errorf("the trim command wrote %d new sessions (%s): have it print the id of the one to go on in, and no other", len(ids), strings.Join(ids, ", "))
	}
	return named[0], nil
}
