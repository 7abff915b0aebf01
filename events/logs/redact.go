package logs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
)

// redactor numbers texts in the order met. Equal texts stay equal, and unlike a
// hash, the number cannot confirm a guess.
type redactor map[string]string

const aliasPrefix = "text-"

// IsAlias reports whether a digest is one of a redacted trace, and so means nothing outside it.
func IsAlias(digest string) bool { return strings.HasPrefix(digest, aliasPrefix) }

func (r redactor) redact(event *events.Event) {
	event.Text, event.Args, event.Digest = "", nil, r.alias(event.Digest)
	attrs := make(map[string]any, len(event.Attrs))
	for _, name := range sortedKeys(event.Attrs) {
		switch value := event.Attrs[name]; name {
		case "host", "version", "cursor", "route":
			attrs[name] = value
		default:
			attrs[name] = r.value(value)
		}
	}
	event.Attrs = attrs
}

func (r redactor) value(value any) any {
	switch v := value.(type) {
	case string:
		return r.alias(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = r.value(item)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(v))
		for _, name := range sortedKeys(v) {
			members[name] = r.value(v[name])
		}
		return members
	}
	return value
}

func (r redactor) alias(text string) string {
	if text != "" && r[text] == "" {
		r[text] = fmt.Sprint(aliasPrefix, len(r)+1)
	}
	return r[text]
}

func sortedKeys(members map[string]any) []string { return slices.Sorted(maps.Keys(members)) }
