package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files returns each named file once, and for a folder the YAML files below it
// whose names end in one of the sorts, such as ".policy".
func Files(paths []string, sorts ...string) ([]string, error) {
	var files []string
	var errs []error
	for _, root := range paths {
		found, err := filesAt(root, sorts)
		errs = append(errs, err)
		for _, file := range found {
			if !slices.ContainsFunc(files, func(other string) bool { return sameFile(file, other) }) {
				files = append(files, file)
			}
		}
	}
	return files, errors.Join(errs...)
}

func filesAt(root string, sorts []string) ([]string, error) {
	info, err := os.Stat(root)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", root, cause.Err)
	}
	if !info.IsDir() {
		return []string{root}, nil
	}
	var files []string
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		extension := filepath.Ext(path)
		if (extension == ".yaml" || extension == ".yml") && slices.Contains(sorts, filepath.Ext(strings.TrimSuffix(path, extension))) {
			files = append(files, path)
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: no file in this folder is named *%s.yaml", root, strings.Join(sorts, ".yaml or *"))
	}
	return files, err
}

func sameFile(a, b string) bool {
	first, errA := filepath.Abs(a)
	second, errB := filepath.Abs(b)
	return errA == nil && errB == nil && first == second
}
