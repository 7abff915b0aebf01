package tap

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/reentry/reentry/events/jsonl"
)

type direction string

const (
	clientToServer direction = "c2s"
	serverToClient direction = "s2c"
	aboutServer    direction = "meta"
)

// maxMessage leaves room for the envelope in the longest line that can be read back.
const maxMessage = jsonl.MaxLine - 1<<10

// meta is a message of the tap's own.
type meta struct {
	Event string `json:"event"`
	// Alone says that no other tap has the log, so all earlier processes have ended.
	Alone  bool `json:"alone,omitzero"`
	Code   *int `json:"code,omitzero"`
	Signal int  `json:"signal,omitzero"`
	Bytes  int  `json:"bytes,omitzero"`
}

// log is the file that a tap appends to.
type log struct {
	mu sync.Mutex
	// file is nil once logging has failed or ended.
	file   *os.File
	stderr io.Writer
	// process is random, since taps that share a file cannot agree on a number.
	// It fits the integers of every JSON parser.
	process int64
	secrets secrets
}

func openLog(path string, stderr io.Writer) *log {
	l := &log{stderr: stderr, process: 1 + rand.Int64N(1<<53-1)}
	var err error
	if l.file, err = os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		err = prepare(l.file)
	}
	if err != nil {
		l.fail(err)
		return l
	}
	share(l.file, func(alone bool) { l.note(meta{Event: "spawn", Alone: alone}) })
	return l
}

// prepare makes an existing file private, and ends a line that a crash cut short.
func prepare(file *os.File) error {
	before, err := file.Stat()
	if err != nil {
		return err
	}
	if !before.Mode().IsRegular() {
		// A pipe that fills up would stall the client.
		return fmt.Errorf("%s is not a regular file", file.Name())
	}
	if err := file.Chmod(0o600); err != nil || before.Size() == 0 {
		return err
	}
	// Linux shows a line page by page while another tap writes it, so it can look cut short.
	// Chmod waits for that write. If the file has grown since, that tap ends the line itself.
	after, err := file.Stat()
	if err != nil || after.Size() != before.Size() {
		return err
	}
	var last [1]byte
	if _, err = file.ReadAt(last[:], after.Size()-1); err == nil && last[0] != '\n' {
		_, err = file.WriteString("\n")
	}
	return err
}

func (l *log) fail(cause error) {
	fmt.Fprintf(l.stderr, "reentry: the server goes on without a log: %v\n", cause)
	l.file.Close()
	l.file = nil
}

func (l *log) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.file.Close()
	l.file = nil
}

func (l *log) exit(state *os.ProcessState) {
	if number := signalOf(state); number != 0 {
		l.note(meta{Event: "exit", Signal: number})
	} else {
		l.note(meta{Event: "exit", Code: new(state.ExitCode())})
	}
}

func (l *log) note(m meta) {
	message, _ := json.Marshal(m) // Its fields always encode.
	l.write(aboutServer, message)
}

// write appends a line in one call, which keeps it whole beside those of other taps.
func (l *log) write(dir direction, message []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return
	}
	now := time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	if _, err := fmt.Fprintf(l.file, `{"ts":%q,"proc":%d,"dir":%q,"msg":%s}`+"\n", now, l.process, dir, message); err != nil {
		l.fail(err)
	}
}

// lineLog gathers the lines of one direction.
type lineLog struct {
	*log
	dir    direction
	line   []byte
	length int
}

func (l *log) lines(dir direction) *lineLog { return &lineLog{log: l, dir: dir} }

func (l *lineLog) add(piece []byte) {
	if l.length += len(piece); l.length <= maxMessage {
		l.line = append(l.line, piece...)
	}
	if bytes.HasSuffix(piece, []byte("\n")) {
		l.endLine()
	}
}

func (l *lineLog) endLine() {
	line, length := bytes.TrimSpace(l.line), l.length
	l.line, l.length = nil, 0
	if len(line) == 0 && length <= maxMessage {
		return
	}
	// A line that cannot be parsed cannot be cleared of secrets either.
	if message, err := l.secrets.clear(l.dir, line); err != nil {
		l.note(meta{Event: "unparsed", Bytes: length})
	} else {
		l.write(l.dir, message)
	}
}
