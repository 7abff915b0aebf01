package logs

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/native"
)

func hasLogName(path string) bool {
	path = strings.TrimSuffix(strings.ToLower(path), ".zst")
	return strings.HasSuffix(path, ".jsonl") || strings.HasSuffix(path, ".ndjson")
}

// classify returns the list of the files that share f's format. It returns
// neither that nor an error for a file to pass over.
func (in *Inputs) classify(f *logfile.File, named bool) (*[]*logfile.File, error) {
	expected := named || hasLogName(f.Path)
	head, err := readHead(f)
	switch {
	case err != nil && expected:
		return nil, err
	case len(head) == 0 && named:
		return &in.traces, nil
	case !expected && !bytes.HasPrefix(head, []byte("{")):
		return nil, nil
	}
	sample := f
	if !expected {
		// A folder may hold large JSON files of other sorts.
		sample = &logfile.File{Path: f.Path, Size: min(f.Size, 1<<20)}
	}
	for i, h := range hosts {
		if h.recognize(sample) {
			return &in.byHost[i], nil
		}
	}
	switch {
	case native.Recognize(sample, named):
		return &in.traces, nil
	case named:
		return nil, notALog(head)
	}
	return nil, nil
}

func readHead(f *logfile.File) ([]byte, error) {
	text, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer text.Close()
	head, err := io.ReadAll(io.LimitReader(text, 4<<10))
	return bytes.TrimSpace(head), err
}

func notALog(head []byte) error {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	switch first = bytes.TrimSpace(first); {
	case head[0] == '[':
		return errors.New("not a log: it holds a JSON array, and a log has one object a line (jq -c '.[]' converts it)")
	case string(first) == "{":
		return errors.New("not a log: its JSON spans several lines, and a log has one object a line (jq -c . converts it)")
	case head[0] == '{':
		return errors.New(`not a log: its first lines are not those of a Codex or Claude Code log, nor events with a "kind"`)
	}
	return errors.New("not a log: it is not JSON Lines (a compressed log must be zstd, and named .zst)")
}
