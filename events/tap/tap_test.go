package tap

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The test binary is also the server, and a tap in a process of its own.
func TestMain(m *testing.M) {
	switch os.Args[min(1, len(os.Args)-1)] {
	case "echo":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "fail":
		fmt.Fprint(os.Stderr, "no such model")
		os.Exit(7)
	case "tap":
		ended, err := Run(os.Args[2], os.Args[3:], os.Stdin, os.Stdout, os.Stderr)
		if err != nil {
			panic(err)
		}
		os.Exit(Status(ended))
	default:
		m.Run()
	}
}

type logged struct {
	Process int64          `json:"proc"`
	Dir     direction      `json:"dir"`
	Message jsontext.Value `json:"msg"`
}

func readLog(t *testing.T, path string) []logged {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var lines []logged
	for line := range bytes.Lines(text) {
		var l logged
		if err := json.Unmarshal(line, &l); err != nil {
			t.Fatalf("%v in %q", err, line)
		}
		lines = append(lines, l)
	}
	return lines
}

func wantMessages(t *testing.T, path string, dir direction, want ...string) {
	t.Helper()
	var got []string
	for _, l := range readLog(t, path) {
		if l.Dir == dir {
			got = append(got, strings.Replace(string(l.Message), `,"alone":true`, "", 1))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s messages:\n got %.300q\nwant %.300q", dir, got, want)
	}
}

// echo sends input through a tap to a server that repeats it, and returns the tap's stderr.
func echo(t *testing.T, path, input string) string {
	t.Helper()
	var stdout bytes.Buffer
	var stderr lockedBuffer
	ended, err := Run(path, []string{os.Args[0], "echo"}, strings.NewReader(input), &stdout, &stderr)
	if err != nil || !ended.Success() || stdout.String() != input {
		t.Errorf("the client got %.200q (%v, %v), want %.200q", &stdout, ended, err, input)
	}
	return stderr.text.String()
}

type lockedBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func tempLog(t *testing.T) string { return filepath.Join(t.TempDir(), "rpc.jsonl") }

func TestBytesPassUnchanged(t *testing.T) {
	path := tempLog(t)
	long := `{"text":"` + strings.Repeat("é", 200_000) + `"}`
	echo(t, path, "{ \"id\": 1 }\r\n\n\xff not JSON\n"+long+"\n"+`{"id":2}`)
	for _, dir := range []direction{clientToServer, serverToClient} {
		wantMessages(t, path, dir, `{ "id": 1 }`, long, `{"id":2}`)
	}
	unparsed := `{"event":"unparsed","bytes":11}`
	wantMessages(t, path, aboutServer, `{"event":"spawn"}`, unparsed, unparsed, `{"event":"exit","code":0}`)
}

func TestStatusAndStderrPass(t *testing.T) {
	path := tempLog(t)
	tap := exec.Command(os.Args[0], "tap", path, os.Args[0], "fail")
	output, _ := tap.CombinedOutput()
	if tap.ProcessState.ExitCode() != 7 || string(output) != "no such model" {
		t.Errorf("got %v and %q", tap.ProcessState, output)
	}
	wantMessages(t, path, aboutServer, `{"event":"spawn"}`, `{"event":"exit","code":7}`)
}

func TestMissingServerLeavesNoLog(t *testing.T) {
	path := tempLog(t)
	if _, err := Run(path, []string{path + ".exe"}, nil, io.Discard, io.Discard); err == nil {
		t.Error("no error")
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("a log was made")
	}
}

func TestServerRunsWithoutItsLog(t *testing.T) {
	for _, path := range []string{filepath.Join(t.TempDir(), "missing", "rpc.jsonl"), t.TempDir(), os.DevNull} {
		if stderr := echo(t, path, "{}\n{}\n"); strings.Count(stderr, "without a log") != 1 {
			t.Errorf("%s: stderr is %q", path, stderr)
		}
	}
}

func TestFailedWriteIsReportedOnce(t *testing.T) {
	var stderr, client bytes.Buffer
	log := openLog(tempLog(t), &stderr)
	log.file.Close()
	relay(&client, strings.NewReader("{}\n{}\n"), log.lines(serverToClient))
	if client.String() != "{}\n{}\n" || strings.Count(stderr.String(), "without a log") != 1 {
		t.Errorf("the client got %q, and stderr %q", &client, &stderr)
	}
}

func TestAppendsPrivatelyAfterATornLine(t *testing.T) {
	path, torn := tempLog(t), `{"ts":"20`
	if err := os.WriteFile(path, []byte(torn), 0o644); err != nil {
		t.Fatal(err)
	}
	echo(t, path, "{}\n")
	if text, _ := os.ReadFile(path); !bytes.HasPrefix(text, []byte(torn+"\n{")) {
		t.Errorf("the log starts %.40q", text)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestTapsShareAFile(t *testing.T) {
	const taps, each = 3, 200
	path := tempLog(t)
	var running sync.WaitGroup
	for range taps {
		running.Go(func() { echo(t, path, strings.Repeat(`{"text":"`+strings.Repeat("x", 9000)+"\"}\n", each)) })
	}
	running.Wait()
	lines := map[int64]int{}
	for _, l := range readLog(t, path) {
		lines[l.Process]++
	}
	for process, n := range lines {
		if len(lines) != taps || n != 2*each+2 {
			t.Errorf("process %d of %d has %d lines", process, len(lines), n)
		}
	}
}

func TestLineBeingWrittenIsNotTakenForTorn(t *testing.T) {
	const lines = 200
	path := tempLog(t)
	writer := openLog(path, io.Discard)
	defer writer.close()
	message := `{"text":"` + strings.Repeat("x", 50_000) + `"}`
	var written atomic.Bool
	go func() {
		defer written.Store(true)
		for range lines {
			writer.write(clientToServer, []byte(message))
		}
	}()
	for !written.Load() {
		openLog(path, io.Discard).close()
	}
	wantMessages(t, path, clientToServer, slices.Repeat([]string{message}, lines)...)
}
