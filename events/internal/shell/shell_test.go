package shell_test

import (
	"testing"

	"github.com/reentry/reentry/events/internal/shell"
)

func TestOnlyWellKnownCommandsOnlyRead(t *testing.T) {
	for want, scripts := range map[bool][]string{
		true: {
			"ls", " ls -l", "ls;pwd -P", "ls\npwd -P", "git diff | head", "git -C app status", "rg -n 'a>b|$' .", `grep "a;b" c`,
			"/bin/bash -c ls", `/bin/bash -lc 'cat a && wc -l b'`, "/usr/bin/sed -n 1,20p a", "find . -name a", "git branch -a",
		},
		false: {
			"", " ", "make all", "git push", "git branch -D a", "ls && rm x", "ls & rm x", "cat a > b", "cat $(rm x)", "cat `rm x`",
			`cat "$(rm x)"`, "git diff --output=x", "/bin/bash -c 'rm x'", "bash script.sh", "./ls", "sed -i s/a/b/ c", "sed -n 1w a",
			"find . -delete", "find . '-exec' rm {} +", "rg --pre=rm a", "cat 'a", `cat a\`, "X=1 ls", "uniq a b",
			"ls # it's\nrm x # it's", "cat <<A\nit's\nA\nrm x # '", "find . -{delete,print}",
		},
	} {
		for _, script := range scripts {
			if got := shell.OnlyReads(script); got != want {
				t.Errorf("%q only reads: %v, want %v", script, got, want)
			}
		}
	}
}
