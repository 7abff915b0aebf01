package browsertest

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// chromium talks to the browser over its DevTools pipe.
type chromium struct {
	commands, pipe *os.File
	replies        *bufio.Reader
	calls          int

	target, session, address string
	loaded                   bool
}

func startChromium(t *testing.T, program string) *chromium {
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--user-data-dir=" + newProfile(t),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	theirCommands, commands, err := os.Pipe()
	check(t, err)
	defer theirCommands.Close()
	replies, theirReplies, err := os.Pipe()
	check(t, err)
	defer theirReplies.Close()
	browser := exec.Command(program, args...)
	browser.ExtraFiles = []*os.File{theirCommands, theirReplies}
	check(t, browser.Start())
	t.Cleanup(func() {
		commands.Close() // The browser quits when its pipe closes.
		await(browser)
		replies.Close()
	})
	return &chromium{commands: commands, pipe: replies, replies: bufio.NewReader(replies)}
}

func (c *chromium) load(t *testing.T, address string, width int) {
	t.Helper()
	c.session, c.loaded = "", false
	c.address, _, _ = strings.Cut(address, "#")
	previous := c.target
	c.target = c.call(t, "Target.createTarget", params{"url": "about:blank"}).TargetID
	if previous != "" {
		c.call(t, "Target.closeTarget", params{"targetId": previous})
	}
	c.session = c.call(t, "Target.attachToTarget", params{"targetId": c.target, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		c.call(t, domain+".enable", nil)
	}
	c.call(t, "Emulation.setDeviceMetricsOverride", params{"width": width, "height": Height, "deviceScaleFactor": 1, "mobile": false})
	c.call(t, "Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": "dark"}}})
	c.call(t, "Page.navigate", params{"url": address})
	for !c.loaded {
		c.receive(t)
	}
}

func (c *chromium) press(t *testing.T, key string) {
	t.Helper()
	code := map[string]int{"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27}[key]
	down := params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code}
	if len(key) == 1 {
		down["text"] = key
	} else if key == "Enter" {
		down["text"] = "\r"
	}
	c.call(t, "Input.dispatchKeyEvent", down)
	c.call(t, "Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
}

func (c *chromium) click(t *testing.T, x, y int) {
	t.Helper()
	for _, action := range []string{"mousePressed", "mouseReleased"} {
		c.call(t, "Input.dispatchMouseEvent", params{"type": action, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

func (c *chromium) eval(t *testing.T, promise string) string {
	t.Helper()
	return c.call(t, "Runtime.evaluate", params{"expression": promise, "awaitPromise": true}).Result.Value
}

type devToolsReply struct {
	TargetID  string         `json:"targetId"`
	SessionID string         `json:"sessionId"`
	Exception jsontext.Value `json:"exceptionDetails"`
	Result    struct {
		Value string `json:"value"`
	} `json:"result"`
}

type devToolsMessage struct {
	ID      int            `json:"id"`
	Method  string         `json:"method"`
	Session string         `json:"sessionId"`
	Params  jsontext.Value `json:"params"`
	Error   jsontext.Value `json:"error"`
	Reply   devToolsReply  `json:"result"`
}

func (c *chromium) call(t *testing.T, method string, arguments params) devToolsReply {
	t.Helper()
	c.calls++
	command := params{"id": c.calls, "method": method, "params": arguments}
	if c.session != "" {
		command["sessionId"] = c.session
	}
	text, err := json.Marshal(command)
	check(t, err)
	_, err = c.commands.Write(append(text, 0))
	check(t, err)
	m := c.receive(t)
	for m.ID != c.calls {
		m = c.receive(t)
	}
	if m.Error != nil || m.Reply.Exception != nil {
		t.Fatalf("%s %v: %s%s", method, arguments, m.Error, m.Reply.Exception)
	}
	return m.Reply
}

func (c *chromium) receive(t *testing.T) (m devToolsMessage) {
	t.Helper()
	check(t, c.pipe.SetReadDeadline(time.Now().Add(patience)))
	text, err := c.replies.ReadBytes(0)
	check(t, err)
	check(t, json.Unmarshal(text[:len(text)-1], &m, jsontext.AllowInvalidUTF8(true)))
	switch {
	case m.Session != c.session:
	case m.Method == "Page.loadEventFired":
		c.loaded = true
	case m.Method == "Runtime.exceptionThrown",
		m.Method == "Log.entryAdded" && bytes.Contains(m.Params, []byte(`"level":"error"`)),
		m.Method == "Network.requestWillBeSent" && !bytes.Contains(m.Params, []byte(`"url":"`+c.address)):
		t.Errorf("%s: %s", m.Method, m.Params)
	}
	return m
}
