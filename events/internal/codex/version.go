package codex

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/reentry/reentry/events/internal/codex/loader"
)

// version is a release of Codex, such as "0.153.4". It is empty where no log says.
type version string

const (
	// firstExclusive is the oldest release known to refuse a second writer.
	firstExclusive version = "0.148.0"
	// firstCurrent is the first release to pass over a compaction that was undone.
	firstCurrent version = "0.153.0"
	// firstAttributed is the oldest release known to write down what started a turn.
	firstAttributed version = "0.177.0"
	newestKnown     version = "0.177.3"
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
	t.version, t.rules = v, v.rules()
	if newestKnown.before(v) && !t.warnedOfVersion {
		t.warnedOfVersion = true
		t.sink.Warn(t.at.file, 0, fmt.Sprintf("Codex %s is newer than any known; the rules of %s are used", string(v), string(newestKnown)))
	}
}

// sawUpgrade takes a record that only current releases write. In the file of an older
// release, it is the one sign that a newer one has resumed the thread.
func (t *thread) sawUpgrade() {
	if t.rules == loader.Early {
		t.setVersion(firstCurrent)
		t.restore()
	}
}

// restartAs takes the release that the caller wants for the closing restore.
func (t *thread) restartAs(v version) error {
	switch {
	case v == "":
		return nil
	case v.numbers() == nil:
		return fmt.Errorf("%q is no release of Codex; give one such as %s", string(v), string(newestKnown))
	case t.paginated && v.before(firstCurrent) && !t.version.before(firstCurrent):
		t.sink.Warn(t.at.file, 0, v.String()+" may not read this paginated rollout; the rules of later releases are used")
	}
	t.setVersion(v)
	return nil
}
