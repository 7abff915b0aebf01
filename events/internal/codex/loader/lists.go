package loader

import (
	"slices"

	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/paged"
)

// Role is what a rollback makes of an item.
type Role uint8

const (
	// Plain is an item that goes if it lies behind the cut.
	Plain Role = iota
	// Counted is an item that a rollback takes for the start of a turn: a prompt, but also
	// a steer, an injected user message, a local summary, and mail from another agent.
	Counted
	// Setting is context that also goes if it lies just in front of the cut.
	Setting
)

// lists cuts contexts by the roles of their items.
type lists struct {
	contexts *conversation.Contexts
	roles    paged.List[conversation.Index, Role]
}

// SetRole gives an item its role. Until then it is Plain.
func (l *lists) SetRole(item conversation.Index, role Role) {
	for l.roles.Last() < item {
		l.roles.Add(Plain)
	}
	*l.roles.At(item) = role
}

// Role returns the role of an item.
func (l *lists) Role(item conversation.Index) Role {
	if item > l.roles.Last() {
		return Plain
	}
	return *l.roles.At(item)
}

// cut ends a context in front of its nth last counted item, or its first if there are
// fewer. The settings in front of the first always stay.
func (l *lists) cut(c conversation.Context, n int) conversation.Context {
	if n == 0 {
		return c
	}
	for item, before := range l.contexts.Backward(c) {
		if l.Role(item) != Counted {
			continue
		}
		if n == 0 {
			return l.WithoutSettings(c)
		}
		c, n = before, n-1
	}
	return c
}

// WithoutSettings takes the settings off the end of a context.
func (l *lists) WithoutSettings(c conversation.Context) conversation.Context {
	for item, before := range l.contexts.Backward(c) {
		if l.Role(item) != Setting {
			break
		}
		c = before
	}
	return c
}

// countedAmong returns how many of the last n items of a context are counted, up to a limit.
func (l *lists) countedAmong(c conversation.Context, n, limit int) (counted int) {
	for item := range l.contexts.Backward(c) {
		if n == 0 || counted == limit {
			break
		}
		n--
		if l.Role(item) == Counted {
			counted++
		}
	}
	return counted
}

// last returns the last n items of a context, in order.
func (l *lists) last(c conversation.Context, n int) []conversation.Index {
	items := make([]conversation.Index, n)
	for i := range slices.Backward(items) {
		items[i], c = l.contexts.Last(c)
	}
	return items
}
