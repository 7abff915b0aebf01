// Package browsertest opens pages in real, headless browsers and uses them as a person
// would. A Tab is the same in each browser; a driver speaks the browser's own protocol.
// The system's theme is dark in both.
package browsertest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

// patience bounds the wait for a browser, which is slow on a busy machine.
const patience = 3 * time.Minute

// Height is that of every window, in pixels.
const Height = 800

// params is an object in a browser's protocol.
type params = map[string]any

// driver works one window. A failure of the browser ends the test.
type driver interface {
	// load opens an address as a new document, in a window of this width.
	load(t *testing.T, address string, width int)
	press(t *testing.T, key string)
	click(t *testing.T, x, y int)
	// eval returns the string that a promise resolves to.
	eval(t *testing.T, promise string) string
}

// Browser is a running browser, for one test at a time.
type Browser struct{ driver driver }

// Each runs a test in Chromium and in Firefox, and skips it where the browser is missing.
func Each(t *testing.T, test func(*testing.T, Browser)) {
	t.Run("chromium", func(t *testing.T) {
		t.Parallel()
		test(t, Browser{startChromium(t, program(t, "CHROMIUM", "chromium"))})
	})
	t.Run("firefox", func(t *testing.T) {
		t.Parallel()
		test(t, Browser{startFirefox(t, program(t, "FIREFOX", "firefox-esr"))})
	})
}

func program(t *testing.T, variable, name string) string {
	path, err := exec.LookPath(cmp.Or(os.Getenv(variable), name))
	if err != nil && os.Getenv(variable) == "" {
		t.Skipf("to test the page in this browser, put %s on PATH or name its program in $%s", name, variable)
	}
	check(t, err)
	return path
}

// newProfile returns a folder for a browser's files. A browser's helpers may write
// to it for a moment after it quits, so the folder's removal may fail.
func newProfile(t *testing.T) string {
	profile, err := os.MkdirTemp("", "reentry-browser")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(profile) })
	return profile
}

// await waits for a browser that was told to quit, and kills one that does not.
func await(browser *exec.Cmd) {
	defer time.AfterFunc(30*time.Second, func() { _ = browser.Process.Kill() }).Stop()
	_ = browser.Wait() // How it ended is no part of any test.
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Tab is one open page. A script error fails its test. In Chromium, so does a request or a breach of the page's policy.
type Tab struct {
	t       *testing.T
	driver  driver
	address string
	width   int
}

// Open shows a page in a window of this width. Firefox makes it at least 500 pixels.
func (b Browser) Open(t *testing.T, page string, width int) *Tab {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(file, []byte(page), 0o600))
	p := &Tab{t, b.driver, "file://" + file, width}
	p.Load("")
	return p
}

// Load opens the page afresh, with a fragment such as "#summary" or none.
func (p *Tab) Load(fragment string) {
	p.t.Helper()
	p.driver.load(p.t, p.address+fragment, p.width)
}

// Press types keys, named as in KeyboardEvent.key.
func (p *Tab) Press(keys ...string) {
	p.t.Helper()
	for _, key := range keys {
		p.driver.press(p.t, key)
	}
}

// Type presses the key of each character.
func (p *Tab) Type(text string) {
	p.t.Helper()
	p.Press(strings.Split(text, "")...)
}

// Click scrolls to the start of an element's first line, and presses the mouse there.
func (p *Tab) Click(selector string) {
	p.t.Helper()
	p.ClickAt(selector, 0.1)
}

// ClickAt presses the mouse half way down an element, and a share of the way across.
func (p *Tab) ClickAt(selector string, across float64) {
	p.t.Helper()
	element := "document.querySelector(`" + selector + "`)"
	p.Eval(element + `.scrollIntoView({ block: "nearest", inline: "nearest" })`)
	var box struct{ X, Y, Width, Height float64 }
	check(p.t, json.Unmarshal([]byte(p.Eval("JSON.stringify("+element+".getClientRects()[0])")), &box, json.MatchCaseInsensitiveNames(true)))
	p.driver.click(p.t, int(box.X+across*box.Width), int(box.Y+box.Height/2))
}

// Go is the Back button with -1, and Forward with 1.
func (p *Tab) Go(by int) {
	p.t.Helper()
	p.driver.eval(p.t, fmt.Sprintf(`new Promise((done) => { addEventListener("hashchange", () => done(""), { once: true }); history.go(%d); })`, by))
}

// Eval returns a JavaScript expression as text, once the page has handled its events and drawn.
func (p *Tab) Eval(expression string) string {
	p.t.Helper()
	return p.driver.eval(p.t, "new Promise((done) => requestAnimationFrame(() => setTimeout(done))).then(() => String("+expression+"))")
}

// Want compares an expression with its right value.
func (p *Tab) Want(expression, want string) {
	p.t.Helper()
	if got := p.Eval(expression); got != want {
		p.t.Errorf("%s\n got %q\nwant %q", expression, got, want)
	}
}

// WantText compares the visible text of the elements that match, joined by " | ".
func (p *Tab) WantText(selector, want string) {
	p.t.Helper()
	p.Want("[...document.querySelectorAll(`"+selector+"`)].filter((e) => e.checkVisibility()).map((e) => e.innerText.replace(/\\s+/g, ' ').trim()).join(' | ')", want)
}

// WantInSight counts the elements that match and are neither scrolled away nor covered.
func (p *Tab) WantInSight(selector string, want int) {
	p.t.Helper()
	p.Want("[...document.querySelectorAll(`"+selector+"`)].filter((e) => { const box = e.getBoundingClientRect(); "+
		"return [box.top + 3, box.bottom - 3].every((y) => e.contains(document.elementFromPoint(box.left + 8, y))); }).length", fmt.Sprint(want))
}
