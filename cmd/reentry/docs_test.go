package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const root = "../.."

var fence = regexp.MustCompile("(?ms)^```(\\w*)(?: title=(\\S+))?\n(.*?)^```$")

func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	t.Helper()
	paths := []string{root + "/README.md"}
	for _, pattern := range []string{"/docs/*.md", "/corpus/*.md", "/corpus/*/*.md"} {
		found, _ := filepath.Glob(root + pattern) // The patterns are fixed.
		paths = append(paths, found...)
	}
	for _, path := range paths {
		t.Run(strings.TrimPrefix(path, root+"/"), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, path, string(text))
		})
	}
}

// shown is a command in a console block, and the output below it.
type shown struct {
	command string
	output  []string
}

const separator = "\n<next command>\n"

// sessionOf returns a shell script that writes a page's files and runs its commands.
func sessionOf(page string) (script string, commands []shown) {
	for _, block := range fence.FindAllStringSubmatch(page, -1) {
		language, title, body := block[1], block[2], block[3]
		if title != "" {
			script += fmt.Sprintf("mkdir -p %q; cat >%q <<'END OF FILE'\n%sEND OF FILE\n", filepath.Dir(title), title, body)
		}
		if language != "console" {
			continue
		}
		for _, part := range strings.Split("\n"+body, "\n$ ")[1:] {
			lines := strings.Split(strings.TrimRight(strings.ReplaceAll(part, "\\\n", ""), "\n"), "\n")
			commands = append(commands, shown{lines[0], lines[1:]})
			// The test binary stands in for the one that go run would build.
			command := strings.Replace(lines[0], "go run ./cmd/reentry", "reentry", 1)
			script += fmt.Sprintf("%s\nstatus=$?; printf %q; (exit $status)\n", command, separator)
		}
	}
	return script + "true\n", commands
}

// fits compares lines, where "..." stands for any number of them, or for the rest of one.
func fits(got, want []string) bool {
	switch {
	case len(want) == 0:
		return len(got) == 0
	case strings.TrimSpace(want[0]) == "...":
		return fits(got, want[1:]) || len(got) > 0 && fits(got[1:], want)
	}
	start, open := strings.CutSuffix(want[0], " ...")
	return len(got) > 0 && (got[0] == want[0] || open && strings.HasPrefix(got[0], start)) && fits(got[1:], want[1:])
}

func TestTheCommandsInTheDocsPrintWhatIsShown(t *testing.T) {
	eachPage(t, func(t *testing.T, _, page string) {
		script, commands := sessionOf(page)
		if len(commands) == 0 {
			return
		}
		if _, err := exec.LookPath("jq"); err != nil && strings.Contains(script, "jq ") {
			t.Skip("install jq to run this page")
		}
		shell := exec.CommandContext(t.Context(), "sh", "-c", script)
		shell.Dir = t.TempDir()
		if err := os.CopyFS(filepath.Join(shell.Dir, "corpus"), os.DirFS(root+"/corpus")); err != nil {
			t.Fatal(err)
		}
		printed, err := shell.CombinedOutput()
		outputs := strings.Split(string(printed), separator)
		if err != nil || len(outputs) != len(commands)+1 {
			t.Fatalf("%v:\n%s", err, printed)
		}
		for i, c := range commands {
			var lines []string
			for line := range strings.Lines(strings.TrimRight(outputs[i], "\n")) {
				lines = append(lines, strings.TrimSuffix(line, "\n"))
			}
			if !fits(lines, c.output) {
				t.Errorf("$ %s\nprints:\n%s\nand the page shows:\n%s", c.command, outputs[i], strings.Join(c.output, "\n"))
			}
		}
	})
}

// An sh block holds what needs more than Go, such as a real agent.
func TestTheOtherCommandsInTheDocsAreInACIScript(t *testing.T) {
	scripts, _ := filepath.Glob(root + "/.ci/*")
	more, _ := filepath.Glob("testdata/script/*")
	var all strings.Builder
	for _, path := range append(scripts, more...) {
		text, _ := os.ReadFile(path) // A folder holds no command.
		all.Write(text)
	}
	eachPage(t, func(t *testing.T, path, page string) {
		for _, block := range fence.FindAllStringSubmatch(page, -1) {
			for line := range strings.Lines(block[3]) {
				command, comment, _ := strings.Cut(line, " #")
				if (filepath.Base(path) == "drive.md" || filepath.Base(path) == "trim.md") && strings.HasPrefix(comment, " exit ") {
					continue // .ci/agents takes these from the page itself.
				}
				if block[1] == "sh" && block[2] == "" && !strings.Contains(all.String(), strings.TrimSpace(command)) {
					t.Errorf("no script runs: %s", line)
				}
			}
		}
	})
}

func TestTheLinksInTheDocsLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:]+)(?:#[^)]*)?\)`)
	eachPage(t, func(t *testing.T, path, page string) {
		for _, found := range link.FindAllStringSubmatch(fence.ReplaceAllString(page, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), found[1])); err != nil {
				t.Error(err)
			}
		}
	})
}
