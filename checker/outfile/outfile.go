// Package outfile writes a file whole or not at all.
package outfile

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts what render writes at path. If anything fails, what was there stays.
func Write(path string, render func(io.Writer) error) error {
	var content bytes.Buffer
	err := render(&content)
	if err == nil {
		err = replace(path, content.Bytes())
	}
	return cannotWrite(path, err)
}

// Check returns the error that a later Write to path is sure to give, so that a
// long run need not end in it.
func Check(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return cannotWrite(path, errors.New("it is a folder"))
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

func replace(path string, content []byte) error {
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// Renaming would put a file in the place of a device or a pipe.
		return os.WriteFile(path, content, mode)
	} else if err == nil {
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	draft := filepath.Join(filepath.Dir(path), ".reentry-"+rand.Text())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, content, mode); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
