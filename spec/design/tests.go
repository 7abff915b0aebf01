package design

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
)

func (p *parser) test(node source.Node) {
	fields := node.Fields(TestKeys...)
	test := Test{
		Position: node.Position, Name: cmp.Or(fields.Get("name").String(), fmt.Sprintf("test %d", len(p.design.Tests)+1)),
		Set: map[string]string{}, MaxFaults: count(fields.Get("max_faults")), States: count(fields.Get("states")),
	}
	for key, value := range fields.Get("set").Entries() {
		test.Set[known(key, key.String(), "parameter", p.design.Params)] = expr.OverrideText(value)
	}
	var ids []string
	for _, rule := range p.design.Rules() {
		ids = append(ids, rule.ID)
	}
	if p.done.Present() {
		ids = append(ids, CanFinish)
	}
	for _, item := range fields.Require("expect").Items() {
		test.Expect = append(test.Expect, known(item, item.String(), "rule", ids))
	}
	if steps := fields.Get("steps"); steps.IsMapping() {
		for rule, list := range steps.Entries() {
			test.Steps = append(test.Steps, ExpectedSteps{known(rule, rule.String(), "expected rule", test.Expect), p.steps(list)})
		}
	} else if steps.Present() {
		test.Steps = []ExpectedSteps{{Steps: p.steps(steps)}}
	}
	p.design.Tests = append(p.design.Tests, test)
}

func (p *parser) steps(list source.Node) (steps []string) {
	for _, item := range list.Items() {
		step := item.String()
		name, _, _ := strings.Cut(step, "(")
		if name != Init || p.design.Init == nil {
			known(item, name, "action", p.actions.names())
		}
		steps = append(steps, step)
	}
	return steps
}

func known(node source.Node, name, what string, names []string) string {
	if !slices.Contains(names, name) {
		node.Unknown(what, name, names)
	}
	return name
}

func count(node source.Node) *int {
	if !node.Present() {
		return nil
	}
	n, err := strconv.Atoi(node.String())
	if err != nil || n < 0 {
		node.Failf("expected a whole number, 0 or more")
	}
	return &n
}
