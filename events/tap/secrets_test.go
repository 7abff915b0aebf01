package tap

import (
	"strings"
	"testing"
)

func TestSecretsAreLeftOut(t *testing.T) {
	var s secrets
	// Each SECRET must be replaced, and every other byte kept.
	for _, line := range []struct {
		dir     direction
		message string
	}{
		{clientToServer, `{"id":1,"method":"account/login/start","params":{"type":"SECRET", "apiKey":"SECRET"}}`},
		{clientToServer, `{"params":{"key":["SECRET",3]},"method":"loginApiKey","id":"a"}`},
		{serverToClient, `{"id":1,"method":"item/commandExecution/requestApproval","params":{"command":"ls"}}`},
		{clientToServer, `{"id":1,"result":{"decision":"accept"}}`},
		{serverToClient, `{"id":1,"result":{"authUrl":"SECRET"}}`},
		{serverToClient, `{"id":"a","error":{"code":-32600,"message":"SECRET"}}`},
		{serverToClient, `{"id":2,"method":"account/chatgptAuthTokens/refresh","params":{}}`},
		{clientToServer, `{"id":2,"result":{"jwt":"SECRET"}}`},
		{serverToClient, `{"id":3,"method":"item/tool/requestUserInput","params":{}}`},
		{clientToServer, `{"id":3,"result":{"answers":["SECRET"]}}`},
		{clientToServer, `{"id":1,"method":"thread/start","params":{"cwd":"/app","config":{"a":{"b":"SECRET"}}}}`},
		{serverToClient, `{"id":1,"result":{"thread":{"id":"t"},"access\u0054oken":"SECRET","inputTokens":5}}`},
		{clientToServer, `{"id":4,"method":"turn/start","params":{"input":[{"text":"fix the login"}]}}`},
	} {
		got, err := s.clear(line.dir, []byte(line.message))
		if want := strings.ReplaceAll(line.message, "SECRET", "[redacted]"); err != nil || string(got) != want {
			t.Errorf("got %s (%v)\nwant %s", got, err, want)
		}
	}
}

func TestUnparsedLinesAreNotLogged(t *testing.T) {
	for _, line := range []string{`{"method":"account/login/start","params":{"apiKey":"SEC`, `[{"apiKey":"SECRET"}]`, `{} {"apiKey":"SECRET"}`} {
		if got, err := new(secrets).clear(clientToServer, []byte(line)); err == nil {
			t.Errorf("%s is logged as %s", line, got)
		}
	}
}
