package library

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reentry/reentry/events/internal/codex/format"
)

// HomeHas reports whether the Codex home that the file lies in has a rollout, which the
// user may have left out of the logs to read. Only the names of files are looked at.
func (h *Head) HomeHas(rollout string) bool {
	path, err := filepath.Abs(h.File.Path)
	if err != nil || !format.IsUnique(rollout) {
		return false
	}
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if name := filepath.Base(folder); name == "sessions" || name == "archived_sessions" {
			home, file := os.DirFS(filepath.Dir(folder)), "rollout-*"+rollout+".jsonl*"
			active, _ := fs.Glob(home, "sessions/*/*/*/"+file) // The patterns are well formed.
			archived, _ := fs.Glob(home, "archived_sessions/"+file)
			return len(active)+len(archived) > 0
		}
	}
	return false
}
