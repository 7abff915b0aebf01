package properties_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reentry/reentry/properties"
	"github.com/reentry/reentry/spec"
)

// These tests are shown in docs/fuzz.md.

func TestDesign(t *testing.T) {
	design, err := spec.LoadDesign("testdata/notes.design.yaml", map[string]string{"wait_for_disk": "true"})
	if err != nil {
		t.Fatal(err)
	}
	properties.Check(t, properties.Design(design), properties.Options{Require: []string{"goes-on"}})
}

func TestChat(t *testing.T) {
	start := func() (properties.System, error) { return &chat{careful: true}, nil }
	properties.Check(t, properties.Implementation("chat", start, spec.Builtin()), properties.Options{})
}

func TestChatWithRapid(t *testing.T) {
	start := func() (properties.System, error) { return &chat{careful: true}, nil }
	properties.RapidCheck(t, properties.Implementation("chat", start, spec.Builtin()), properties.Options{})
}

func FuzzChat(f *testing.F) {
	start := func() (properties.System, error) { return &chat{careful: true}, nil }
	properties.RapidFuzz(f, properties.Implementation("chat", start, spec.Builtin()), properties.Options{})
}

func TestChatFromAnyStart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := rapid.IntRange(0, 1000).Draw(t, "sent")
		start := func() (properties.System, error) { return &chat{careful: true, sent: sent}, nil }
		properties.Property(properties.Implementation("chat", start, spec.Builtin()), properties.Options{})(t)
	})
}

func TestTheDocsShowWhatRunsHere(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	careless := &recorder{TB: t}
	properties.Check(careless, chatSubject(false), properties.Options{Runs: 20})
	tested := map[string]string{
		"go":     read("docs_test.go") + read("example_test.go"),
		"yaml":   read("testdata/notes.design.yaml"),
		"text":   careless.failed,
		"python": read("program/examples/chat.py"),
	}
	page := read("../docs/fuzz.md")
	for language, text := range tested {
		blocks := regexp.MustCompile("(?ms)^```"+language+".*?\n(.*?)^(?:\\.\\.\\.\n)?```$").FindAllStringSubmatch(page, -1)
		if len(blocks) == 0 {
			t.Errorf("the page has no %s block", language)
		}
		for _, block := range blocks {
			for part := range strings.SplitSeq(block[1], "\n\n") {
				if !strings.Contains(text, part) {
					t.Errorf("the page shows %s that no test has:\n%s", language, part)
				}
			}
		}
	}
}
