package corpus_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events/logs"
)

var cuts = flag.Int("cuts", 12, "cut each log at this many bytes, evenly spread; 0 cuts it at every byte")

// copyOf copies a case to a new folder, and returns that and the logs in it.
func copyOf(t *testing.T, c logCase) (folder string, paths []string) {
	t.Helper()
	folder = t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(c.folder)); err != nil {
		t.Fatal(err)
	}
	for _, f := range logs.Find([]string{folder}).Files {
		paths = append(paths, f.Path)
	}
	return folder, paths
}

func TestALogCutAnywhereGivesAVerdictOrAMessage(t *testing.T) {
	eachCase(t, func(t *testing.T, c logCase) {
		folder, paths := copyOf(t, c)
		for _, path := range paths {
			whole := read(t, path)
			stride := 1
			if *cuts > 0 {
				stride += len(whole) / *cuts
			}
			for size := len(whole) - 1; size >= 0; size -= stride {
				if err := os.Truncate(path, int64(size)); err != nil {
					t.Fatal(err)
				}
				wantAnswer(t, folder, path, size)
			}
			write(t, path, whole)
		}
	})
}

func wantAnswer(t *testing.T, folder, path string, size int) {
	t.Helper()
	report := check(t, folder)
	if report.Verdict == checker.Pass && report.Logs.Events == 0 || report.Verdict == checker.Inconclusive && len(report.Doubts) == 0 {
		t.Fatalf("%s cut at byte %d: %s, with %d events and the doubts %v", path, size, report.Verdict, report.Logs.Events, report.Doubts)
	}
	for _, problem := range slices.Concat(report.Errors, report.Warnings) {
		if !strings.Contains(problem.String(), folder) {
			t.Fatalf("%s cut at byte %d: this names no file: %s", path, size, problem)
		}
	}
}

func TestLogsAsPeopleSaveThemGiveTheSameFindings(t *testing.T) {
	newline := []byte("\n")
	for name, resave := range map[string]func([]byte) []byte{
		"CRLF and BOM": func(b []byte) []byte {
			return append([]byte("\ufeff"), bytes.ReplaceAll(b, newline, []byte("\r\n"))...)
		},
		"no final newline": func(b []byte) []byte { return bytes.TrimSuffix(b, newline) },
		"blank lines":      func(b []byte) []byte { return append(newline, bytes.ReplaceAll(b, newline, []byte("\n \n"))...) },
		"a torn last line": func(b []byte) []byte { return append(b, "\n{\"type\":\"resp"...) },
	} {
		t.Run(name, func(t *testing.T) {
			eachCase(t, func(t *testing.T, c logCase) {
				folder, paths := copyOf(t, c)
				for _, path := range paths {
					if filepath.Ext(path) != ".zst" {
						write(t, path, resave(read(t, path)))
					}
				}
				wantEqual(t, "findings", subjects(check(t, folder)), subjects(check(t, c.folder)))
			})
		})
	}
}

// savingCauses are the ways of saving a log that its host does not survive.
var savingCauses = regexp.MustCompile("byte order mark|end_byte_offset")

// subjects leaves out the findings that name one of those as their cause.
func subjects(report *checker.Report) []string {
	var all []string
	for _, f := range report.Findings {
		if !savingCauses.MatchString(f.Evidence[len(f.Evidence)-1].Detail) {
			all = append(all, f.Rule+" "+f.Thread+" "+f.Evidence[0].Text)
		}
	}
	return all
}
