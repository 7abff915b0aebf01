package claude

import (
	"fmt"
	"slices"
)

// newestRelease is the latest release whose loader has been observed.
const newestRelease = "2.1.358"

// rules are the ways in which the loaders of different releases differ.
type rules struct {
	// byTime: resume starts from the row with the newest timestamp and follows
	// parents, and nothing else.
	byTime bool
	// bridges: a missing parent is replaced by the row just before in time.
	bridges bool
	// followsHints: an ordinary last-prompt row can select another branch.
	followsHints bool
}

// rulesOf gives releases between those observed the benefit of the doubt: each
// rule starts where it predicts the fewest faults.
func rulesOf(version string) rules {
	return rules{
		byTime:       compareReleases(version, "2.1.0") < 0,
		bridges:      compareReleases(version, "2.1.30") >= 0,
		followsHints: compareReleases(version, newestRelease) >= 0,
	}
}

func compareReleases(a, b string) int { return slices.Compare(releaseNumbers(a), releaseNumbers(b)) }

// releaseNumbers takes anything that is not a release for the newest.
func releaseNumbers(version string) []int {
	n := make([]int, 3)
	if read, _ := fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2]); read == 0 {
		return releaseNumbers(newestRelease)
	}
	return n
}
