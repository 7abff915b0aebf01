//go:build unix

package sandbox

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func newBox(t *testing.T, patience time.Duration) *Box {
	t.Helper()
	box, err := New("http://127.0.0.1:1", patience)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { box.Close() })
	return box
}

func shell(t *testing.T, box *Box, script string) *Process {
	t.Helper()
	p, err := box.Start("/bin/sh", "-c", script)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

type reply struct {
	Ready bool `json:"ready"`
}

func ready(ctx context.Context, p *Process) error {
	return Await(ctx, p, "a reply", func(r *reply) bool { return r.Ready })
}

func TestTheEnvironmentIsScrubbed(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "secret")
	box := newBox(t, time.Minute)
	got, err := box.Output(t.Context(), "/bin/sh", "-c", `echo "$HOME,$OPENAI_API_KEY,$HTTPS_PROXY"`)
	if want := box.Home + ",,http://127.0.0.1:1\n"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAFailureQuotesStderr(t *testing.T) {
	for _, c := range []struct {
		script, want string
		patience     time.Duration
	}{
		{`echo no licence >&2; exit 3`, "exited (exit status 3) before a reply; its stderr ends:\n  no licence", time.Minute},
		{`echo bad flag >&2; echo Usage; cat`, "another protocol: in place of a reply it wrote \"Usage\"; its stderr ends:\n  bad flag", time.Minute},
		{`cat`, "hangs: a reply did not come within 50ms; its stderr is empty", 50 * time.Millisecond},
		{`while :; do echo '{}'; done`, "hangs: a reply did not come", 50 * time.Millisecond},
	} {
		box := newBox(t, c.patience)
		if err := ready(t.Context(), shell(t, box, c.script)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.script, err)
		}
	}
}

// A launcher's child holds a pipe open, whose end of file shows that it is gone.
func TestNoChildOrFolderIsLeft(t *testing.T) {
	for name, end := range map[string]func(*Process) error{
		"while running":     func(*Process) error { return nil },
		"after a clean end": func(p *Process) error { return p.Stop(t.Context()) },
	} {
		t.Run(name, func(t *testing.T) {
			fifo := filepath.Join(t.TempDir(), "alive")
			if err := syscall.Mkfifo(fifo, 0o600); err != nil {
				t.Fatal(err)
			}
			box := newBox(t, time.Minute)
			p := shell(t, box, "sleep 3600 >'"+fifo+"' 2>&1 & cat")
			alive, err := os.Open(fifo)
			if err != nil {
				t.Fatal(err)
			}
			defer alive.Close()
			if err := errors.Join(end(p), box.Close()); err != nil {
				t.Fatal(err)
			}
			if _, err := io.ReadAll(alive); err != nil {
				t.Error(err)
			}
			if _, err := os.Stat(box.root); !errors.Is(err, os.ErrNotExist) {
				t.Errorf("the folder is still there: %v", err)
			}
		})
	}
}

func TestTheJournalHasBothDirections(t *testing.T) {
	box := newBox(t, time.Minute)
	p := shell(t, box, "cat")
	if err := errors.Join(p.Send(reply{true}), ready(t.Context(), p), p.Stop(t.Context())); err != nil {
		t.Fatal(err)
	}
	var got []string
	for line := range strings.Lines(string(box.Journal())) {
		_, rest, _ := strings.Cut(line, `"proc":1,`)
		got = append(got, rest)
	}
	const want = `"dir":"meta","msg":{"event":"spawn"}}
"dir":"c2s","msg":{"ready":true}}
"dir":"s2c","msg":{"ready":true}}
"dir":"meta","msg":{"event":"exit","code":0}}
`
	if strings.Join(got, "") != want {
		t.Errorf("got %s", box.Journal())
	}
}
