package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reentry/reentry/checker/internal/restore"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/logs"
	"github.com/reentry/reentry/events/typed"
)

// pair is one session before and after the rewrite.
type pair struct {
	// after is nil if the session has vanished.
	before, after *restore.Thread

	earlier, later conversation.Side
	comparison     *conversation.Comparison
	// told has the id in each event that was judged, in order.
	told []string
}

func (p *pair) compare() {
	p.earlier = p.before.Side()
	if p.after != nil {
		p.later = p.after.Side()
	}
	p.comparison = conversation.Compare(&p.earlier, &p.later)
}

// untouched holds for a session that is under its old id, and gives the model what it gave.
func (p *pair) untouched() bool {
	return p.after != nil && p.after.Name == p.before.Name && p.earlier.Refusal == "" && p.comparison.Identical()
}

func (p *pair) hadContext() bool { return len(p.earlier.Context) > 0 }

// tell states the comparison as events, under the name of the earlier session.
func (p *pair) tell(sink logfile.Sink) error {
	if p.before.LacksBase() {
		return fmt.Errorf("%s: the history of this session starts in a log that is not there; name the folders that hold both", p.before.File)
	}
	redacted := func(piece conversation.Piece) bool { return logs.IsAlias(piece.Digest) }
	if slices.ContainsFunc(p.earlier.Context, redacted) || slices.ContainsFunc(p.later.Context, redacted) {
		return fmt.Errorf("the session %s is in a redacted trace, whose texts cannot be compared with others; compare the logs, with --redact", p.before.Name)
	}
	emit := func(event *events.Event) {
		p.told = append(p.told, event.ID)
		sink.Emit(event)
	}
	if p.after == nil {
		emit(&events.Event{Kind: events.RewriteVanished, Thread: p.before.Name, File: p.before.File})
		return nil
	}
	if p.earlier.Refusal != "" && p.later.Refusal == "" {
		sink.Warn(p.earlier.File, p.earlier.Line, "before the rewrite the session did not load, so the comparison is with what its log holds")
	}
	p.comparison.Events(p.before.Name, emit)
	return nil
}

// summary lays out the comparison for a report, and marks the items that findings are about.
func (p *pair) summary(findings []verdict.Finding, redact bool) verdict.Rewrite {
	c := p.comparison
	rewrite := verdict.Rewrite{Before: session(p.before, &p.earlier, c.SizeBefore)}
	if p.after == nil {
		return rewrite
	}
	rewrite.After, rewrite.Saved = new(session(p.after, &p.later, c.SizeAfter)), math.Round(10*c.Saved())/10
	rules := map[string][]string{}
	for _, f := range findings {
		at := f.Evidence[len(f.Evidence)-1].Number - 1
		if at >= 0 && at < len(p.told) && !slices.Contains(rules[p.told[at]], f.Rule) {
			rules[p.told[at]] = append(rules[p.told[at]], f.Rule)
		}
	}
	for _, d := range c.Items {
		piece := cmp.Or(d.Before, d.After)
		item := verdict.RewrittenItem{
			Outcome: string(d.Outcome), Moved: d.Moved, Kind: piece.Kind, Name: piece.Name, MadeUp: piece.MadeUp, Reason: d.Reason,
			Changes: d.BesidesText(), Rules: rules[d.ID], Before: passage(d.Before), After: passage(d.After),
		}
		if !redact {
			quote(&item, d)
		}
		rewrite.Items = append(rewrite.Items, item)
	}
	return rewrite
}

func session(t *restore.Thread, side *conversation.Side, length int) verdict.Session {
	s := verdict.Session{Thread: t.Name, File: t.File, Refusal: side.Refusal}
	if side.Refusal == "" {
		s.Items, s.Length = len(side.Context), length
	}
	return s
}

func passage(piece *conversation.Piece) *verdict.Passage {
	if piece == nil {
		return nil
	}
	piece.Measure()
	return &verdict.Passage{File: piece.File, Line: piece.Line, Length: piece.Length}
}

// quote gives an item its excerpts. Those of a changed one start shortly before the change.
func quote(item *verdict.RewrittenItem, d conversation.Difference) {
	const lead = 80
	was := strings.TrimSpace(cmp.Or(d.Before, d.After).Read())
	is, from := was, 0
	if d.Outcome == conversation.Changed {
		is = strings.TrimSpace(d.After.Read())
	}
	// Of a wrapped prompt, quote what the user typed, unless only the wrapping changed.
	if item.Kind == events.Prompt && (was == is || typed.Words(was) != typed.Words(is)) {
		was, is = typed.Words(was), typed.Words(is)
	}
	if d.Outcome == conversation.Changed {
		for from < min(len(was), len(is)) && was[from] == is[from] {
			from++
		}
	}
	if from -= lead; from < lead {
		from = 0
	}
	if item.Before != nil {
		item.Before.Text = excerpt(was, from)
	}
	if item.After != nil {
		item.After.Text = excerpt(is, from)
	}
}

func excerpt(text string, from int) string {
	const mostBytes = 400
	to := min(from+mostBytes, len(text))
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	part := strings.Clone(text[from:to])
	if from > 0 {
		part = "…" + part
	}
	if to < len(text) {
		part += "…"
	}
	return part
}
