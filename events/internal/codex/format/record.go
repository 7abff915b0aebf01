// Package format holds what Codex writes, as types: the lines of a rollout, the items of a
// model's history, and the names of releases, files and tools. It keeps no state, so all
// that it says of a line follows from that line alone.
package format

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// Record is one line of a rollout.
type Record struct {
	jsonl.Location
	Timestamp  jsonl.Raw `json:"timestamp"`
	RawOrdinal jsonl.Raw `json:"ordinal"`
	Type       string    `json:"type"`
	Payload    Payload   `json:"payload"`
	Metadata   jsonl.Raw `json:"metadata"`
	// Rest holds the fields of a line with no envelope, or else those that are unknown.
	Rest jsontext.Value `json:",embed"`

	// The remaining fields are worked out by Prepare.

	Kind Kind
	Time time.Time
	// Ordinal is -1 on a line that has none.
	Ordinal int
	// Bare is true in the oldest format, whose lines have no envelope.
	Bare bool
	// Flaw says why every release skips the line. It is empty for a valid one.
	Flaw string
}

// Payload has the fields of all kinds of record. Most stay raw, since types that are not
// known here may use the same names for other things.
type Payload struct {
	Item
	activity
	TurnID      jsonl.Raw `json:"turn_id"`
	Message     jsonl.Raw `json:"message"`
	Shown       shownItem `json:"item"`
	Attribution jsonl.Raw `json:"turn_attribution"`
	GoalTurn    jsonl.Raw `json:"turnId"`
	Error       jsonl.Raw `json:"error"`
	NumTurns    jsonl.Raw `json:"num_turns"`
	Version     jsonl.Raw `json:"cli_version"`
	Counts      counts    `json:"info"`
	RawUsage    jsonl.Raw `json:"usage"`
	// Replacement is nil in a compaction from before the field existed.
	Replacement         *[]Item   `json:"replacement_history"`
	ReplacementMetadata jsonl.Raw `json:"replacement_history_metadata"`

	// Usage is set in a record of the kind ResponseUsage or TokenCount.
	Usage   Usage
	present bool
}

// Target implements jsonl.Varying: a payload that is no object is of no known type.
func (p *Payload) Target(kind jsontext.Kind) any {
	type fields Payload
	p.present = true
	if kind != '{' {
		return nil
	}
	return (*fields)(p)
}

// shownItem is what the client sees of a turn, in a paginated file.
type shownItem struct {
	Type    string    `json:"type"`
	Content jsonl.Raw `json:"content"`
	activity
}

// Target implements jsonl.Varying, as that of Payload does.
func (i *shownItem) Target(kind jsontext.Kind) any {
	type fields shownItem
	if kind != '{' {
		return nil
	}
	return (*fields)(i)
}

// Prepare does the work on text while the record is still on the core that decoded it.
func (r *Record) Prepare() error {
	p := &r.Payload
	if !p.present && (r.Rest != nil || r.Timestamp == nil) {
		if err := r.wrap(); err != nil {
			return err
		}
	}
	r.Kind, r.Time, r.Ordinal = r.kind(), Time(r.Timestamp), count(r.RawOrdinal)
	switch r.Kind {
	case HistoryItem:
		if r.Type == mailRecord {
			p.Kind, p.Author = events.Instruction, ByAgent
		} else {
			r.Flaw = p.prepare()
		}
	case Compacted:
		r.Flaw = p.prepareCompaction()
	case RolledBack:
		if p.Turns() < 0 {
			return errors.New(`field "num_turns" does not hold a count`)
		}
	case ResponseUsage:
		p.Usage = usageIn(p.RawUsage)
	case TokenCount:
		p.Usage = p.Counts.usage()
	}
	if r.Bare {
		r.Flaw = "" // The releases that wrote these had other rules, and no later one reads them.
	} else if r.Timestamp.Kind() != '"' {
		r.Flaw = "its timestamp is not a string"
	}
	return nil
}

// wrap gives a line of the oldest format the envelope that it would have today.
func (r *Record) wrap() error {
	rest := jsonl.Raw(r.Rest)
	r.Rest, r.Bare = nil, true
	if rest != nil {
		if err := rest.Decode(&r.Payload); err != nil {
			return err
		}
	}
	r.Payload.Type, r.Type = r.Type, "response_item"
	if r.Payload.Type == "" {
		r.Type = "session_state" // The header and the state lines are bookkeeping.
	}
	return nil
}

