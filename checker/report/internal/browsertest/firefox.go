package browsertest

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// firefoxSettings take any free port, keep the browser off the network, and make the system dark.
const firefoxSettings = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("layout.css.prefers-color-scheme.content-override", 0);
user_pref("fission.autostart", false);
`

// webDriverKeys has the code of each key that is no character.
var webDriverKeys = map[string]string{
	"Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011",
	"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015",
}

// firefox talks to the browser over Marionette, which carries WebDriver's commands as "LENGTH:JSON".
type firefox struct {
	connection net.Conn
	replies    *bufio.Reader
	width      int
}

func startFirefox(t *testing.T, program string) *firefox {
	profile := newProfile(t)
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600))
	browser := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	browser.Env = append(os.Environ(), "HOME="+profile)
	check(t, browser.Start())
	t.Cleanup(func() {
		_ = browser.Process.Signal(os.Interrupt) // It may have ended already.
		await(browser)
	})
	var port []byte
	for deadline := time.Now().Add(patience); len(port) == 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("Firefox did not start")
		}
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort")) // It is missing until then.
	}
	connection, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	check(t, err)
	t.Cleanup(func() { connection.Close() })
	f := &firefox{connection: connection, replies: bufio.NewReader(connection)}
	f.receive(t) // The greeting.
	f.call(t, "WebDriver:NewSession", params{"timeouts": params{"script": patience.Milliseconds()}})
	return f
}

func (f *firefox) load(t *testing.T, address string, width int) {
	t.Helper()
	f.call(t, "WebDriver:Navigate", params{"url": "about:blank"})
	if width != f.width {
		f.width = width
		f.call(t, "WebDriver:SetWindowRect", params{"width": width, "height": Height})
	}
	f.call(t, "WebDriver:Navigate", params{"url": address})
	f.eval(t, `Promise.resolve(addEventListener("error", (event) => { document.documentElement.dataset.failure = event.message; }))`)
}

func (f *firefox) press(t *testing.T, key string) {
	t.Helper()
	key = cmp.Or(webDriverKeys[key], key)
	f.act(t, "key", params{"type": "keyDown", "value": key}, params{"type": "keyUp", "value": key})
}

func (f *firefox) click(t *testing.T, x, y int) {
	t.Helper()
	f.act(t, "pointer", params{"type": "pointerMove", "x": x, "y": y}, params{"type": "pointerDown", "button": 0}, params{"type": "pointerUp", "button": 0})
}

func (f *firefox) act(t *testing.T, device string, actions ...params) {
	t.Helper()
	f.call(t, "WebDriver:PerformActions", params{"actions": []params{{"type": device, "id": device, "actions": actions}}})
}

func (f *firefox) eval(t *testing.T, promise string) string {
	t.Helper()
	script := "return " + promise + ".then((text) => ({ text, failure: document.documentElement.dataset.failure }))"
	var result struct {
		Value struct{ Text, Failure string }
	}
	reply := f.call(t, "WebDriver:ExecuteScript", params{"script": script, "args": []string{}})
	check(t, json.Unmarshal(reply, &result, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true)))
	if result.Value.Failure != "" {
		t.Fatalf("the page's script failed: %s", result.Value.Failure)
	}
	return result.Value.Text
}

// call sends [0, id, name, arguments], and gets [1, id, error, result].
func (f *firefox) call(t *testing.T, name string, arguments params) jsontext.Value {
	t.Helper()
	text, err := json.Marshal([]any{0, 1, name, arguments})
	check(t, err)
	_, err = fmt.Fprintf(f.connection, "%d:%s", len(text), text)
	check(t, err)
	var reply [4]jsontext.Value
	check(t, json.Unmarshal(f.receive(t), &reply, jsontext.AllowInvalidUTF8(true)))
	if reply[2].Kind() != 'n' {
		t.Fatalf("%s %v: %s", name, arguments, reply[2])
	}
	return reply[3]
}

func (f *firefox) receive(t *testing.T) []byte {
	t.Helper()
	check(t, f.connection.SetReadDeadline(time.Now().Add(patience)))
	var length int
	_, err := fmt.Fscanf(f.replies, "%d:", &length)
	check(t, err)
	text := make([]byte, length)
	_, err = io.ReadFull(f.replies, text)
	check(t, err)
	return text
}
