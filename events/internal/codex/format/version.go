package format

import (
	"strings"

	"golang.org/x/mod/semver"
)

// Version is a release of Codex, such as "0.153.4". It is empty where no log says.
type Version string

const (
	// Oldest is the first release that was tried.
	Oldest Version = "0.128.0"
	// FirstExclusive is the oldest release known to refuse a second writer.
	FirstExclusive Version = "0.148.0"
	// FirstCurrent is the first release to pass over a compaction that was undone.
	FirstCurrent Version = "0.153.0"
	// FirstAttributed is the oldest release known to write down what started a turn.
	FirstAttributed Version = "0.177.0"
	// Newest is the last release that was tried.
	Newest Version = "0.177.3"
)

// canonical counts a pre-release as the release that it leads to. It returns "" for a
// version that says nothing, as that of a build from source does.
func (v Version) canonical() string {
	numbers, _, _ := strings.Cut(strings.TrimPrefix(string(v), "v"), "-")
	if numbers == "0.0.0" || !strings.Contains(numbers, ".") {
		return ""
	}
	return semver.Canonical("v" + numbers)
}

// Known reports whether v names a release.
func (v Version) Known() bool { return v.canonical() != "" }

// Before reports whether both are known, and v is the older.
func (v Version) Before(other Version) bool {
	return v.Known() && other.Known() && semver.Compare(v.canonical(), other.canonical()) < 0
}

// String names the release in a sentence.
func (v Version) String() string {
	if !v.Known() {
		return "Codex"
	}
	return "Codex " + semver.MajorMinor(v.canonical())[1:]
}