func (p *Payload) prepareCompaction() (flaw string) {
	for i := range p.Retained() {
		item := &p.Retained()[i]
		inner := item.prepare()
		if item.User != nil {
			item.User.Complete(item.Content) // Only its text shows whether it is a prompt that was kept.
		}
		if inner != "" && flaw == "" {
			flaw = "item " + strconv.Itoa(i+1) + " of its replacement_history is invalid: " + inner
		}
	}
	if flaw != "" {
		return flaw
	}
	if p.Message.Kind() != '"' {
		return "its message is not a string"
	}
	var metadata []jsonl.Raw
	if !isNull(p.ReplacementMetadata) &&
		(p.ReplacementMetadata.Decode(&metadata) != nil || p.Replacement == nil || len(metadata) != len(p.Retained())) {
		return "its replacement_history_metadata does not have one entry for each item of replacement_history"
	}
	return ""
}

// FlawFor is Flaw with the fields added that only some releases know, and so check.
func (r *Record) FlawFor(release Version) string {
	badOrdinal := r.Ordinal < 0 && !isNull(r.RawOrdinal)
	badMetadata := r.Kind == HistoryItem && r.Metadata.Kind() != '{' && !isNull(r.Metadata)
	switch {
	case badOrdinal && !release.Before(FirstCurrent):
		return "its ordinal is not a count"
	case badMetadata && !release.Before(FirstCurrent):
		return "its metadata is not an object"
	case strings.HasSuffix(r.Flaw, unknownPart) && Newest.Before(release):
		return "" // A newer release may know more types.
	}
	return r.Flaw
}

// Unknown names the record's type, if it is not known here, and its unknown fields.
func (r *Record) Unknown() (names []string) {
	if r.Rest != nil {
		var fields map[string]jsonl.Raw
		_ = jsonl.Raw(r.Rest).Decode(&fields) // The decoder has just written it.
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			names = append(names, "field "+name)
		}
	}
	switch {
	case r.Kind != Unknown:
	case r.Type == "":
		names = append(names, "record without a type")
	case r.Type == "response_item" || r.IsEvent():
		names = append(names, r.Type+"/"+r.Payload.Type)
	default:
		names = append(names, r.Type)
	}
	return names
}

// IsEvent reports whether the record is for the client, and not for the model.
func (r *Record) IsEvent() bool { return r.Type == "event_msg" }

// Turns returns how many turns a RolledBack record undoes.
func (p *Payload) Turns() int { return count(p.NumTurns) }

// Retained returns the history that a Compacted record leaves.
func (p *Payload) Retained() []Item {
	if p.Replacement == nil {
		return nil
	}
	return *p.Replacement
}

// StartsWindow tells a new context window from a compaction: it has the message that opens
// a window, and neither a summary nor any prompt.
func (p *Payload) StartsWindow() bool {
	opens := false
	for i := range p.Retained() {
		item := &p.Retained()[i]
		if item.Author == BySummary || item.Author == ByUser || item.Author == ByAnyone {
			return false
		}
		opens = opens || item.Author == ByHost && item.User == nil && strings.Contains(string(item.Content), "context_window")
	}
	return opens
}

// Input returns the text of an InputShown record.
func (p *Payload) Input() string {
	if p.Shown.Type != "" {
		return Text(p.Shown.Content)
	}
	return Text(p.Message)
}

// Succeeded reports whether a TurnEnded record tells of a normal end.
func (p *Payload) Succeeded() bool { return p.Type != "turn_aborted" && p.Error.Kind() != '{' }

// Trigger returns what started the turn of a TurnStarted record, such as "goal". Releases write it from FirstAttributed on.
func (p *Payload) Trigger() string {
	var attribution struct {
		Trigger string `json:"turn_trigger"`
	}
	_ = p.Attribution.Decode(&attribution) // One of another shape says nothing.
	return attribution.Trigger
}

// count returns a whole number, or -1 for any other value.
func count(value jsonl.Raw) int {
	if len(value) > 0 {
		if n, err := strconv.ParseUint(string(value), 10, 32); err == nil {
			return int(n)
		}
	}
	return -1
}

func isNull(value jsonl.Raw) bool { return value == nil || value.Kind() == 'n' }
