package guard

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events/hook"
)

// memory is a file that lists what the guard has said in one session. Each hook is a
// process of its own, so nothing else could tell. It holds fingerprints, and no text.
type memory string

func (g *Guard) memoryOf(in *hook.Input) memory {
	return memory(filepath.Join(g.options.Memory, digest(in.Session+"\n"+filepath.Dir(in.Transcript))))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// given returns the findings that have had a treatment, such as "warned".
func (m memory) given(treatment string, findings []verdict.Finding) []verdict.Finding {
	text, _ := os.ReadFile(string(m)) // If it cannot be read, it is new or cannot be written either.
	past := slices.Sorted(strings.Lines(string(text)))
	return slices.DeleteFunc(slices.Clone(findings), func(f verdict.Finding) bool {
		_, found := slices.BinarySearch(past, entry(treatment, f))
		return !found
	})
}

func entry(treatment string, f verdict.Finding) string { return treatment + " " + f.Fingerprint + "\n" }

// firstTime returns the findings that have not had a treatment, and notes that they
// now have. After an error they are returned, but not noted.
func (m memory) firstTime(treatment string, findings []verdict.Finding) ([]verdict.Finding, error) {
	fresh := slices.DeleteFunc(slices.Clone(findings), among(m.given(treatment, findings)))
	if len(fresh) == 0 {
		return nil, nil
	}
	var lines strings.Builder
	for _, f := range fresh {
		lines.WriteString(entry(treatment, f))
	}
	return fresh, m.add(lines.String())
}

func (m memory) add(lines string) error {
	if err := os.MkdirAll(filepath.Dir(string(m)), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(string(m), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(lines)
	return errors.Join(err, file.Close())
}
