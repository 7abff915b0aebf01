package loader

import (
	"strings"

	"golang.org/x/mod/semver"
)

// Newest is the latest release whose loader has been observed.
const Newest = "2.1.358"

// Rules are the ways in which releases differ. docs/claude.md says how each range is known.
type Rules struct {
	// ByTime: a resume starts from the row with the newest timestamp, and not from the last.
	ByTime bool
	// MixesSubagents: that row may be one of a subagent in the same file.
	MixesSubagents bool
	// LoadsHookRows: saved_hook_context rows are part of the chain.
	LoadsHookRows bool
	// HangsOnCycle: parents that lead in a circle are followed for ever.
	HangsOnCycle bool
	// KeepsPreserved: the rows that the last compaction names are put back behind its summary.
	KeepsPreserved bool
	// KeepsParallel: the rows of a reply, and its results, are sent although they lie beside the chain.
	KeepsParallel bool
	// Bridges: a missing parent is replaced by the row just before in time.
	Bridges bool
	// FollowsHints: a last-prompt row can select another branch, or store a rewind.
	FollowsHints bool
	// SkipsCompacted: a large file is read only from its last boundary that preserves nothing.
	SkipsCompacted bool
	// AnswersLastCalls: a call at the very end gets a made-up result, instead of being dropped.
	AnswersLastCalls bool
	// BareQueue: only what leaves the input queue is logged, and a prompt is written only once it is answered.
	BareQueue bool
	// QueuesTasks: the state of background tasks goes through the input queue, as JSON.
	QueuesTasks bool
}

// RulesOf returns the rules of a release, or those of Newest for what is none.
func RulesOf(version string) Rules {
	release := Release(version)
	before := func(first string) bool { return release != "" && semver.Compare("v"+release, "v"+first) < 0 }
	return Rules{
		ByTime:           before("2.1.101"),
		MixesSubagents:   before("2.0.0"),
		LoadsHookRows:    release == "2.1.27",
		HangsOnCycle:     before("2.1.30"),
		KeepsPreserved:   !before("2.1.76"),
		KeepsParallel:    !before("2.1.80"),
		Bridges:          !before("2.1.91"),
		FollowsHints:     !before("2.1.120"),
		SkipsCompacted:   !before("2.1.69"),
		AnswersLastCalls: !before("2.1.281"),
		BareQueue:        before("2.1.0"),
		QueuesTasks:      before("2.1.61"),
	}
}

// Release returns the three numbers of a version, without a suffix such as -beta.1, or "" if it has none.
func Release(version string) string {
	if end := strings.IndexAny(version, "-+ "); end >= 0 {
		version = version[:end]
	}
	return strings.TrimPrefix(semver.Canonical("v"+strings.TrimPrefix(version, "v")), "v")
}

// IsNewer reports whether a version is of a release after Newest.
func IsNewer(version string) bool { return semver.Compare("v"+Release(version), "v"+Newest) > 0 }
