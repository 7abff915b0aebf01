package monitor

import "github.com/reentry/reentry/events"

// origin is what the marks of many events have in common. It never changes.
type origin struct {
	kind         events.Kind
	file, detail string
}

// origins lets marks share an origin.
type origins struct {
	// latest holds one origin for each kindSlot, which spares most lookups in known.
	latest [kindSlots]*origin
	known  map[origin]*origin
}

func (o *origins) of(event *events.Event) *origin {
	const mostKnown = 1024
	from, latest := origin{kind: event.Kind, file: event.File, detail: event.Detail}, &o.latest[kindSlot(event.Kind)]
	if *latest != nil && **latest == from {
		return *latest
	}
	if *latest = o.known[from]; *latest == nil {
		if o.known == nil || len(o.known) == mostKnown {
			o.known = map[origin]*origin{}
		}
		*latest = new(from)
		o.known[from] = *latest
	}
	return *latest
}

const kindSlots = 256

// kindSlot is a crude hash of a kind, which costs less than a map.
func kindSlot(kind events.Kind) uint8 {
	if kind == "" {
		return 0
	}
	return uint8(len(kind))*29 + kind[0]*7 + kind[len(kind)/2]*3 + kind[len(kind)-1]
}
