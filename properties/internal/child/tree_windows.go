package child

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Isolate keeps a Ctrl-C from reaching the process.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// KillTree does nothing once the process has been waited for, since its id may
// then belong to another.
func KillTree(p *os.Process) {
	_ = p.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
	})
}
