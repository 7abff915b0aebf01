package jsonl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// result is what a reader takes from a tool's result. The output stays undecoded.
type result struct {
	Timestamp string `json:"timestamp"`
	Type      string `json:"type"`
	Payload   struct {
		Type   string `json:"type"`
		CallID string `json:"call_id"`
		Output Raw    `json:"output"`
	} `json:"payload"`
}

// BenchmarkDecode shows what the skimmer gains over the library, which is its only reason
// to exist. Quotes slow it most, so outputs range from prose to JSON within JSON.
func BenchmarkDecode(b *testing.B) {
	for _, output := range []struct{ name, line string }{
		{"prose", "The build finished without warnings, and the tests of every package passed.\n"},
		{"code", "\tif err != nil {\n\t\treturn fmt.Errorf(\"reading %s: %w\", path, err)\n\t}\n\tlines = append(lines, line)\n"},
		{"json", `{"id":"a1","name":"left-pad","tags":["x","y"],"size":12}` + "\n"},
	} {
		for _, size := range []int{200, 10_000, 1_000_000} {
			quoted, _ := json.Marshal(strings.Repeat(output.line, size/len(output.line))) // Any valid text encodes.
			line := fmt.Appendf(nil, `{"timestamp":"2026-01-01T00:00:00.000Z","type":"response_item","payload":{"type":"function_call_output","call_id":"call_1","output":%s}}`, quoted)
			measure := func(decoder string, decode func(*result) error) {
				b.Run(fmt.Sprintf("%s/%d/%s", output.name, size, decoder), func(b *testing.B) {
					b.SetBytes(int64(len(line)))
					var r result
					for b.Loop() {
						r = result{}
						if err := decode(&r); err != nil || len(r.Payload.Output) != len(quoted) {
							b.Fatalf("the output is not read whole: %v", err)
						}
					}
				})
			}
			var s skimmer
			measure("skimmer", func(r *result) error { return s.decode(line, r) })
			measure("library", func(r *result) error { return json.Unmarshal(line, r, lenient) })
		}
	}
}
