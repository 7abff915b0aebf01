package logs

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/logfile"
)

var (
	logName     = regexp.MustCompile(`(?i)\.(jsonl|ndjson)(\.zst|\.gz)?$`)
	archiveName = regexp.MustCompile(`(?i)\.(zip|7z|rar|tgz|tzst|txz|tar(\.\w+)?|(jsonl|ndjson)\.(bz2|xz|lz4|br))$`)

	// laidOut matches the start of a JSON array of objects, or of an object over several lines.
	laidOut = regexp.MustCompile(`^(\[\s*\{|\{[ \t\r]*\n\s+")`)

	errArchive = errors.New("it is an archive, so unpack it first (a single log may be compressed as .gz or .zst)")
)

// unusable is why a file in a folder, which seems to be a log or to hold some, is left out.
type unusable struct {
	path  string
	cause error
}

// warnings returns a unit that only names the unusable files.
func (in *Inputs) warnings() logfile.Unit {
	return logfile.Unit{Read: func(_ logfile.Options, sink logfile.Sink) error {
		for _, file := range in.unusable {
			sink.Warn(file.path, 0, "not read: "+file.cause.Error())
		}
		return nil
	}}
}

// brokenLink says where a link leads, if that could have been a log or a folder.
func brokenLink(path string) error {
	target, err := os.Readlink(path)
	if err == nil && (logName.MatchString(path) || logName.MatchString(target) || filepath.Ext(target) == "") {
		return errors.New("it is a link to " + target + ", which cannot be reached")
	}
	return nil
}

// isArchive knows tar by its header too, since the logs inside it would pass for one.
func isArchive(path string, head []byte) bool {
	const magicOffset = 257
	return archiveName.MatchString(path) || bytes.HasPrefix(head[min(magicOffset, len(head)):], []byte("ustar"))
}

// notJSONLines says what a file with this head holds instead, or returns nil if it may be JSON Lines.
func notJSONLines(head []byte) error {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	switch {
	case len(head) == 0:
		return nil
	case head[0] == '[':
		return errors.New("it holds a JSON array, and a log has one object a line (jq -c '.[]' converts it)")
	case string(bytes.TrimSpace(first)) == "{":
		return errors.New("its JSON spans several lines, and a log has one object a line (jq -c . converts it)")
	case head[0] != '{':
		return errors.New("it is not JSON Lines (a compressed log must be named .gz or .zst)")
	}
	return nil
}

// asLines returns the first JSON values of f, or the first elements of its array, one a line.
func asLines(f *logfile.File) *logfile.File {
	var lines bytes.Buffer
	if text, err := f.Open(); err == nil {
		defer text.Close()
		values, out := jsontext.NewDecoder(io.LimitReader(text, glance)), jsontext.NewEncoder(&lines)
		if values.PeekKind() == '[' {
			_, _ = values.ReadToken() // It was just seen.
		}
		for value, err := values.ReadValue(); err == nil; value, err = values.ReadValue() {
			_ = out.WriteValue(value) // The decoder found it valid.
		}
	}
	return logfile.InMemory(lines.Bytes())
}
