package claude

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type release [3]int

// newest is the latest release whose loader has been observed.
var newest = release{2, 1, 358}

func (r release) before(other release) bool { return slices.Compare(r[:], other[:]) < 0 }

func (r release) String() string { return fmt.Sprintf("%d.%d.%d", r[0], r[1], r[2]) }

// rules are the ways in which the loaders of different releases differ.
type rules struct {
	// byTime: resume starts from the row with the newest timestamp and follows
	// parents, and nothing else.
	byTime bool
	// mixesSubagents: that row may be one of a subagent in the same file.
	mixesSubagents bool
	// bridges: a missing parent is replaced by the row just before in time.
	bridges bool
	// followsHints: an ordinary last-prompt row can select another branch.
	followsHints bool
	// skipsCompacted: a large file is read only from its last boundary that preserves nothing.
	skipsCompacted bool
}

// rulesOf gives releases between those observed the benefit of the doubt: each
// rule starts where it predicts the fewest faults.
func rulesOf(version string) rules {
	r, ok := parseRelease(version)
	if !ok {
		r = newest
	}
	return rules{
		byTime:         r.before(release{2, 1, 0}),
		mixesSubagents: r.before(release{2, 0, 0}),
		bridges:        !r.before(release{2, 1, 30}),
		followsHints:   !r.before(release{2, 1, 358}),
		skipsCompacted: !r.before(release{2, 1, 358}),
	}
}

// doubtAbout returns what the user should know of the rules used for a release, if anything.
func doubtAbout(version string) string {
	switch r, ok := parseRelease(version); {
	case version != "" && !ok:
		return fmt.Sprintf("%.40q is not a release of Claude Code, so the rules of %v are used", version, newest)
	case newest.before(r):
		return fmt.Sprintf("Claude Code %v is newer than any release known here, so the rules of %v are used", r, newest)
	}
	return ""
}

// parseRelease reads up to three numbers, and passes over a suffix such as -beta.1.
func parseRelease(version string) (r release, ok bool) {
	parts := strings.FieldsFunc(strings.TrimPrefix(version, "v"), func(c rune) bool { return strings.ContainsRune(".-+ ", c) })
	for i, part := range parts[:min(len(parts), len(r))] {
		number, err := strconv.Atoi(part)
		if err != nil {
			break
		}
		r[i], ok = number, true
	}
	return r, ok
}
