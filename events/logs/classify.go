package logs

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/reentry/reentry/events/internal/native"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/parallel"
)

func hasLogName(path string) bool {
	path = strings.TrimSuffix(strings.ToLower(path), ".zst")
	return strings.HasSuffix(path, ".jsonl") || strings.HasSuffix(path, ".ndjson")
}

// classify returns the list of the files that share f's format. It returns
// neither that nor an error for a file to pass over.
func (in *Inputs) classify(f *logfile.File) (*[]*logfile.File, error) {
	expected := f.Named || hasLogName(f.Path)
	head, err := readHead(f)
	switch {
	case err != nil && expected:
		return nil, err
	case len(head) == 0 && f.Named:
		return cmp.Or(in.groupOf(f), &in.traces), nil
	case !expected && !bytes.HasPrefix(head, []byte("{")):
		return nil, nil
	}
	// The first lines usually tell, and spare each reader a search through another's log.
	if lines := head[:bytes.LastIndexByte(head, '\n')+1]; len(lines) > 0 {
		if group := in.groupOf(&logfile.File{Size: int64(len(lines)), Content: bytes.NewReader(lines)}); group != nil {
			return group, nil
		}
	}
	if !expected {
		// A folder may hold large JSON files of other sorts.
		f = &logfile.File{Path: f.Path, Size: min(f.Size, 1<<20)}
	}
	group := in.groupOf(f)
	if group == nil && f.Named {
		return nil, notALog(head)
	}
	return group, nil
}

func (in *Inputs) groupOf(f *logfile.File) *[]*logfile.File {
	for i, h := range hosts {
		if h.recognize(f) {
			return &in.byHost[i]
		}
	}
	if native.Recognize(f) {
		return &in.traces
	}
	return nil
}

// candidate is a file that may be a log.
type candidate struct {
	file  *logfile.File
	group *[]*logfile.File
	err   error
}

// classifyAll looks at the candidates on all cores, and files them in their own order.
func (in *Inputs) classifyAll() {
	parallel.Each(len(in.candidates), func(i int) {
		c := &in.candidates[i]
		c.group, c.err = in.classify(c.file)
	})
	for _, c := range in.candidates {
		switch {
		case c.group != nil:
			*c.group, in.Files = append(*c.group, c.file), append(in.Files, c.file)
		case c.err != nil:
			in.fail(c.file.Path, c.err)
		default:
			in.PassedOver++
		}
	}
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
