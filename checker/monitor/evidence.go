package monitor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/typed"
	"github.com/reentry/reentry/spec/policy"
)

// Evidence is an event that explains a violation.
type Evidence struct {
	Kind   events.Kind
	Label  string
	Text   string
	Detail string
	File   string
	Line   int
	Number int
}

// mark is what a register keeps of the event that changed it. A long log has
// one for each prompt, so it is small.
type mark struct {
	origin       *origin
	excerpt      string
	line, number uint32
}

func (m *Monitor) mark() *mark {
	if m.marked == nil {
		m.marked = m.newMark(m.event, m.number)
	}
	return m.marked
}

func (m *Monitor) newMark(event *events.Event, number int) *mark {
	excerpt := event.Name
	if excerpt == "" && event.Text != "" && !m.Redact && isQuoted(event) {
		excerpt = Excerpt(event.Text)
	}
	return &mark{origin: m.origins.of(event), excerpt: excerpt, line: uint32(event.Line), number: uint32(number)}
}

// isQuoted reports whether a register keeps the start of an event's text. It does not for
// the texts that are read only on request, so a finding does not depend on the other rules.
func isQuoted(event *events.Event) bool {
	return event.Kind != events.ReplyRecorded && event.Kind != events.ToolResult && (event.Item == "" || event.Kind == events.RewriteFound)
}

// Excerpt returns the start of a text, on one line. Of a wrapped prompt it takes what the user typed.
func Excerpt(text string) string {
	const mostRunes = 60
	short := make([]rune, 0, mostRunes+1)
	for word := range strings.FieldsSeq(typed.Words(text)) {
		if len(short) > 0 {
			short = append(short, ' ')
		}
		for _, r := range word {
			if len(short) >= mostRunes {
				return strings.TrimSpace(string(short[:mostRunes-1])) + "…"
			}
			short = append(short, r)
		}
	}
	return string(short)
}

func (k *mark) evidence(label string) Evidence {
	from := k.origin
	return Evidence{Kind: from.kind, Label: cmp.Or(label, spoken(from.kind)), Text: k.excerpt, Detail: from.detail, File: from.file, Line: int(k.line), Number: int(k.number)}
}

func spoken(kind events.Kind) string { return strings.ReplaceAll(string(kind), ".", " ") }

// offender describes the event in progress. It quotes an item, unless that is a tool's output, which may hold secrets.
func (m *Monitor) offender(c *check) Evidence {
	evidence := m.mark().evidence(c.Label)
	if evidence.Text == "" && !m.Redact && m.event.Item != "" && m.event.Item != events.Result {
		m.fetch()
		evidence.Text = Excerpt(m.event.Text)
	}
	return evidence
}

// earlierEvidence returns the events before this one that explain a violation of c.
func (m *Monitor) earlierEvidence(c *check, opener *opening) []Evidence {
	g := gathering{frame: &m.frame, found: map[uint32]Evidence{}, followed: map[*fact]bool{}, derived: !c.NamesEvidence}
	for _, in := range c.evidence {
		g.add(in, uint32(m.number))
	}
	if opener != nil {
		g.keep(opener.mark, "")
	}
	var evidence []Evidence
	for _, number := range slices.Sorted(maps.Keys(g.found)) {
		evidence = append(evidence, g.found[number])
	}
	return evidence
}

type gathering struct {
	*frame
	found    map[uint32]Evidence
	followed map[*fact]bool
	// derived is set if the check names no evidence. Whatever may explain it is then
	// shown: what cleared a register, and the facts that set one.
	derived bool
}

// add keeps the event that last changed a fact, unless it came after the event
// numbered limit and so cannot have been a cause.
func (g *gathering) add(in input, limit uint32) {
	if in.fact.plain != nil {
		g.follow(in.fact, in.fact.plain, limit)
		return
	}
	if in.ByKey {
		for _, found := range g.lookups {
			if found.fact == in.fact {
				g.addCell(in.fact, found.cell, limit)
			}
		}
		return
	}
	r := g.read(in.fact)
	held := r.current
	// The offending event is shown anyway, so a count that it raised is explained by the one before.
	if in.View == policy.Previous || in.fact.Count && r.changed && r.current.value != nil {
		held = r.previous
	}
	g.addCell(in.fact, held, limit)
}

func (g *gathering) addCell(f *fact, held cell, limit uint32) {
	switch {
	case held.cause == nil || held.cause.number > limit:
	case held.value == nil:
		if g.derived {
			g.keep(held.cause, "")
		}
	default:
		g.keep(held.cause, f.Label)
		if g.derived {
			g.follow(f, f.from, held.cause.number)
		}
	}
}

func (g *gathering) follow(f *fact, causes *formula, limit uint32) {
	if g.followed[f] {
		return
	}
	g.followed[f] = true
	for _, in := range causes.inputs {
		if in.fact != nil && in.fact != f {
			g.add(in, limit)
		}
	}
}

func (g *gathering) keep(cause *mark, label string) {
	if _, kept := g.found[cause.number]; int(cause.number) < g.number && (!kept || label != "") {
		g.found[cause.number] = cause.evidence(label)
	}
}
