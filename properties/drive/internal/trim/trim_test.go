package trim

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reentry/reentry/properties/drive/internal/sandbox"
)

func TestPathsInTheCommandAreMadeAbsolute(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := (sandbox.Files{"my trim.py": nil, "treat/x": nil}).Write("."); err != nil {
		t.Fatal(err)
	}
	here, _ := os.Getwd()
	tool, err := Parse("go 'my trim.py' treat treat/x other.py . --in={file}")
	want := []string{"go", filepath.Join(here, "my trim.py"), "treat", filepath.Join(here, "treat", "x"), "other.py", ".", "--in={file}"}
	if err != nil || !slices.Equal(tool.words, want) {
		t.Errorf("got %+v, %v", tool, err)
	}
}

func TestTheThreadToGoOnIn(t *testing.T) {
	id := func(digit string) string { return strings.Repeat(digit, 8) + "-0000-4000-8000-000000000000" }
	own, other, b, c := id("0"), id("1"), id("b"), id("c")
	files := func(pairs ...string) sandbox.Files {
		all := sandbox.Files{other + ".jsonl": []byte("another thread")}
		for pair := range slices.Chunk(pairs, 2) {
			all[pair[0]+".jsonl"] = []byte(pair[1])
		}
		return all
	}
	for name, test := range map[string]struct {
		after        sandbox.Files
		stdout, want string
	}{
		"in place":                   {files(own, "short"), "", own},
		"a backup with the old id":   {files(own, "short", "backup-"+own, "long"), "", own},
		"a backup with a new id":     {files(own, "short", b, "long"), b, own},
		"a new id beside the old":    {files(own, "long", b, "short"), "", b},
		"a new id in its place":      {files(b, "short"), "", b},
		"two, of which it names one": {files(own, "long", b, "short", c, "shorter"), "from " + own + " to " + c, c},
		"two that it does not name":  {files(own, "long", b, "short", c, "shorter"), "", ""},
	} {
		got, err := Successor(own, files(own, "long"), test.after, Output{Stdout: test.stdout})
		if got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
