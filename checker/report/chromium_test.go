package report_test

import (
	"bufio"
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/checker/report"
)

// chromium talks to a headless browser over its DevTools pipe.
type chromium struct {
	commands, pipe *os.File
	replies        *bufio.Reader
	calls          int
}

type params = map[string]any

func startChromium(t *testing.T) *chromium {
	program, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil && os.Getenv("CHROMIUM") == "" {
		t.Skip("to test the page in a browser, put chromium on PATH or name its program in $CHROMIUM")
	}
	profile := must(os.MkdirTemp("", "reentry-chromium"))
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	theirCommands, commands, _ := os.Pipe()
	replies, theirReplies, _ := os.Pipe()
	defer theirCommands.Close()
	defer theirReplies.Close()
	browser := exec.Command(must(program, err), args...)
	browser.ExtraFiles = []*os.File{theirCommands, theirReplies}
	if err := browser.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// The browser quits when its pipe closes. Its helpers may write to the profile a little longer.
		defer time.AfterFunc(30*time.Second, func() { _ = browser.Process.Kill() }).Stop()
		commands.Close()
		_ = browser.Wait()
		replies.Close()
		os.RemoveAll(profile)
	})
	return &chromium{commands: commands, pipe: replies, replies: bufio.NewReader(replies)}
}

// tab is one open page. A script error, a breach of the page's policy or a request fails its test.
type tab struct {
	*chromium
	t                *testing.T
	session, address string
	loaded           bool
}

func (c *chromium) open(t *testing.T, d report.Document, width int) *tab {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, []byte(render(t, d, "html")), 0o600); err != nil {
		t.Fatal(err)
	}
	p := &tab{chromium: c, t: t, address: "file://" + file}
	target := p.call("Target.createTarget", params{"url": "about:blank"}).TargetID
	p.session = p.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).SessionID
	t.Cleanup(func() { p.call("Target.closeTarget", params{"targetId": target}) })
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		p.call(domain+".enable", nil)
	}
	p.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	p.call("Page.navigate", params{"url": p.address})
	for !p.loaded {
		p.receive()
	}
	return p
}

type reply struct {
	TargetID  string         `json:"targetId"`
	SessionID string         `json:"sessionId"`
	Exception jsontext.Value `json:"exceptionDetails"`
	Result    struct {
		Value string `json:"value"`
	} `json:"result"`
}

type message struct {
	ID      int            `json:"id"`
	Method  string         `json:"method"`
	Session string         `json:"sessionId"`
	Params  jsontext.Value `json:"params"`
	Error   jsontext.Value `json:"error"`
	Reply   reply          `json:"result"`
}

func (p *tab) call(method string, arguments params) reply {
	p.t.Helper()
	p.calls++
	command := params{"id": p.calls, "method": method, "params": arguments}
	if p.session != "" {
		command["sessionId"] = p.session
	}
	must(p.commands.Write(append(must(json.Marshal(command)), 0)))
	for {
		if m := p.receive(); m.ID == p.calls && (m.Error != nil || m.Reply.Exception != nil) {
			p.t.Fatalf("%s %v: %s%s", method, arguments, m.Error, m.Reply.Exception)
		} else if m.ID == p.calls {
			return m.Reply
		}
	}
}

func (p *tab) receive() (m message) {
	p.t.Helper()
	_ = p.pipe.SetReadDeadline(time.Now().Add(3 * time.Minute))
	text, err := p.replies.ReadBytes(0)
	if err == nil {
		err = json.Unmarshal(text[:len(text)-1], &m, jsontext.AllowInvalidUTF8(true))
	}
	switch {
	case err != nil:
		p.t.Fatalf("reading from the browser: %v", err)
	case m.Session != p.session:
	case m.Method == "Page.loadEventFired":
		p.loaded = true
	case m.Method == "Runtime.exceptionThrown",
		m.Method == "Log.entryAdded" && bytes.Contains(m.Params, []byte(`"level":"error"`)),
		m.Method == "Network.requestWillBeSent" && !bytes.Contains(m.Params, []byte(`"url":"`+p.address)):
		p.t.Errorf("%s: %s", m.Method, m.Params)
	}
	return m
}

// press types keys as a user would.
func (p *tab) press(keys ...string) {
	p.t.Helper()
	codes := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27}
	for _, key := range keys {
		down := params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": codes[key]}
		if len(key) == 1 {
			down["text"] = key
		} else if key == "Enter" {
			down["text"] = "\r"
		}
		p.call("Input.dispatchKeyEvent", down)
		p.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": codes[key]})
	}
}

// click presses the mouse half way down an element, and a share of the way across.
func (p *tab) click(selector string, across float64) {
	p.t.Helper()
	var box struct{ X, Y, Width, Height float64 }
	if err := json.Unmarshal([]byte(p.eval("JSON.stringify(document.querySelector(`"+selector+"`).getBoundingClientRect())")), &box, json.MatchCaseInsensitiveNames(true)); err != nil {
		p.t.Fatal(err)
	}
	for _, action := range []string{"mousePressed", "mouseReleased"} {
		p.call("Input.dispatchMouseEvent", params{"type": action, "x": box.X + across*box.Width, "y": box.Y + box.Height/2, "button": "left", "clickCount": 1})
	}
}

// eval returns a JavaScript expression as text, once the page has drawn.
func (p *tab) eval(expression string) string {
	p.t.Helper()
	return p.call("Runtime.evaluate", params{"expression": "new Promise(requestAnimationFrame).then(() => String(" + expression + "))", "awaitPromise": true}).Result.Value
}

func (p *tab) want(expression, want string) {
	p.t.Helper()
	if got := p.eval(expression); got != want {
		p.t.Errorf("%s\n got %q\nwant %q", expression, got, want)
	}
}

// wantText compares the visible text of the elements that match, joined by " | ".
func (p *tab) wantText(selector, want string) {
	p.t.Helper()
	p.want("[...document.querySelectorAll(`"+selector+"`)].filter((e) => e.checkVisibility()).map((e) => e.innerText.replace(/\\s+/g, ' ').trim()).join(' | ')", want)
}
