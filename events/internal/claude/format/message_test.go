package format_test

import (
	"slices"
	"testing"

	"github.com/reentry/reentry/events/internal/claude/format"
	"github.com/reentry/reentry/events/jsonl"
)

func TestAMessageHasTheBlocksOfItsLastContent(t *testing.T) {
	const a, b = `{"type":"text","text":"a"}`, `{"type":"text","text":"b"}`
	for line, want := range map[string][]string{
		`{"message":{"content":"a"}}`:                                 {"a"},
		`{"message":{"content":[` + a + `,` + b + `]}}`:               {"a", "b"},
		`{"message":{"content":[` + a + `],"content":[{"text":""}]}}`: nil,
		`{"message":{"content":"a"},"message":{"role":"user"}}`:       {"a"},
		`{"message":"a"}`: nil,
	} {
		var r format.Record
		if err := jsonl.Raw(line).Decode(&r); err != nil {
			t.Fatal(err)
		}
		if got := r.Message.Content.Typed(); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
