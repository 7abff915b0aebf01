// Package sandbox runs an agent with a scratch home and a scrubbed environment,
// talks to it in JSON lines, and leaves nothing behind.
package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Box is the scratch folder of one run, with the processes started in it.
type Box struct {
	// Home is the agent's home folder, and Project its working folder.
	Home, Project string

	root      string
	env       []string
	patience  time.Duration
	processes []*Process
	journal   journal
}

// inherited is all that an agent gets of the caller's environment: a launcher
// script needs PATH to find node, and Windows programs need the other two.
var inherited = []string{"PATH", "SystemRoot", "PATHEXT"}

// New makes an empty box. Its processes have patience to answer, and are told to
// send traffic for any other machine to proxy.
func New(proxy string, patience time.Duration) (*Box, error) {
	root, err := os.MkdirTemp("", "reentry-drive-")
	if err != nil {
		return nil, err
	}
	// Processes start in another folder, where a relative TMPDIR would mean something else.
	if root, err = filepath.Abs(root); err != nil {
		return nil, err
	}
	// Hosts name folders after the path that they see, which has no links.
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return nil, err
	}
	b := &Box{root: root, Home: filepath.Join(root, "home"), Project: filepath.Join(root, "project"), patience: patience}
	temp := filepath.Join(root, "tmp")
	for _, dir := range []string{b.Home, b.Project, temp} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return nil, errors.Join(err, b.Close())
		}
	}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			b.Setenv(value, name)
		}
	}
	b.Setenv(b.Home, "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA")
	b.Setenv(temp, "TMPDIR", "TMP", "TEMP")
	b.Setenv(root, "GIT_CEILING_DIRECTORIES")
	b.Setenv(proxy, "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
	b.Setenv("127.0.0.1", "NO_PROXY", "no_proxy")
	return b, nil
}

// Setenv gives each of the named variables the value, for processes started later.
func (b *Box) Setenv(value string, names ...string) {
	for _, name := range names {
		b.env = append(b.env, name+"="+value)
	}
}

// Env returns the environment of the box's processes.
func (b *Box) Env() []string { return slices.Clone(b.env) }

// Journal returns every line sent to or received from a process so far, in the
// envelope that `reentry record` writes.
func (b *Box) Journal() []byte { return b.journal.bytes() }

// Stderr returns the end of what each process wrote to its standard error.
func (b *Box) Stderr() []byte {
	var all []byte
	for _, p := range b.processes {
		all = append(all, p.stderr.String()...)
	}
	return all
}

// Last returns the process that was started last.
func (b *Box) Last() *Process { return b.processes[len(b.processes)-1] }

// KillAll ends every process of the box, and waits until they are gone.
func (b *Box) KillAll() {
	for _, p := range b.processes {
		p.Kill()
	}
}

// Close ends every process and removes the folder.
func (b *Box) Close() error {
	b.KillAll()
	return os.RemoveAll(b.root)
}
