//go:build unix

package tap

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// startTap returns a tap that has passed one message each way.
func startTap(t *testing.T, path string) *exec.Cmd {
	t.Helper()
	tap := exec.Command(os.Args[0], "tap", path, os.Args[0], "echo")
	input, _ := tap.StdinPipe()
	output, _ := tap.StdoutPipe()
	if err := tap.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { input.Close(); _ = tap.Wait() })
	fmt.Fprintln(input, "{}")
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return tap
}

func TestLinesAreLoggedAtOnceAndSignalsPass(t *testing.T) {
	path := tempLog(t)
	tap := startTap(t, path)
	wantMessages(t, path, serverToClient, "{}")
	_ = tap.Process.Signal(syscall.SIGTERM)
	_ = tap.Wait()
	if got := signalOf(tap.ProcessState); got != int(syscall.SIGTERM) {
		t.Errorf("the tap ended with %v", tap.ProcessState)
	}
	wantMessages(t, path, aboutServer, `{"event":"spawn"}`, `{"event":"exit","signal":15}`)
}

func TestSpawnSaysWhetherOtherTapsLive(t *testing.T) {
	path := tempLog(t)
	alone := func() bool {
		echo(t, path, "")
		lines := readLog(t, path)
		return strings.Contains(string(lines[len(lines)-2].Message), "alone")
	}
	first := startTap(t, path)
	if alone() {
		t.Error("a tap is alone beside a running one")
	}
	_ = first.Process.Kill()
	_ = first.Wait()
	if !alone() {
		t.Error("a tap is not alone after the other was killed")
	}
}

func TestEndsWithTheServerThoughItsChildLives(t *testing.T) {
	// The child holds the server's output open until the test lets go of the pipe.
	held, release, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	defer release.Close()
	var stdout strings.Builder
	ended, err := Run(tempLog(t), []string{"sh", "-c", "cat <&2 & echo {}"}, io.MultiReader(), &stdout, held)
	if err != nil || !ended.Success() || stdout.String() != "{}\n" {
		t.Errorf("got %q, %v, %v", stdout.String(), ended, err)
	}
}
