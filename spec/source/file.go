// Package source reads YAML that people write, and reports their mistakes the
// way a compiler does. Mistakes collect in the File, so that a parser can read
// straight through and ask for them once.
package source

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxSize is the largest file that is read, in bytes.
	maxSize = 1 << 20
	// maxNodes is the most YAML nodes in a file, with its aliases expanded.
	maxNodes = 200_000
	// maxDepth is the deepest nesting in a file, with its aliases expanded.
	maxDepth = 100

	mostErrors = 10
)

// File is a parsed YAML file.
type File struct {
	Name string
	// Text is the content, decoded, with plain newlines.
	Text string
	Root Node

	lines  []string
	errors []*Error
}

// Read returns the content of the file at path, or enough of it for Parse to
// see that it is too large.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxSize+1))
}

// Parse reads one YAML document.
func Parse(name string, data []byte) (*File, error) {
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", name, maxSize>>20)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	f := &File{Name: name, Text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))}
	f.lines = strings.Split(f.Text, "\n")

	var document, second yaml.Node
	documents := yaml.NewDecoder(strings.NewReader(f.Text))
	if err := documents.Decode(&document); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: the file is empty", name)
	} else if err != nil {
		return nil, f.syntaxError(err)
	}
	f.Root = f.node(document.Content[0])
	if err := documents.Decode(&second); err == nil && f.node(second.Content[0]).Present() {
		f.node(&second).Failf("a file holds one YAML document, and a second one starts here")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, f.syntaxError(err)
	}
	if budget := maxNodes; !fits(&document, &budget, maxDepth) {
		f.Root.Failf("with its aliases expanded, the file is over the limit of %d nodes or %d levels", maxNodes, maxDepth)
	}
	if err := f.Err(); err != nil {
		return nil, err
	}
	return f, nil
}

func fits(node *yaml.Node, budget *int, depth int) bool {
	if *budget--; *budget < 0 || depth < 0 {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, budget, depth-1)
	}
	return !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !fits(child, budget, depth-1) })
}

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)

var misplacedNoBreak = regexp.MustCompile(`^ *(- *)?([\w-]+:)?\x{a0}`)

func (f *File) syntaxError(err error) error {
	parts := yamlError.FindStringSubmatch(err.Error())
	if parts == nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	line, _ := strconv.Atoi(parts[1])
	at := Position{file: f, Line: max(line, 1), Column: 1}
	hint := `indent with spaces, and quote an expression that holds ": " or " #", starts with ! [ { " or ', or has a bracket or ? inside [ ]`
	// A copy from a web page brings these, and they look like spaces.
	if i := slices.IndexFunc(f.lines, misplacedNoBreak.MatchString); i >= 0 && i <= at.Line {
		hint = fmt.Sprintf("line %d has a no-break space (U+00A0) where a plain space belongs", i+1)
	}
	return at.Errorf("not valid YAML, here or just below: %s", parts[2]).WithHint(hint)
}

// Err returns the mistakes found so far, in file order.
func (f *File) Err() error {
	slices.SortStableFunc(f.errors, func(a, b *Error) int { return a.Line - b.Line })
	var all []error
	for _, err := range f.errors[:min(len(f.errors), mostErrors)] {
		all = append(all, err)
	}
	if more := len(f.errors) - mostErrors; more > 0 {
		all = append(all, fmt.Errorf("%s: %d more mistakes", f.Name, more))
	}
	return errors.Join(all...)
}

// CheckVersion records a mistake unless the format version is 1 or absent.
func CheckVersion(version Node) {
	if version.Present() && version.String() != "1" {
		version.Failf("this release reads version 1, not %q", version.String()).WithHint("write version: 1, or upgrade reentry")
	}
}
