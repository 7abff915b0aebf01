// Package starter writes the files that a new project starts from.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reentry/reentry/spec/schema"
)

//go:embed files
var embedded embed.FS

// SchemaFolder is where the files' editor hints look for the schemas.
const SchemaFolder = ".reentry"

// Write writes the files and the schemas into folder. It keeps each file that is
// there already, and returns the names of those written and those kept.
func Write(folder string) (written, kept []string, err error) {
	if err := writeSchemas(filepath.Join(folder, SchemaFolder)); err != nil {
		return nil, nil, err
	}
	err = eachFile(embedded, "files/*", func(name string, content []byte) error {
		path := filepath.Join(folder, name)
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			kept = append(kept, path)
			return err
		}
		written = append(written, path)
		return os.WriteFile(path, content, 0o666)
	})
	return written, kept, err
}

// writeSchemas replaces those of an earlier release.
func writeSchemas(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("cannot start a project there: %w", err)
	}
	return eachFile(schema.Files, "*", func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(folder, name), content, 0o666)
	})
}

func eachFile(files fs.FS, pattern string, visit func(name string, content []byte) error) error {
	paths, err := fs.Glob(files, pattern)
	for _, path := range paths {
		content, failure := fs.ReadFile(files, path)
		if failure == nil {
			failure = visit(filepath.Base(path), content)
		}
		err = errors.Join(err, failure)
	}
	return err
}
