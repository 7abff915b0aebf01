package follow

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A pass waits until the files have been quiet for a moment, since a host writes one
// step as several lines. Files that never fall quiet are read all the same.
const (
	quiet       = 200 * time.Millisecond
	longestWait = 2 * time.Second
)

// Watch calls pass at once, and again after each change to the files and folders at
// paths, until ctx ends. Then it makes a last pass.
func Watch(ctx context.Context, paths []string, pass func() error) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	for {
		// Folders are added before each pass, so what is made in a new one is either read or seen later.
		for _, path := range paths {
			if err := watch(watcher, path); err != nil {
				return fmt.Errorf("%s cannot be watched: %w", path, err)
			}
		}
		start := time.Now()
		if err := pass(); err != nil {
			return err
		}
		// To rest for as long as a pass took leaves the agent half of the machine, however long its log.
		if !awaitChange(ctx, watcher, time.Since(start)) {
			return pass()
		}
	}
}

// watch adds a folder and those below it. For anything else it adds the nearest
// folder above, since a file may be replaced, or be yet to come.
func watch(watcher *fsnotify.Watcher, path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return watchFolder(watcher, path, map[string]bool{})
	case err == nil:
		path, _ = filepath.EvalSymlinks(path) // The file was there a moment ago.
	}
	for {
		above := filepath.Dir(path)
		err := watcher.Add(above)
		if !errors.Is(err, fs.ErrNotExist) || above == path {
			return err
		}
		path = above
	}
}

// watchFolder follows links as a check does. A folder that is gone or closed is for the check to report.
func watchFolder(watcher *fsnotify.Watcher, folder string, seen map[string]bool) error {
	folder, err := filepath.EvalSymlinks(folder)
	if err == nil && !seen[folder] {
		seen[folder] = true
		err = watcher.Add(folder)
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); err == nil && !entry.Type().IsRegular() && isFolder(path) {
				err = watchFolder(watcher, path, seen)
			}
		}
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// awaitChange returns once something has changed and settled, or false if ctx ends first.
func awaitChange(ctx context.Context, watcher *fsnotify.Watcher, rest time.Duration) bool {
	rested := time.Now().Add(rest)
	var settled, overdue <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return false
		case <-settled:
			return true
		case <-overdue:
			return true
		case <-watcher.Events:
		case <-watcher.Errors: // Events were lost, so anything may have changed.
		}
		settled = time.After(max(quiet, time.Until(rested)))
		if overdue == nil {
			overdue = time.After(max(longestWait, time.Until(rested)))
		}
	}
}
