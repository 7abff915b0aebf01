// Package sentence defines the forms of an invariant: how each is written
// and what it means.
package sentence

// Form is the shape of an invariant.
type Form uint8

// The forms, with their parts named as in the docs.
const (
	Always        Form = iota // A
	Implies                   // A implies B
	Before                    // B before C
	ImpliesBefore             // A implies B before C
	Eventually                // A implies eventually B, and A leads to B
	Within                    // A implies B within 30s
)

// Obligation is all that a sentence remembers of the past.
type Obligation uint8

// The states of an obligation. Each starts Idle.
const (
	Idle     Obligation = iota
	Open                // A has held, and B has not since.
	Reported            // It was open at a C.
	Met                 // The B of "B before C" has held.
)

// Step advances an obligation over one event at which the parts have these
// values, and reports whether the event violates the sentence. A part that the
// form lacks is ignored. So is the time that Within allows, which is for the caller to keep.
func (f Form) Step(past Obligation, a, b, c bool) (next Obligation, violated bool) {
	switch {
	case f == Always:
		return Idle, !a
	case f == Implies:
		return Idle, a && !b
	case f == Before && (b || past == Met):
		return Met, false
	case f == Before:
		return Idle, c
	case b || past == Idle && !a:
		return Idle, false
	case past == Reported:
		return Reported, false
	case f == ImpliesBefore && c:
		return Reported, true
	}
	return Open, false
}

// Remembers reports whether the form has an obligation, and so depends on the past.
func (f Form) Remembers() bool { return f != Always && f != Implies }
