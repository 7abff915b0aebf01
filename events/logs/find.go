// Package logs finds the logs among the paths that a user names, and groups them
// into units of whole threads.
package logs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/native"
	"github.com/reentry/reentry/events/logfile"
)

// Inputs are the logs found. Close them after use.
type Inputs struct {
	Files []*logfile.File
	// PassedOver counts the files in folders that are not logs.
	PassedOver int
	// Errors has one entry for each input that cannot be used.
	Errors []error

	candidates []candidate
	unusable   []unusable
	byHost     [][]*logfile.File
	traces     []*logfile.File
	seen       map[string]*logfile.File
	spools     []*logfile.Spool
}

// Find looks at each path: a file, a folder to search, or "-" for standard input.
func Find(paths []string) *Inputs {
	in := &Inputs{byHost: make([][]*logfile.File, len(hosts)), seen: map[string]*logfile.File{}}
	for _, path := range paths {
		in.fail(path, in.addPath(path))
	}
	in.classifyAll()
	return in
}

func (in *Inputs) fail(path string, err error) {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	switch {
	case errors.Is(err, logfile.ErrTempFolder):
		in.Errors = append(in.Errors, err)
	case err != nil:
		in.Errors = append(in.Errors, fmt.Errorf("%s: %w", path, err))
	}
}

func (in *Inputs) addPath(path string) error {
	if path == "-" {
		return in.addStream("<stdin>", os.Stdin)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return in.addFolder(path, placeOf(path))
	case info.Mode().IsRegular():
		in.add(&logfile.File{Path: path, Size: info.Size(), Named: true}, placeOf(path))
		return nil
	}
	pipe, err := os.Open(path)
	if err != nil {
		return err
	}
	defer pipe.Close()
	return in.addStream(path, pipe)
}

// addFolder follows symbolic links, and enters each folder once.
func (in *Inputs) addFolder(folder, place string) error {
	if in.repeats(&logfile.File{Path: folder}, place) {
		return nil
	}
	entries, err := os.ReadDir(folder)
	// A plain file lies in its folder's place. That fails for a path that Join cleans, since ".." after a link leads elsewhere.
	direct := place != "" && folder == filepath.Clean(folder)
	for _, entry := range entries {
		path, entryPlace := filepath.Join(folder, entry.Name()), filepath.Join(place, entry.Name())
		if !direct || !entry.Type().IsRegular() {
			entryPlace = placeOf(path)
		}
		in.fail(path, in.addFound(path, entryPlace))
	}
	return err
}

func (in *Inputs) addFound(path, place string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil && brokenLink(path) != nil:
		in.passOver(path, brokenLink(path))
	case err != nil && logName.MatchString(path):
		return err
	case err == nil && info.Mode().IsRegular():
		in.add(&logfile.File{Path: path, Size: info.Size()}, place)
	case err == nil && info.IsDir():
		return in.addFolder(path, place)
	default:
		in.passOver(path, nil)
	}
	return nil
}

// passOver leaves out a file of a folder, with a warning if there is cause for one.
func (in *Inputs) passOver(path string, cause error) {
	if in.PassedOver++; cause != nil {
		in.unusable = append(in.unusable, unusable{path, cause})
	}
}

// addStream copies a pipe to a private file, since readers take several passes.
func (in *Inputs) addStream(name string, stream io.Reader) error {
	spool, err := logfile.NewSpool()
	if err != nil {
		return err
	}
	in.spools = append(in.spools, spool)
	size, err := io.Copy(spool, stream)
	if err == nil {
		in.add(&logfile.File{Path: name, Size: size, Content: spool, Named: true}, placeOf(name))
	}
	return err
}

// add takes a file, unless another path has led to the same place.
func (in *Inputs) add(f *logfile.File, place string) {
	if !in.repeats(f, place) {
		in.candidates = append(in.candidates, candidate{file: f})
	}
}

func (in *Inputs) repeats(f *logfile.File, place string) bool {
	if first := in.seen[place]; first != nil {
		first.Named = first.Named || f.Named
		return true
	}
	if place != "" {
		in.seen[place] = f
	}
	return false
}

// placeOf returns the absolute path with no links in it, or "" if there is none.
func placeOf(path string) string {
	place, err := filepath.Abs(path)
	if err == nil {
		place, err = filepath.EvalSymlinks(place)
	}
	if err != nil {
		return ""
	}
	return place
}

// Units groups the logs into threads. Cursors, and trace files that hold nothing
// else, go to the host that can resolve them.
func (in *Inputs) Units(cursors ...events.Event) []logfile.Unit {
	resolvable := false
	for i, h := range hosts {
		resolvable = resolvable || h.takesCursors && len(in.byHost[i]) > 0
	}
	var traces, units []logfile.Unit
	for _, f := range in.traces {
		unit := native.Unit(f)
		if resolvable {
			if saved, remarks := native.Cursors(f); saved != nil {
				cursors, unit = append(cursors, saved...), remarks
			}
		}
		traces = append(traces, unit)
	}
	for i, h := range hosts {
		if len(in.byHost[i]) > 0 {
			units = append(units, h.plan(in.byHost[i], cursors)...)
		}
	}
	for i := range units {
		units[i] = units[i].FailingOnLostText()
	}
	if len(in.unusable) > 0 {
		units = slices.Insert(units, 0, in.warnings())
	}
	return append(units, traces...)
}

// Progress returns how many of the logs' bytes have been read.
func (in *Inputs) Progress() (done, total int64) {
	for _, f := range in.Files {
		done, total = done+f.Reached(), total+f.Size
	}
	return done, total
}

// Close removes the copies of pipes.
func (in *Inputs) Close() {
	for _, spool := range in.spools {
		spool.Close()
	}
}
