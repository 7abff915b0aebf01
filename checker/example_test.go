package checker_test

import (
	"fmt"
	"log"
	"os"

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

func ExampleReadLogs() {
	for event, err := range checker.ReadLogs([]string{"../corpus/codex/0.128.0-compact-rollback-across"}, checker.ReadOptions{}) {
		if err != nil {
			log.Fatal(err)
		}
		if event.Kind == events.PromptRecorded {
			fmt.Println(event.Line, event.Text)
		}
		if event.Kind == events.ContextCompacted {
			break
		}
	}
	// Output:
	// 5 alpha: read the README
	// 14 bravo: add a unit test
	// 23 charlie: deploy to production
}

func ExampleJudge() {
	judge, err := checker.NewJudge(checker.Options{Policies: spec.Builtin()})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := judge.Step(events.Event{Kind: events.PromptRecorded, ID: "p1", Text: "keep the API stable"}); err != nil {
		log.Fatal(err)
	}
	// Ask before you act: Try leaves the judge as it was.
	findings, err := judge.Try(events.Event{Kind: events.HistoryLeft, ID: "p1", Reason: "trim"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(findings[0].Message)
	fmt.Println(judge.Report().Verdict)
	// Output:
	// the prompt "keep the API stable" was never undone, but the model no longer gets it
	// pass
}

func ExampleRender() {
	policies, err := spec.Select(spec.Builtin(), spec.Selection{Only: []string{"session-loads"}})
	if err != nil {
		log.Fatal(err)
	}
	trace := []events.Event{{Kind: events.LoadFailed, Detail: "the header is gone", File: "rollout.jsonl", Line: 1}}
	report, err := checker.Check(trace, checker.Options{Policies: policies})
	if err != nil {
		log.Fatal(err)
	}
	if err := checker.Render(os.Stdout, report, checker.RenderOptions{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// error[session-loads]: the host cannot resume this thread
	//   --> rollout.jsonl:1
	//     1 | refused  the header is gone
	//
	// FAIL: 1 error in 0 files (1 thread, 1 event)
	//   checked:          session-loads (1)
}
