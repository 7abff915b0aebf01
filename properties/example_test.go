package properties_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties"
	"github.com/reentry/reentry/spec"
)

func ExampleDesign() {
	design, err := spec.ParseDesign("handover.design.yaml", []byte(`
state: {saved: false, switched: false}
actions:
  - {name: save, when: "!saved", do: [saved = true]}
  - {name: disk_fails, fault: true, when: saved && !switched, do: [saved = false]}
  - {name: switch, when: "!switched", do: [switched = true]}
done: switched
rules:
  - {id: saved-first, invariant: saved before switched}
`), nil)
	if err != nil {
		log.Fatal(err)
	}
	// In a test, this is properties.Check(t, properties.Design(design), properties.Options{}).
	report, err := properties.Fuzz(context.Background(), properties.Design(design), properties.Options{Runs: 100})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		fmt.Println(finding.Rule, "is violated by", finding.Steps[0].Action)
	}
	// Output: saved-first is violated by switch
}

// chat is the code under test. Unless it is careful, an undo does not reach the disk.
type chat struct {
	careful      bool
	sent         int
	memory, disk []string
}

func (c *chat) Actions() []properties.Action {
	actions := []properties.Action{{Name: "send", Do: c.send}, {Name: "restart", Fault: true, Do: c.restart}}
	if len(c.memory) > 0 {
		actions = append(actions, properties.Action{Name: "undo", Do: c.undo})
	}
	return actions
}

func (c *chat) send() ([]events.Event, error) {
	c.sent++
	id := fmt.Sprint("p", c.sent)
	c.memory, c.disk = append(c.memory, id), append(c.disk, id)
	return []events.Event{{Kind: events.PromptRecorded, ID: id}}, nil
}

func (c *chat) undo() ([]events.Event, error) {
	id := c.memory[len(c.memory)-1]
	if c.memory = c.memory[:len(c.memory)-1]; c.careful {
		c.disk = slices.Clone(c.memory)
	}
	return []events.Event{{Kind: events.PromptUndone, ID: id}}, nil
}

func (c *chat) restart() ([]events.Event, error) {
	happened := []events.Event{{Kind: events.HistoryRestored}}
	for _, id := range c.disk {
		if !slices.Contains(c.memory, id) {
			happened = append(happened, events.Event{Kind: events.HistoryEntered, ID: id})
		}
	}
	c.memory = slices.Clone(c.disk)
	return happened, nil
}

func ExampleImplementation() {
	start := func() (properties.System, error) { return &chat{}, nil }
	subject := properties.Implementation("chat", start, spec.Builtin())
	// In a test, this is properties.Check(t, subject, properties.Options{}).
	report, err := properties.Fuzz(context.Background(), subject, properties.Options{Runs: 50})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		fmt.Println(finding.Rule)
		for i, step := range finding.Steps {
			fmt.Println(i+1, step.Action)
		}
	}
	// Output:
	// undone-stays-undone
	// 1 send
	// 2 undo
	// 3 restart
}
