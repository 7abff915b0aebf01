// Package loose reads the fields of an event as Python and JavaScript programs
// write them: ids that are numbers, counts that are floats, and times in any of
// their usual forms.
package loose

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// Event is an event that jsonl decodes in this way.
type Event struct{ events.Event }

// Mend implements jsonl.Mender.
func (e *Event) Mend(field string, value jsonl.Raw) (ok bool) {
	names := map[string]*string{
		"thread": &e.Thread, "id": &e.ID, "turn": &e.Turn, "ref": &e.Ref, "process": &e.Process,
		"task": &e.Task, "lineage": &e.Lineage, "call": &e.Call, "before": &e.Before,
	}
	counts := map[string]*int{
		"generation": &e.Generation, "ordinal": &e.Ordinal, "length": &e.Length,
		"input_tokens": &e.InputTokens, "output_tokens": &e.OutputTokens,
	}
	switch isNumber := value.Kind() == '0'; {
	case field == "time" && isNumber:
		e.Time, ok = sinceEpoch(string(value))
	case field == "time":
		e.Time, ok = written(value.Text())
	case isNumber && names[field] != nil:
		*names[field], ok = strings.TrimSuffix(string(value), ".0"), true
	case isNumber && counts[field] != nil:
		count, err := strconv.Atoi(strings.TrimSuffix(string(value), ".0"))
		*counts[field], ok = count, err == nil
	}
	return ok
}

// sinceEpoch tells seconds from milliseconds, microseconds and nanoseconds by their
// size, which is right for every time from 1974 to the year 5000.
func sinceEpoch(number string) (time.Time, bool) {
	size, err := strconv.ParseFloat(number, 64)
	if err != nil || !(size >= 0 && size < math.MaxInt64) {
		return time.Time{}, false
	}
	unit := time.Second
	for limit := 1e11; size >= limit && unit > time.Nanosecond; limit *= 1000 {
		unit /= 1000
	}
	whole, fraction := math.Modf(size)
	perSecond := int64(time.Second / unit)
	count, err := strconv.ParseInt(number, 10, 64) // A float is too coarse for nanoseconds.
	if err != nil {
		count = int64(whole)
	}
	rest := time.Duration(count%perSecond)*unit + time.Duration(fraction*float64(unit)).Round(time.Microsecond)
	return time.Unix(count/perSecond, int64(rest)).UTC(), true
}

// written reads ISO 8601 with a T or a space. A time without a zone is in UTC, so
// that a trace means the same on every machine.
func written(text string) (time.Time, bool) {
	text = strings.Replace(text, " ", "T", 1)
	for _, zone := range []string{"", "Z07:00", "Z0700"} {
		parsed, err := time.Parse("2006-01-02T15:04:05"+zone, text)
		if err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}
