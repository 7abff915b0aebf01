// Package suggest proposes what someone meant by a misspelt name.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const mostListed = 24

// elsewhere maps what other tools call a thing to its name here.
var elsewhere = map[string]string{"type": "kind", "xml": "junit", "session": "thread", "timestamp": "time"}

// Hint returns `did you mean "x"?` for the closest of the known names, or the
// list of them if none is close, or "" if that list is empty or too long to help.
func Hint(name string, known []string) string {
	known = slices.Sorted(slices.Values(known))
	if closest, ok := Closest(name, known); ok {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	if len(known) == 0 || len(known) > mostListed {
		return ""
	}
	return "choose from " + strings.Join(known, ", ")
}

// Closest returns the known name that is nearest to name, if one is near.
func Closest(name string, known []string) (string, bool) {
	if here := elsewhere[name]; here != "" && slices.Contains(known, here) {
		return here, true
	}
	best, bestDistance := "", max(2, len(name)/3)+1
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if len(name) >= 3 && strings.HasPrefix(candidate, name) {
			distance = min(distance, 2)
		}
		if distance == 2 && slices.Equal(letters(name), letters(candidate)) {
			distance = 1 // Swapping two letters is one slip.
		}
		if distance < bestDistance && distance < len(name) {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

func letters(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }

// Unknown returns an error such as `unknown rule "x"; did you mean "y"?`.
func Unknown(what, name string, known []string) error {
	if hint := Hint(name, known); hint != "" {
		return fmt.Errorf("unknown %s %q; %s", what, name, hint)
	}
	return fmt.Errorf("unknown %s %q", what, name)
}

// FirstUnknown returns Unknown for the first of the names that is not known, or nil.
func FirstUnknown(what string, names, known []string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return Unknown(what, name, known)
		}
	}
	return nil
}
