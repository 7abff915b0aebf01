package builtin

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"github.com/reentry/reentry/spec/suggest"
)

//go:embed designs/*.design.yaml
var designs embed.FS

const designSuffix = ".design.yaml"

// DesignNames lists the built-in designs.
func DesignNames() []string {
	names, _ := fs.Glob(designs, "designs/*"+designSuffix) // The pattern is fixed.
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), designSuffix)
	}
	return names
}

// Design returns the text of a built-in design.
func Design(name string) ([]byte, error) {
	data, err := designs.ReadFile("designs/" + name + designSuffix)
	if err != nil {
		return nil, suggest.Unknown("built-in design", name, DesignNames())
	}
	return data, nil
}
