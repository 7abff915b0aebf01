package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// Files has the content of files, by their paths in some folder, with forward slashes.
type Files map[string][]byte

// Logs reads the JSON Lines files under dir.
func Logs(dir string) (Files, error) {
	logs := Files{}
	folder := os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".jsonl") {
			logs[path], err = fs.ReadFile(folder, path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return logs, err
}

// Equal says whether both have the same paths and contents.
func (f Files) Equal(other Files) bool { return maps.EqualFunc(f, other, bytes.Equal) }

// Add puts other files into a folder of these.
func (f Files) Add(folder string, other Files) {
	for name, content := range other {
		f[path.Join(folder, name)] = content
	}
}

// Write puts the files under dir.
func (f Files) Write(dir string) error {
	for name, content := range f {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// Every host ends the name of a log with the id of its thread. Codex may add that of a later file of the thread.
var logName = regexp.MustCompile(`([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(_[0-9a-f-]{36})?\.jsonl$`)

// ThreadOf returns the thread under which a host finds the log at a path, or "" if it is no thread's own log.
func ThreadOf(file string) string {
	if match := logName.FindStringSubmatch(file); match != nil {
		return match[1]
	}
	return ""
}

// FileID returns the last id in the name of a log, by which other logs refer to it.
func FileID(file string) string {
	if match := logName.FindStringSubmatch(file); match != nil && match[2] != "" {
		return match[2][1:]
	}
	return ThreadOf(file)
}

// Threads returns the path of the log that each thread goes on in. Of its files that is the
// newest, and of copies of one file that with the shortest path, since a backup's is longer.
func (f Files) Threads() map[string]string {
	part := func(file string) string { return logName.FindStringSubmatch(file)[2] }
	threads := map[string]string{}
	for file := range f {
		id := ThreadOf(file)
		if best, known := threads[id]; id != "" && (!known || cmp.Or(cmp.Compare(part(file), part(best)), len(best)-len(file), cmp.Compare(file, best)) > 0) {
			threads[id] = file
		}
	}
	return threads
}

// Thread is a stored thread.
type Thread struct {
	ID string
	// Own is the path in Logs of the log that it goes on in. It may start in any of the others.
	Own  string
	Logs Files
}

// Thread returns the thread with an id. Its Own is empty if it has no log.
func (f Files) Thread(id string) Thread { return Thread{ID: id, Own: f.Threads()[id], Logs: f} }

// Content returns that of the thread's own log.
func (t Thread) Content() []byte { return t.Logs[t.Own] }
