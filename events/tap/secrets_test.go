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
		{serverToClient, `{"id":4,"error":{"message":"401 from https://api.example/v1?SECRET at noon"}}`},
		{clientToServer, `{"id":5,"method":"fs/readFile","params":{"path":"SECRET"}}`},
		{serverToClient, `{"id":5,"result":{"dataBase64":"SECRET"}}`},
		{serverToClient, `{"id":"never asked","result":{"text":"SECRET"}}`},
		{clientToServer, `{"id":"\u00e9","method":"thread/increment_elicitation","params":{"threadId":"t"}}`},
		{serverToClient, `{"id":"é","result":{"thread":{"gitInfo":{"originUrl":"https://SECRET@git.example/r.git","branch":"a?b"}}}}`},
		{clientToServer, `{"method":"turn/steer","params":{"input":[{"text":"see https://u:p@a.example/?q=1"}],"responsesapiClientMetadata":{"k":"SECRET"}}}`},
		{clientToServer, `{"method":"thread/realtime/start","params":{"threadId":"t","transport":{"type":"webrtc","sdp":"SECRET"}}}`},
		{serverToClient, `{"method":"thread/realtime/sdp","params":{"threadId":"t","sdp":"SECRET"}}`},
		{serverToClient, `{"method":"item/commandExecution/terminalInteraction","params":{"threadId":"t","stdin":"SECRET"}}`},
		{serverToClient, `{"method":"warning","params":{"threadId":"t","message":"lost wss://SECRET@a.example/#SECRET"}}`},
	} {
		got, err := s.clear(line.dir, []byte(line.message))
		if want := strings.ReplaceAll(line.message, "SECRET", "[redacted]"); err != nil || string(got) != want {
			t.Errorf("got %s (%v)\nwant %s", got, err, want)
		}
	}
}

// The methods are from the schemas of Codex 0.128.0 and 0.177.3, one or more of each family.
func TestOnlyTheConversationIsKept(t *testing.T) {
	for want, methods := range map[string]string{
		"kept": `initialize thread/start thread/resume thread/rollback thread/revert thread/inject_items thread/queue/add thread/goal/set
			thread/shellCommand thread/realtime/appendText turn/start review/start hook/completed item/completed item/tool/call
			item/fileChange/requestApproval execCommandApproval serverRequest/resolved error warning`,
		redacted: `fs/writeFile fs/changed process/spawn process/writeStdin process/outputDelta command/exec command/exec/write
			environment/add marketplace/add plugin/share/save app/read skills/config/write userVerification/verify device/key/sign
			externalAgentConfig/import config/batchWrite configWarning modelProvider/config/write remoteControl/enable feedback/upload
			mcpServer/tool/call mcpServer/resource/read mcpServer/elicitation/request fuzzyFileSearch project/import attestation/generate
			accountSession/switch server/diagnostics thread/attachment/add thread/memory/read thread/realtime/appendAudio
			thread/realtime/outputAudio/delta item/tool/requestUserInput a/method/of/a/later/release`,
	} {
		for method := range strings.FieldsSeq(methods) {
			var s secrets
			asked, _ := s.clear(clientToServer, []byte(`{"id":1,"method":"`+method+`","params":{"a":["kept"]}}`))
			answered, _ := s.clear(serverToClient, []byte(`{"id":1,"result":"kept"}`))
			if !strings.Contains(string(asked), want) || !strings.Contains(string(answered), want) {
				t.Errorf("got %s and %s, want %q in each", asked, answered, want)
			}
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
