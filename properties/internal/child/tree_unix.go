//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Isolate gives the process a group of its own. One signal then reaches both a
// launcher and the agent behind it, and a Ctrl-C reaches neither.
func Isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// KillTree ends an isolated process and its children.
func KillTree(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // It fails only if the group is gone.
}
