// Package child has what it takes to run someone else's program: to split its
// command line, to end it with all that it started, and to quote its last words.
package child

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/mattn/go-shellwords"
)

// ErrHung is the cause of an error that comes of waiting too long for a program.
var ErrHung = errors.New("the program hangs")

// Words splits a command at spaces, and minds quotes and backslashes as a shell does.
// It expands nothing, and refuses a pipe, a redirection or a second command.
func Words(command string) ([]string, error) {
	parser := shellwords.NewParser()
	words, err := parser.Parse(command)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the command %q has an open quote, or a bracket outside quotes", command)
	case parser.Position >= 0:
		return nil, fmt.Errorf("the command %q runs without a shell, so it cannot hold ; & | < or >: put it in a script, or in sh -c '...'", command)
	case len(words) == 0:
		return nil, errors.New("the command is empty")
	}
	return words, nil
}

// Tail keeps the end of what is written to it. It is safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	text []byte
}

const tailSize = 2000

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(len(t.text)-tailSize, 0):]
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

// Explain adds the tail to an error of a process, as the end of its standard error.
func (t *Tail) Explain(err error) error {
	stderr := strings.TrimSpace(t.String())
	if stderr == "" {
		return fmt.Errorf("%w; its stderr is empty", err)
	}
	return fmt.Errorf("%w; its stderr ends:\n  %s", err, strings.ReplaceAll(stderr, "\n", "\n  "))
}
