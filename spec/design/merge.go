package design

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/reentry/reentry/spec/source"
)

// entry is a named part of a design, as the last layer to give it has it.
type entry struct {
	name       string
	key, value source.Node
	fields     source.Fields
	// amendments are the also_ entries that later layers gave for an action.
	amendments []*entry
	// replaced is the action of an earlier layer whose place this one took.
	replaced *entry
}

// section holds entries in the order in which their names first came.
type section []*entry

func (s section) find(name string) int {
	return slices.IndexFunc(s, func(e *entry) bool { return e.name == name })
}

func (s *section) put(e *entry) {
	if i := s.find(e.name); i >= 0 {
		(*s)[i] = e
	} else {
		*s = append(*s, e)
	}
}

func (s section) names() []string {
	names := make([]string, len(s))
	for i, e := range s {
		names[i] = e.name
	}
	return names
}

func (s *section) putMapping(node source.Node) {
	for key, value := range node.Entries() {
		s.put(&entry{name: key.String(), key: key, value: value})
	}
}

func (s *section) putList(node source.Node) {
	for _, item := range node.Items() {
		s.put(&entry{name: item.String(), key: item})
	}
}

// merged is the layers laid over each other.
type merged struct {
	params, names, kinds, records, state, define, use, actions, rules, sometimes section
	init, constraint, done                                                       source.Node
	files                                                                        []*source.File
}

func (m *merged) add(l layer) {
	m.files = append(m.files, l.file)
	for _, item := range l.Get("drop").Items() {
		m.drop(item)
	}
	m.params.putMapping(l.Get("params"))
	m.state.putMapping(l.Get("state"))
	m.records.putMapping(l.Get("records"))
	for key, body := range l.Get("define").Entries() {
		name, _, _ := strings.Cut(key.String(), "(") // A helper's key goes on with its parameters.
		name = strings.TrimSpace(name)
		if i := m.define.find(name); i >= 0 && m.define[i].key.FileName() == key.FileName() {
			key.Failf("%s is already defined on line %d", name, m.define[i].key.Line)
		}
		m.define.put(&entry{name: name, key: key, value: body})
	}
	m.sometimes.putMapping(l.Get("sometimes"))
	m.names.putList(l.Get("names"))
	m.kinds.putList(l.Get("kinds"))
	for _, item := range l.Get("use").Items() {
		m.addUse(item)
	}
	for _, rule := range namedItems(l.Get("rules"), "rule", "id", RuleKeys) {
		m.rules.put(rule)
	}
	for _, action := range namedItems(l.Get("actions"), "action", "name", ActionKeys) {
		m.addAction(action)
	}
	for key, node := range map[string]*source.Node{"init": &m.init, "constraint": &m.constraint, "done": &m.done} {
		if l.Get(key).Present() {
			*node = l.Get(key)
		}
	}
}

// addUse tells policy files apart by where they are, since each layer names them from its own folder.
func (m *merged) addUse(node source.Node) {
	if !slices.ContainsFunc(m.use, func(used *entry) bool { return policyOf(used.key) == policyOf(node) }) {
		m.use = append(m.use, &entry{name: node.String(), key: node})
	}
}

// policyOf returns the id of a built-in rule, or the path of a policy file.
func policyOf(node source.Node) string {
	if name := node.String(); filepath.Ext(name) == "" {
		return name
	}
	return beside(node)
}

func namedItems(list source.Node, what, nameKey string, keys []string) section {
	var items section
	for _, item := range list.Items() {
		fields := fieldsOf(item, keys)
		key := fields.Require(nameKey)
		name := key.String()
		if first := items.find(name); first >= 0 {
			key.Failf("the %s %q is already defined on line %d", what, name, items[first].key.Line)
		} else if key.Present() {
			items = append(items, &entry{name: name, key: key, value: item, fields: fields})
		}
	}
	return items
}

// behaviourKeys are the keys of an action that an amendment cannot give.
var behaviourKeys = []string{"fault", "each", "when", "do", "emit"}

func (m *merged) addAction(action *entry) {
	if !slices.ContainsFunc([]string{"also_when", "also_do", "also_emit"}, action.value.Has) && !setsOnlyFairness(action) {
		if base := m.actions.find(action.name); base >= 0 {
			action.replaced = m.actions[base]
		}
		m.actions.put(action)
		return
	}
	for _, key := range behaviourKeys {
		if action.value.Has(key) {
			action.fields.Get(key).Failf("%q cannot stand beside also_when, also_do or also_emit", key).
				WithHint("either amend the action with those alone, or give the whole of it again")
		}
	}
	if base := m.actions.find(action.name); base >= 0 {
		m.actions[base].amendments = append(m.actions[base].amendments, action)
	} else {
		action.key.Unknown("action to amend", action.name, m.actions.names())
	}
}

func (m *merged) drop(node source.Node) {
	name := node.String()
	var known []string
	for _, s := range []*section{&m.actions, &m.rules, &m.sometimes, &m.use} {
		if i := s.find(name); i >= 0 {
			*s = slices.Delete(*s, i, i+1)
			return
		}
		known = append(known, s.names()...)
	}
	if i := slices.IndexFunc(m.use, func(used *entry) bool { return policyOf(used.key) == policyOf(node) }); i >= 0 {
		m.use = slices.Delete(m.use, i, i+1)
		return
	}
	node.Unknown("action or rule to drop", name, known)
}
