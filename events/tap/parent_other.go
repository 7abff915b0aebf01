//go:build !linux

package tap

import "syscall"

// dieWithParent has no means here. The server ends when it finds its input closed.
func dieWithParent() *syscall.SysProcAttr { return nil }
