package claude

import (
	"fmt"
	"slices"
	"strings"
)

// newestRelease is the latest release whose loader has been observed.
const newestRelease = "2.1.358"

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
}

// rulesOf gives releases between those observed the benefit of the doubt: each
// rule starts where it predicts the fewest faults.
func rulesOf(version string) rules {
	return rules{
		byTime:         compareReleases(version, "2.1.0") < 0,
		mixesSubagents: compareReleases(version, "2.0.0") < 0,
		bridges:        compareReleases(version, "2.1.30") >= 0,
		followsHints:   compareReleases(version, newestRelease) >= 0,
	}
}

// doubtAbout returns what the user should know of the rules used for a release, if anything.
func doubtAbout(version string) string {
	switch {
	case version != "" && releaseNumbers(version) == nil:
		return fmt.Sprintf("%.40q is not a release of Claude Code, so the rules of %s are used", version, newestRelease)
	case compareReleases(version, newestRelease) > 0:
		return fmt.Sprintf("Claude Code %s is newer than any release known here, so the rules of %s are used", version, newestRelease)
	}
	return ""
}

// compareReleases takes anything that is not a release for the newest.
func compareReleases(version, known string) int {
	numbers := releaseNumbers(version)
	if numbers == nil {
		numbers = releaseNumbers(newestRelease)
	}
	return slices.Compare(numbers, releaseNumbers(known))
}

func releaseNumbers(version string) []int {
	n := make([]int, 3)
	if read, _ := fmt.Sscanf(strings.TrimPrefix(version, "v"), "%d.%d.%d", &n[0], &n[1], &n[2]); read == 0 {
		return nil
	}
	return n
}
