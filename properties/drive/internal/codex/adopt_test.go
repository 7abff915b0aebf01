package codex

import (
	"strings"
	"testing"

	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

func TestAnAdoptedLogNamesNoProviderAndKeepsItsLength(t *testing.T) {
	const id, log = "01a2ae3a-dfb0-7070-9f16-b96becb3aafc", `{"payload":{"model_provider": "x","text":"\"model_provider\":"}}`
	placed, _ := adapter{}.Adopt(nil, sandbox.Thread{ID: id, Own: "a.jsonl", Logs: sandbox.Files{"a.jsonl": []byte(log)}})
	got := string(placed["2000/01/01/rollout-2000-01-01T00-00-00-"+id+".jsonl"])
	if len(got) != len(log) || strings.Count(got, "model_provider") != 1 {
		t.Errorf("got %s", got)
	}
}
