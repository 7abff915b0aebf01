package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/google/cel-go/common/types"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/loose"
	"github.com/reentry/reentry/spec/source"
)

// test reads one test. Without a name, it is called by its number in the file.
func (p *parser) test(node source.Node, number int) Test {
	fields := node.Fields(TestKeys...)
	test := Test{Position: node.Position, Name: cmp.Or(fields.Get("name").String(), fmt.Sprintf("test %d", number))}
	for _, item := range fields.Require("trace").Items() {
		test.Trace = append(test.Trace, p.event(item))
	}
	var ids []string
	for _, rule := range p.policy.Rules {
		ids = append(ids, rule.ID)
	}
	for _, item := range fields.Require("expect").Items() {
		id := item.String()
		if !slices.Contains(ids, id) {
			item.Unknown("rule", id, ids)
		}
		test.Expect = append(test.Expect, id)
	}
	return test
}

// event reads a YAML event through JSON, so that it means what it would in a trace.
func (p *parser) event(node source.Node) events.Event {
	names := slices.Sorted(maps.Keys(Fields))
	fields := node.Fields(names...)
	p.kind(fields.Require("kind"))
	event := loose.Event{Event: events.Event{File: node.FileName(), Line: node.Line}}
	for _, name := range names {
		field := fields.Get(name)
		if !field.Present() {
			continue
		}
		value := field.Value()
		if Fields[name].Type.Kind() == types.StringKind {
			value = field.String()
		}
		text, err := json.Marshal(map[string]any{name: value})
		if err != nil || jsonl.Raw(text).Decode(&event) != nil {
			field.Failf("%s must be %s", name, Fields[name].Type)
		}
	}
	event.Measure()
	return event.Event
}
