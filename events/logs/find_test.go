package logs

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/events/logfile"
)

const rollout = `{"timestamp":"2026-01-01T00:00:00.000Z","type":"session_meta","payload":{"id":"t1","cli_version":"0.128.0"}}
{"timestamp":"2026-01-01T00:00:01.000Z","type":"event_msg","payload":{"type":"task_started","turn_id":"u1"}}
{"timestamp":"2026-01-01T00:00:01.000Z","type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"hello"}]}}
{"timestamp":"2026-01-01T00:00:01.000Z","type":"event_msg","payload":{"type":"user_message","message":"hello"}}
`

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func tarred(text string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	_ = w.WriteHeader(&tar.Header{Name: "log.jsonl", Size: int64(len(text))})
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// traceOf returns the trace of a path, the names of the files warned of, and the errors.
func traceOf(path string) (trace string, warned []string, err error) {
	in := Find([]string{path})
	defer in.Close()
	var out strings.Builder
	_, err = in.WriteTrace(&out, TraceOptions{Warn: func(file string, _ int, _ string) { warned = append(warned, filepath.Base(file)) }})
	slices.Sort(warned)
	return out.String(), warned, errors.Join(append(in.Errors, err)...)
}

func TestGzipIsRead(t *testing.T) {
	whole := gzipped(rollout)
	trace, _, err := traceOf(folderOf(t, map[string]string{"log.jsonl.gz": whole}))
	if err != nil || !strings.Contains(trace, `"text":"hello"`) {
		t.Errorf("got %s (%v)", trace, err)
	}
	for _, broken := range []string{whole[:len(whole)-20], rollout} {
		if _, _, err := traceOf(folderOf(t, map[string]string{"log.jsonl.gz": broken})); err == nil {
			t.Error("a file that does not decompress gives no error")
		}
	}
}

func TestUnusableFilesInAFolderAreNamed(t *testing.T) {
	pretty := strings.ReplaceAll(rollout, `{"timestamp"`, "{\r\n  \"timestamp\"")
	folder := folderOf(t, map[string]string{
		"good.jsonl": rollout,

		"bad-array.json":  "[\n" + strings.ReplaceAll(strings.TrimSpace(rollout), "\n", ",\n") + "\n]",
		"bad-pretty.json": pretty, "bad-pretty.jsonl": pretty, "bad-binary.jsonl": gzipped(rollout),
		"bad.tar.gz": gzipped(tarred(rollout)), "bad-tar.jsonl": tarred(rollout), "bad.zip": "PK", "bad.jsonl.xz": "\xfd7zXZ",

		"package.json": "{\n  \"name\": \"x\"\n}", "list.json": `[{"a":1}]`, "history.jsonl": `{"display":"hi"}`,
		"notes.txt": "[1] a note", "manual.txt.gz": gzipped("text"), "empty.jsonl": "",
	})
	want := []string{"bad-array.json", "bad-binary.jsonl", "bad-pretty.json", "bad-pretty.jsonl", "bad-tar.jsonl", "bad.jsonl.xz", "bad.tar.gz", "bad.zip"}
	for name, target := range map[string]string{"link.jsonl": "gone", "link-to-log": "gone.jsonl", "link-to-folder": "gone", "latest": "gone.txt"} {
		if os.Symlink(target, filepath.Join(folder, name)) == nil && name != "latest" {
			want = append(want, name)
		}
	}
	slices.Sort(want)
	trace, warned, err := traceOf(folder)
	if err != nil || !slices.Equal(warned, want) || !strings.Contains(trace, "hello") {
		t.Errorf("warned of %v (%v), want %v; the trace is %s", warned, err, want, trace)
	}
	for _, name := range want {
		if _, _, err := traceOf(filepath.Join(folder, name)); err == nil {
			t.Errorf("naming %s gives no error", name)
		}
	}
}

func TestBadTempFolderIsBlamed(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	in := Find(nil)
	in.fail("<stdin>", in.addStream("<stdin>", strings.NewReader(rollout)))
	if err := errors.Join(in.Errors...); !errors.Is(err, logfile.ErrTempFolder) || !strings.HasPrefix(err.Error(), missing+": ") {
		t.Errorf("got %v", err)
	}
}

func TestJoinedLogsAreRefused(t *testing.T) {
	folder := folderOf(t, map[string]string{"all.jsonl": rollout + strings.ReplaceAll(rollout, "t1", "t2"), "one.jsonl": rollout})
	trace, _, err := traceOf(folder)
	if !errors.Is(err, errJoined) || !strings.Contains(err.Error(), "all.jsonl:5: ") || !strings.Contains(trace, "one.jsonl") {
		t.Errorf("got %v, and the trace %s", err, trace)
	}
	if !IsLog(filepath.Join(folder, "all.jsonl")) {
		t.Error("joined logs could be overwritten")
	}
}

func TestSeams(t *testing.T) {
	meta := func(second int, payload string) string {
		return fmt.Sprintf(`{"timestamp":"2026-01-01T00:00:0%d.000Z","type":"session_meta","payload":{%s}}`+"\n", second, payload)
	}
	// chain returns rows of a session, each the child of the one before. An empty first id is no parent.
	chain := func(session string, ids ...string) (rows string) {
		for i, id := range ids[1:] {
			rows += fmt.Sprintf(`{"type":"user","sessionId":%q,"uuid":%q,"parentUuid":%q}`+"\n", session, id, ids[i])
		}
		return strings.ReplaceAll(rows, `""`, "null")
	}
	const (
		pi      = `{"type":"session","version":3,"id":"p1"}` + "\n"
		piRow   = `{"type":"message","id":"1","parentId":null}` + "\n"
		trace   = `{"kind":"prompt.recorded","thread":"a"}` + "\n"
		traffic = `{"dir":"c2s","msg":{}}` + "\n"
		agent   = `{"type":"user","sessionId":"A","isSidechain":true,"agentId":"x","uuid":"s1","parentUuid":null}` + "\n"
	)
	a, fork := chain("A", "", "a1", "a2"), meta(5, `"id":"f","forked_from_id":"t1"`)
	paginated := `{"ordinal":0,"type":"session_meta","payload":{"id":"t1"}}` + "\n"
	for name, c := range map[string]struct {
		text string
		want int
	}{
		"two rollouts":                   {rollout + meta(5, `"id":"t2"`), 5},
		"one rollout twice":              {rollout + rollout, 5},
		"a rollout and its revert":       {rollout + meta(5, `"id":"t1","history_base":{"thread_id":"t1"}`), 5},
		"a revert to nothing":            {paginated + paginated, 2},
		"a fork and its source":          {fork + rollout, 2},
		"a fork with its source's copy":  {fork + meta(5, `"id":"t1"`), 0},
		"a header stated again":          {rollout + meta(5, `"id":"t1"`), 0},
		"two transcripts":                {a + chain("B", "", "b1"), 3},
		"one that starts midway":         {a + chain("B", "b0", "b1", "b2"), 3},
		"a transcript and its subagent":  {a + agent, 3},
		"a subagent and its transcript":  {agent + a, 2},
		"a transcript and its fork":      {a + a + chain("B", "a2", "b1"), 3},
		"a fork that kept the old id":    {a + chain("B", "a2", "b1") + chain("B", "", "b2"), 0},
		"strays":                         {a + chain("B", "b0", "b1") + chain("A", "a2", "a3") + chain("B", "b1", "b2"), 0},
		"a rewind to the start":          {a + chain("A", "", "a3"), 0},
		"two sessions of pi":             {pi + piRow + strings.ReplaceAll(pi, "p1", "p2"), 3},
		"a header that pi wrote twice":   {pi + pi + piRow, 0},
		"two hosts":                      {a + pi, 3},
		"a rollout and its traffic":      {traffic + rollout, 2},
		"a trace and a transcript":       {trace + a, 2},
		"two traces":                     {trace + trace, 0},
		"no newline between two of them": {strings.TrimSpace(a) + rollout, 2},
	} {
		if got := secondLog(logfile.InMemory([]byte(c.text))); got != c.want {
			t.Errorf("%s: the seam is at line %d, want %d", name, got, c.want)
		}
	}
}
