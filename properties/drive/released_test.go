package drive

import (
	"os"
	"testing"
)

func TestAReleasedReplayLoadsWhole(t *testing.T) {
	const path = "../../cmd/reentry/testdata/release-1/steps.replay.yaml"
	written, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := loadScript(path)
	if err != nil || string(saved.text()) != string(written) {
		t.Errorf("%v: it reads as\n%s", err, saved.text())
	}
}
