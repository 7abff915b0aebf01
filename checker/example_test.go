package checker_test

import (
	"fmt"
	"log"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec"
)

func ExampleCheck() {
	report, err := checker.Check([]events.Event{
		{Kind: events.PromptRecorded, ID: "p1", Text: "deploy to production"},
		{Kind: events.PromptUndone, ID: "p1"},
		{Kind: events.HistoryLeft, ID: "p1"},
		{Kind: events.HistoryRestored},
		{Kind: events.HistoryEntered, ID: "p1"},
	}, checker.Options{Policies: spec.Builtin()})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict)
	for _, finding := range report.Findings {
		fmt.Println(finding.Rule+":", finding.Message)
	}
	// Output:
	// fail
	// undone-stays-undone: the prompt "deploy to production" was undone, but the model gets it again after a restart
}

func ExampleRestore() {
	report, err := checker.Restore([]string{"../corpus/codex/0.128.0-compact-rollback-across"}, checker.RestoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, thread := range report.Threads {
		fmt.Printf("%s %q\n", thread.Verdict, thread.Prompts)
	}
	fmt.Println(report.Verdict())
	// Output:
	// not-durable ["probe: same process" "probe: after restart"]
	// fail
}
