//go:build unix

package drive

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reentry/reentry/properties/drive/internal/mock"
)

// TestMain puts the fake agents on the PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"sound":         (&fake{}).serve,
		"forgets-undo":  (&fake{forgetsUndo: true}).serve,
		"forgets-once":  (&fake{forgetsOnce: true}).serve,
		"new-loader":    (&fake{restoresLastOnly: true}).serve,
		"dies-at-undo":  (&fake{diesAtUndo: true}).serve,
		"refuses-undo":  (&fake{refusesUndo: true}).serve,
		"stalls-always": (&fake{stalls: true}).serve,
	})
}

// fake is as much of `codex app-server` as prompts, undos and restarts need.
type fake struct {
	forgetsUndo, forgetsOnce, restoresLastOnly, diesAtUndo, refusesUndo, stalls bool

	thread string
	log    *os.File
	// history has a prompt and its reply for each turn.
	history []message
}

type message struct {
	Type    string              `json:"type"`
	Role    string              `json:"role"`
	Content []map[string]string `json:"content"`
}

type object = map[string]any

const fakeThread = "01a2ad0c-b48e-7253-9b13-0b79faef27ec"

// outside is a file beside the sandboxes, which the test and all runs can see.
func outside(name string) string { return filepath.Join(os.Getenv("HOME"), "..", "..", name) }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func (f *fake) serve() {
	if os.Args[1] != "app-server" {
		fmt.Println("codex-cli 0.153.4")
		return
	}
	// The lock is free only when this process and its child are both gone.
	lock := must(os.OpenFile(outside("alive"), os.O_CREATE, 0o600))
	child := exec.Command("sleep", "3600")
	child.ExtraFiles = []*os.File{lock}
	must(0, syscall.Flock(int(lock.Fd()), syscall.LOCK_SH))
	must(0, child.Start())

	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     int    `json:"id"`
			Method string `json:"method"`
			Params struct {
				Thread string              `json:"threadId"`
				Turns  int                 `json:"numTurns"`
				Input  []map[string]string `json:"input"`
			} `json:"params"`
		}
		must(0, json.Unmarshal(lines.Bytes(), &request))
		switch request.Method {
		case "initialized":
			continue
		case "thread/start":
			f.thread = fakeThread
			f.store("session_meta", object{"id": fakeThread, "cli_version": "0.153.4"})
		case "thread/resume":
			f.thread = request.Params.Thread
			f.load()
		case "thread/rollback":
			if f.refusesUndo {
				send(os.Stdout, object{"id": request.ID, "error": object{"message": "no such method"}})
				continue
			}
			f.undo(request.Params.Turns)
		case "turn/start":
			f.turn(request.Params.Input[0]["text"])
		}
		send(os.Stdout, object{"id": request.ID, "result": object{"thread": object{"id": f.thread, "turns": f.history}}})
	}
}

func send(w io.Writer, message object) { fmt.Fprintf(w, "%s\n", must(json.Marshal(message))) }

func rollout(thread string) string {
	sessions := filepath.Join(os.Getenv("CODEX_HOME"), "sessions")
	if stored := must(filepath.Glob(filepath.Join(sessions, "*/*/*/*"+thread+".jsonl"))); stored != nil {
		return stored[0]
	}
	return filepath.Join(sessions, "2026", "01", "01", "rollout-2026-01-01T00-00-00-"+thread+".jsonl")
}

// store keeps the file open, as Codex does, so it goes on writing to one that was replaced.
func (f *fake) store(kind string, payload any) {
	if f.log == nil {
		must(0, os.MkdirAll(filepath.Dir(rollout(f.thread)), 0o700))
		f.log = must(os.OpenFile(rollout(f.thread), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600))
	}
	send(f.log, object{"timestamp": time.Now().UTC(), "type": kind, "payload": payload})
}

func (f *fake) load() {
	for line := range bytes.Lines(must(os.ReadFile(rollout(f.thread)))) {
		var record struct {
			Payload struct {
				message
				Turns int `json:"num_turns"`
			} `json:"payload"`
		}
		must(0, json.Unmarshal(line, &record))
		f.keep(len(f.history) - 2*record.Payload.Turns)
		if record.Payload.Role != "" {
			f.history = append(f.history, record.Payload.message)
		}
	}
	if f.restoresLastOnly {
		f.history = f.history[max(len(f.history)-2, 0):]
	}
}

func (f *fake) keep(messages int) { f.history = f.history[:max(messages, 0)] }

func (f *fake) say(role, partType, text string) {
	said := message{"message", role, []map[string]string{{"type": partType, "text": text}}}
	f.history = append(f.history, said)
	f.store("response_item", said)
}

func (f *fake) undo(turns int) {
	if f.diesAtUndo {
		log.Fatal("out of disk")
	}
	f.keep(len(f.history) - 2*turns)
	if !f.forgetsUndo && (!f.forgetsOnce || os.Mkdir(outside("forgot"), 0o700) != nil) {
		f.store("event_msg", object{"type": "thread_rolled_back", "num_turns": turns})
	}
}

func (f *fake) turn(text string) {
	if f.stalls {
		must(0, os.WriteFile(outside("stalled"), nil, 0o600))
		time.Sleep(time.Hour)
	}
	id := "turn-" + rand.Text()
	send(os.Stdout, object{"method": "turn/started", "params": object{"turn": object{"id": id}}})
	f.store("event_msg", object{"type": "task_started", "turn_id": id})
	f.say("user", "input_text", text)
	f.store("event_msg", object{"type": "user_message", "message": text})

	config := must(os.ReadFile(filepath.Join(os.Getenv("CODEX_HOME"), "config.toml")))
	url := string(regexp.MustCompile(`http://\S+/v1`).Find(config)) + "/responses"
	var body strings.Builder
	send(&body, object{"instructions": mock.Instructions, "input": f.history})
	response, err := http.Post(url, "application/json", strings.NewReader(body.String()))
	must(0, err)
	defer response.Body.Close()
	f.say("assistant", "output_text", string(regexp.MustCompile(`Reply \[r\d+\]\.`).Find(must(io.ReadAll(response.Body)))))

	f.store("event_msg", object{"type": "task_complete", "turn_id": id})
	send(os.Stdout, object{"method": "turn/completed", "params": object{"turn": object{"id": id, "status": "completed"}}})
}
