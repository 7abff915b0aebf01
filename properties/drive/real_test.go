package drive

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/properties/internal/explore"
)

const corpus = "../../corpus/drive"

// claim is one cell of a table of faults in docs/drive.md.
type claim struct {
	script
	// version and mode are the build and the storage that the column names.
	version, mode string
	breaks        bool
}

var (
	versionCell = regexp.MustCompile(`^\d+\.\d+\.\d+( legacy)?$`)
	replayLink  = regexp.MustCompile(`\(\.\./corpus/drive/([^)]+)\)`)
)

// claims reads the tables whose columns are versions and whose rows link to a replay file.
func claims(t *testing.T) (all []claim) {
	t.Helper()
	page, err := os.ReadFile("../../docs/drive.md")
	if err != nil {
		t.Fatal(err)
	}
	var heading []string
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(strings.Trim(line, "| \r\n"), " | ")
		if slices.ContainsFunc(cells, versionCell.MatchString) {
			heading = cells
		}
		link := replayLink.FindStringSubmatch(line)
		if link == nil || len(cells) != len(heading) {
			continue
		}
		saved, err := loadScript(filepath.Join(corpus, link[1]))
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Contains(cells, "`"+saved.rule+"`") {
			t.Errorf("the row of %s does not name %s", link[1], saved.rule)
		}
		for i, cell := range cells {
			if versionCell.MatchString(heading[i]) {
				version, mode, _ := strings.Cut(heading[i], " ")
				all = append(all, claim{saved, version, mode, cell == "yes"})
			}
		}
	}
	return all
}

func TestEverySavedFaultIsInTheDocs(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(corpus, "*"))
	if len(files) == 0 {
		t.Fatal("the corpus has no replay files")
	}
	claimed := claims(t)
	for _, file := range files {
		if !slices.ContainsFunc(claimed, func(c claim) bool { return c.path == file && c.version == c.foundOn && c.breaks }) {
			t.Errorf("docs/drive.md does not list %s as a fault of the version that it was found on", file)
		}
	}
}

// realAgents returns the function that finds an installed release, or skips the test.
func realAgents(t *testing.T) func(host, version string) string {
	t.Helper()
	agents := os.Getenv("REENTRY_AGENTS")
	if agents == "" {
		t.Skip("run .ci/agents, which installs the real agents and sets REENTRY_AGENTS to their folder")
	}
	return func(host, version string) string {
		if version == "" {
			return ""
		}
		return filepath.Join(agents, host+"-"+version, "node_modules", ".bin", host)
	}
}

// skipIfTooNew is for the one release that .ci/agents leaves out where Node is old.
func skipIfTooNew(t *testing.T, bin string) {
	t.Helper()
	if _, err := os.Stat(bin); err != nil && strings.Contains(bin, "pi-1.") {
		t.Skip("this release needs Node 22.19")
	}
}

func TestRealAgentsKeepToTheSandbox(t *testing.T) {
	bin := realAgents(t)
	const mark = "the-users-own"
	around := t.TempDir()
	if err := os.CopyFS(around, fstest.MapFS{
		".git/HEAD": {Data: []byte("ref: refs/heads/" + mark + "\n")}, ".git/objects/x": {}, ".git/refs/x": {},
		"AGENTS.md": {Data: []byte(mark)}, "CLAUDE.md": {Data: []byte(mark)},
	}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", around)
	outside := regexp.MustCompile(mark + `|[^"]*\.sock\b`)
	for host, version := range map[string]string{"codex": "0.177.3", "claude": "2.1.358", "pi": "0.73.1"} {
		options := Options{Agent: Agent{Host: host, Bin: bin(host, version), Patience: 2 * time.Minute}, Judge: allRules(t)}
		d, err := newDriver(t.Context(), options.Agent, options, []string{"tool"})
		if err != nil {
			t.Fatal(err)
		}
		replayed, err := explore.Replay(t.Context(), d.start, []explore.Action{{Name: "tool"}})
		if err != nil {
			t.Fatal(err)
		}
		files, err := d.bundle(finding{run: replayed.System})
		if err != nil {
			t.Fatal(err)
		}
		for name, content := range files {
			if found := outside.Find(content); found != nil {
				t.Errorf("%s: %s holds %s", host, name, found)
			}
		}
	}
}

func TestRealAgents(t *testing.T) {
	bin := realAgents(t)
	for _, c := range claims(t) {
		t.Run(strings.TrimSuffix(filepath.Base(c.path), ".replay.yaml")+"/"+c.version+c.mode, func(t *testing.T) {
			t.Parallel()
			skipIfTooNew(t, bin(c.host, c.version))
			agent := Agent{Host: c.host, Bin: bin(c.host, c.version), UpgradeTo: bin(c.host, c.upgradedTo), Storage: c.mode, Patience: 2 * time.Minute}
			report, err := Replay(t.Context(), Options{Agent: agent, Judge: allRules(t)}, c.path)
			if err != nil || report.Doubts != nil {
				t.Fatalf("got %+v, %v", report, err)
			}
			broken := func(rule string) bool {
				return slices.ContainsFunc(report.Findings, func(f checker.Finding) bool { return f.Rule == rule })
			}
			if broken(c.rule) != c.breaks || broken("reader-predicts-restore") {
				t.Errorf("%s should be broken: %t; got %+v", c.rule, c.breaks, report.Findings)
			}
		})
	}
}
