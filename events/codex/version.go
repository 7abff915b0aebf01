package codex

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/reentry/reentry/events/codex/internal/loader"
)

// version is a release of Codex, such as "0.153.4". It is empty where no log says.
type version string

const (
	// firstCurrent is the oldest release known to pass over a compaction that was undone.
	// It also refuses a second writer, and labels the items that it writes.
	firstCurrent version = "0.153.0"
	// lastUnlabelled is the newest release known to write no such labels.
	lastUnlabelled version = "0.144.99"
	newestKnown    version = "0.177.3"
)

var versionNumbers = regexp.MustCompile(`^v?(\d+)\.(\d+)(?:\.(\d+))?`)

// numbers returns nil for a version that says nothing, as a build from source does.
func (v version) numbers() []int {
	found := versionNumbers.FindStringSubmatch(string(v))
	if found == nil {
		return nil
	}
	numbers := make([]int, 3)
	for i := range numbers {
		numbers[i], _ = strconv.Atoi(found[i+1]) // A missing patch number is 0.
	}
	if slices.Max(numbers) == 0 {
		return nil
	}
	return numbers
}

func (v version) before(other version) bool {
	numbers := v.numbers()
	return numbers != nil && slices.Compare(numbers, other.numbers()) < 0
}

func (v version) rules() loader.Rules {
	if v.before(firstCurrent) {
		return loader.Early
	}
	return loader.Current
}

// String names the release in a sentence.
func (v version) String() string {
	if numbers := v.numbers(); numbers != nil {
		return fmt.Sprintf("Codex %d.%d", numbers[0], numbers[1])
	}
	return "Codex"
}

// setVersion notes which release runs the thread from here on.
func (t *thread) setVersion(v version) {
	if v == "" || v == t.version {
		return
	}
	t.version, t.rules, t.writesLabels = v, v.rules(), !v.before(lastUnlabelled)
	if newestKnown.before(v) && !t.warnedOfVersion {
		t.warnedOfVersion = true
		t.sink.Warn(t.at.file, 0, fmt.Sprintf("Codex %s is newer than any known; the rules of %s are used", string(v), string(newestKnown)))
	}
}

// sawLabel takes a sign that a newer release has resumed the file of an older one.
func (t *thread) sawLabel() {
	if !t.writesLabels {
		t.setVersion(firstCurrent)
		t.restore()
	}
}
