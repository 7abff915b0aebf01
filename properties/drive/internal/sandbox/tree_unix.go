//go:build unix

package sandbox

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the process a group of its own. One signal then reaches both a
// launcher and the agent behind it, and a Ctrl-C reaches neither.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killTree(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // It fails only if the group is gone.
}
