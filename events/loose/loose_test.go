package loose_test

import (
	"errors"
	"testing"
	"time"

	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/loose"
)

func TestTimesAsProgramsWriteThem(t *testing.T) {
	want := time.Date(2026, 1, 1, 0, 0, 1, 250_000_000, time.UTC)
	for writer, value := range map[string]string{
		"time.time()":                `1767225601.25`,
		"time.time_ns()":             `1767225601250000000`,
		"time.time_ns() // 1000":     `1767225601250000`,
		"Date.now()":                 `1767225601250`,
		"time.time() * 1000":         `1767225601250.0`,
		"datetime.now().isoformat()": `"2026-01-01T00:00:01.250000"`,
		"str(datetime.now())":        `"2026-01-01 00:00:01.250000"`,
		"str(datetime.now(zone))":    `"2026-01-01 02:00:01.250000+02:00"`,
		"strftime with %z":           `"2025-12-31T19:00:01.25-0500"`,
		"logging's asctime":          `"2026-01-01 00:00:01,250"`,
		"toISOString()":              `"2026-01-01T00:00:01.250Z"`,
	} {
		var got loose.Event
		err := jsonl.Raw(`{"time":` + value + `}`).Decode(&got)
		if err != nil || !got.Time.Equal(want) {
			t.Errorf("%s: %s is %v, with the error %v", writer, value, got.Time, err)
		}
	}
}

func TestNumbersAsIDsAndCounts(t *testing.T) {
	var got loose.Event
	err := jsonl.Raw(`{"thread":0,"id":140234866534752123456,"turn":7,"ref":null,"generation":2.0}`).Decode(&got)
	if err != nil || got.Thread != "0" || got.ID != "140234866534752123456" || got.Turn != "7" || got.Generation != 2 {
		t.Errorf("got %+v, with the error %v", got, err)
	}
}

func TestOtherWrongTypesStayWrong(t *testing.T) {
	for _, line := range []string{`{"time":"yesterday"}`, `{"time":-1}`, `{"time":1e300}`, `{"id":true}`, `{"ok":1}`, `{"generation":1.5}`, `{"kind":3}`} {
		err := jsonl.Raw(line).Decode(new(loose.Event))
		if !errors.Is(err, jsonl.ErrMisfit) {
			t.Errorf("%s gives %v", line, err)
		}
	}
}
