package monitor

import (
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/sentence"
)

// Change is a register or an obligation that an event changed.
type Change struct{ Name, From, To string }

var obligationWords = map[sentence.Obligation]string{
	sentence.Idle: "idle", sentence.Open: "open", sentence.Reported: "violated", sentence.Met: "met",
}

func (m *Monitor) explainRegister(f *fact, r *reading) {
	if !m.Explain || !r.changed {
		return
	}
	change := Change{Name: f.Name + m.subscript(f.key, r.key), From: expr.Format(f.valueIn(r.previous)), To: expr.Format(f.valueIn(r.current))}
	if m.Redact && f.showsText() {
		change.From, change.To = redacted, redacted
	}
	m.Changes = append(m.Changes, change)
}

func (m *Monitor) explainObligation(c *check, key string, from, to sentence.Obligation) {
	if m.Explain {
		m.Changes = append(m.Changes, Change{Name: "obligation" + m.subscript(c.per, key), From: obligationWords[from], To: obligationWords[to]})
	}
}

func (m *Monitor) subscript(f *formula, key string) string {
	switch {
	case f == nil:
		return ""
	case m.Redact && f.showsText:
		return redacted
	}
	return "[" + Excerpt(key) + "]"
}
