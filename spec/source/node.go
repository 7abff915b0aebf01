package source

import (
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Node is a YAML value, or the absence of one. Its accessors record a mistake
// and return a zero value when the node has another shape. An absent node reads
// as empty, and has the position of its parent.
type Node struct {
	Position
	yaml *yaml.Node
}

func (f *File) node(n *yaml.Node) Node {
	if n.Alias != nil {
		n = n.Alias
	}
	at := Position{file: f, Line: n.Line, Column: n.Column}
	if n.Tag == "!!null" {
		return Node{Position: at}
	}
	return Node{Position: at, yaml: n}
}

// Present reports whether the node is there and not null.
func (n Node) Present() bool { return n.yaml != nil }

// IsMapping reports whether the node is a mapping.
func (n Node) IsMapping() bool { return n.Present() && n.yaml.Kind == yaml.MappingNode }

// IsList reports whether the node is a list.
func (n Node) IsList() bool { return n.Present() && n.yaml.Kind == yaml.SequenceNode }

// Tag returns the YAML type of the node, such as "!!int".
func (n Node) Tag() string {
	if !n.Present() {
		return "!!null"
	}
	return n.yaml.ShortTag()
}

// String returns a scalar as it was written, whatever its YAML type.
func (n Node) String() string {
	const quoteIt = "YAML gives this character a meaning of its own, so put the whole value in quotes"
	switch {
	case !n.Present():
		return ""
	case n.yaml.Kind != yaml.ScalarNode:
		if err := n.Failf("expected a single value, not a list or a mapping"); n.yaml.Style&yaml.FlowStyle != 0 {
			err.WithHint(quoteIt)
		}
		return ""
	case n.startsWithTag():
		// Unquoted, "! done" would be read as "done": the opposite of what it says.
		n.Failf("a value cannot start with a bare !").WithHint(quoteIt)
		return ""
	}
	return n.yaml.Value
}

func (n Node) startsWithTag() bool {
	rest := n.file.from(n.Position)
	return strings.HasPrefix(rest, "!") && !strings.HasPrefix(rest, "!!str ")
}

// Bool returns true or false.
func (n Node) Bool() bool {
	var value bool
	if n.Present() && n.yaml.Decode(&value) != nil {
		n.Failf("expected true or false")
	}
	return value
}

// Value returns the node as plain Go values.
func (n Node) Value() any {
	var value any
	if n.Present() {
		if err := n.yaml.Decode(&value); err != nil {
			n.Failf("%s", strings.Join(strings.Fields(err.Error()), " "))
		}
	}
	return value
}

// Items returns the elements of a list.
func (n Node) Items() []Node {
	if !n.IsList() {
		if n.Present() {
			n.Failf("expected a list").WithHint(`write [a, b], or one "- a" on each line`)
		}
		return nil
	}
	items := make([]Node, len(n.yaml.Content))
	for i, item := range n.yaml.Content {
		items[i] = n.file.node(item)
	}
	return items
}

// Entries yields the keys and values of a mapping in file order.
func (n Node) Entries() iter.Seq2[Node, Node] {
	return func(yield func(Node, Node) bool) {
		if !n.IsMapping() {
			if n.Present() {
				n.Failf("expected a mapping").WithHint("write name: value")
			}
			return
		}
		seen := map[string]int{}
		for pair := range slices.Chunk(n.yaml.Content, 2) {
			key := n.file.node(pair[0])
			if line, repeated := seen[pair[0].Value]; repeated {
				key.Failf("%q is already given on line %d", pair[0].Value, line)
				continue
			}
			seen[pair[0].Value] = key.Line
			if !yield(key, n.file.node(pair[1])) {
				return
			}
		}
	}
}

// Fields is a mapping with a fixed set of keys.
type Fields struct {
	parent Node
	values map[string]Node
	// broken is set once a mistake is recorded that would explain a missing key.
	broken bool
}

// Fields reads a mapping, and records each key that is not a known one.
func (n Node) Fields(known ...string) Fields {
	fields := Fields{parent: n, values: map[string]Node{}, broken: n.Present() && !n.IsMapping()}
	for key, value := range n.Entries() {
		if name := key.String(); slices.Contains(known, name) {
			fields.values[name] = value
		} else {
			key.Unknown("key", name, known)
			fields.broken = true
		}
	}
	return fields
}

// Get returns the value of an optional key.
func (f Fields) Get(key string) Node {
	if value, ok := f.values[key]; ok {
		return value
	}
	return Node{Position: f.parent.Position}
}

// Require returns the value of a key, and records a mistake if it has none.
func (f Fields) Require(key string) Node {
	value := f.Get(key)
	if !value.Present() && !f.broken {
		value.Failf("%q is missing", key)
	}
	return value
}

// Has reports whether the node is a mapping with that key.
func (n Node) Has(key string) bool {
	if n.IsMapping() {
		for pair := range slices.Chunk(n.yaml.Content, 2) {
			if pair[0].Value == key {
				return true
			}
		}
	}
	return false
}
