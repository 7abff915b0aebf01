package logfile_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/logfile"
)

func TestATextIsFoundAgainHoweverTheFileIsSaved(t *testing.T) {
	type record struct {
		jsonl.Location
		Text jsonl.Raw `json:"text"`
	}
	const count = 9000
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"text":"é %d"}%s`, i, []string{"\n", "\r\n\n ", ""}[i%3])
	}
	plain := []byte(lines.String())
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plain)
	var gzipped bytes.Buffer
	zipper := gzip.NewWriter(&gzipped)
	_, _ = zipper.Write(plain)
	_ = zipper.Close()
	encoder, _ := zstd.NewWriter(nil)
	for name, content := range map[string][]byte{
		"plain": plain, "bom": append([]byte("\ufeff"), plain...), "utf16": utf16, "log.gz": gzipped.Bytes(), "log.zst": encoder.EncodeAll(plain, nil),
	} {
		file := &logfile.File{Path: name, Size: int64(len(content)), Content: bytes.NewReader(content)}
		var spans []jsonl.Span
		err := logfile.Scan(file, logfile.Discard{}, func(_ int, r *record) bool { spans = append(spans, r.Span()); return true })
		if err != nil || len(spans) != count {
			t.Fatalf("%s: %d records, %v", name, len(spans), err)
		}
		texts := logfile.NewTexts(file, func(r *record, _ int) string { return r.Text.Text() })
		for i, span := range spans {
			if got, want := texts.Text(span, 0), fmt.Sprint("é ", i); got != want {
				t.Fatalf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestALostTextFailsItsUnit(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	content := []byte("\ufeff{}")
	f := &logfile.File{Path: "bom", Size: int64(len(content)), Content: bytes.NewReader(content)}
	unit := logfile.Unit{Files: []*logfile.File{f}, Read: func(logfile.Options, logfile.Sink) error {
		logfile.NewTexts(f, func(*struct{}, int) string { return "text" }).Text(jsonl.Span{Size: 2}, 0)
		return nil
	}}
	if err := unit.FailingOnLostText().Read(logfile.Options{}, logfile.Discard{}); !errors.Is(err, logfile.ErrTempFolder) {
		t.Errorf("got %v", err)
	}
}
