package design

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/source"
)

const (
	builtinPrefix = "builtin:"
	mostLayers    = 32
)

// layer is one file of a chain of `extends`.
type layer struct {
	file *source.File
	source.Fields
}

// Read returns the text of the design at a path, or of builtin:NAME.
func Read(path string) ([]byte, error) {
	if name, ok := strings.CutPrefix(path, builtinPrefix); ok {
		return builtin.Design(name)
	}
	data, err := source.Read(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, cause.Err)
	}
	return data, err
}

// telling are keys that a design has one of, and a policy none.
var telling = []string{"design", "extends", "state", "actions"}

// Is reports whether path names a design and not a policy: by its content, or
// by its name if that cannot be read.
func Is(path string) bool {
	data, _ := Read(path) // Whoever loads the file next reports what is wrong with it.
	if file, err := source.Parse(path, data); err == nil && slices.ContainsFunc(telling, file.Root.Has) {
		return true
	}
	return strings.Contains(filepath.Base(path), ".design.")
}

// insteadOf says what a design has in place of a policy's key.
var insteadOf = map[string]string{
	"facts": "name expressions under define:, and put facts about events in a policy file under use:",
	"per":   "each: {NAME: VALUES} keeps one obligation for each value",
}

// fieldsOf reads a mapping, and explains a key that belongs in a policy.
func fieldsOf(node source.Node, keys []string) source.Fields {
	for key := range node.Entries() {
		if hint, ok := insteadOf[key.String()]; ok {
			key.Failf("%q is a key of policies, not of designs", key.String()).WithHint(hint)
			keys = append(slices.Clip(keys), key.String())
		}
	}
	return node.Fields(keys...)
}

// beside resolves a path that a file gives.
func beside(node source.Node) string {
	path := node.String()
	if strings.HasPrefix(path, builtinPrefix) || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(node.FileName()), path)
}

// readLayers returns a file and those that it extends, the base first.
func readLayers(name string, data []byte) ([]layer, error) {
	var layers []layer
	var chain []string
	for {
		file, err := source.Parse(name, data)
		if err != nil {
			return nil, err
		}
		if root := file.Root; (root.Has("facts") || root.Has("rules")) && !slices.ContainsFunc(telling, root.Has) {
			return nil, root.Errorf("this is a policy, not a design").WithHint("name it under use: in a design, or give it to --policy")
		}
		fields := fieldsOf(file.Root, FileKeys)
		source.CheckVersion(fields.Get("version"))
		layers, chain = slices.Insert(layers, 0, layer{file, fields}), append(chain, filepath.Clean(name))
		base := fields.Get("extends")
		if !base.Present() {
			return layers, nil
		}
		if name = beside(base); slices.Contains(chain, name) || len(chain) == mostLayers {
			base.Failf("these designs extend each other without end: %s", strings.Join(append(chain, name), " -> "))
		} else if data, err = Read(name); err != nil {
			base.Failf("%v", err)
		}
		if err := file.Err(); err != nil {
			return nil, err
		}
	}
}
