package mock

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

const compactPrompt = "Summarise."

// plainDialect is a host with no boilerplate.
type plainDialect struct{}

func (plainDialect) AsksForSummary(_, last string) bool { return last == compactPrompt }

func (plainDialect) Sort(item Item) []Item { return []Item{item} }

func start(t *testing.T) *Model {
	t.Helper()
	m, err := Start(plainDialect{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.Close() })
	return m
}

func post(t *testing.T, m *Model, path, body string) string {
	response, err := http.Post(m.URL+path, "application/json", strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.Status + "\n" + string(text)
}

func user(text string) string { return fmt.Sprintf(`{"role":"user","content":%q}`, text) }

func body(items ...string) string {
	list := strings.Join(items, ",")
	return fmt.Sprintf(`{"system":%q,"input":[%s],"messages":[%s]}`, Instructions, list, list)
}

func TestRequestsAndAnswers(t *testing.T) {
	p1, p2 := user(PromptText("p1")), user(PromptText("p2"))
	turn := func(id string, moves ...Move) Script { return Script{Prompt: PromptText(id), Moves: moves} }
	call := Move{Calls: []Call{{Name: "read"}}}
	for _, c := range []struct {
		name, path, body string
		script           Script
		request, answer  string
	}{
		{"reply", "/v1/responses", body(p1, p2), turn("p2"), "turn [p1 p2]", `"text":"Reply [r1]."`},
		{"late request", "/v1/responses", body(p1), turn("p2", call), "aside [p1]", `"text":"Reply [r1]."`},
		{"side request", "/v1/messages", `{"messages":[` + p1 + `]}`, turn("p1"), "aside [p1]", "message_stop"},
		{"subagent", "/v1/messages", body(p1, user(Errand)), turn("p1"), "aside [p1]", "message_stop"},
		{"echoed prompt", "/v1/responses", body(`{"role":"assistant","content":"[p1] [r7]"}`, p2), turn("p2"), "turn [r7 p2]", "Reply"},
		{"overflow", "/v1/responses", body(p1), turn("p1", Move{Overflow: true}), "turn [p1]", `"input_tokens":185000`},
		{"API error", "/v1/messages", body(p1), turn("p1", Move{Status: 500}), "turn [p1]", "500 Internal"},
		{"reasoning", "/v1/messages", body(p1), turn("p1", Move{Think: true}), "turn [p1]", "signature_delta"},
		{
			"function call", "/v1/responses", body(p1, `{"type":"function_call","call_id":"a"}`, `{"type":"function_call_output","call_id":"b"}`),
			turn("p1", call), "turn [p1 a b-result]", `"call_id":"call_1a"`,
		},
		{
			"tool use", "/v1/messages?beta=true",
			body(p1, `{"role":"assistant","content":[{"type":"tool_use","id":"a"}]}`, `{"role":"user","content":[{"type":"tool_result","tool_use_id":"a"}]}`),
			turn("p1", call), "turn [p1 a a-result]", `"stop_reason":"tool_use"`,
		},
		{"local compaction", "/v1/responses", body(p1, user(compactPrompt)), Script{}, "compaction [p1]", `"text":"Summary [s1]`},
		{"compaction trigger", "/v1/responses", body(p1, `{"type":"compaction_trigger"}`), Script{}, "compaction [p1]", `"encrypted_content":"Summary [s1]`},
		{"compaction endpoint", "/v1/responses/compact", body(p1), Script{}, "compaction [p1]", PromptText("p1")},
		{"tagged summary", "/v1/messages", body(p1, user(compactPrompt)), Script{}, "compaction [p1]", "<summary>Summary [s1]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := start(t)
			m.Play(c.script)
			answer := post(t, m, c.path, c.body)
			r := m.Requests()[0]
			if got := fmt.Sprintf("%s %v", r.Kind, IDs(r.Context)); got != c.request || !strings.Contains(answer, c.answer) {
				t.Errorf("recorded %s and answered\n%s", got, answer)
			}
		})
	}
}

func TestASummaryStandsForAllThatWentIntoIt(t *testing.T) {
	m := start(t)
	post(t, m, "/v1/responses", body(user(PromptText("p1")), user(compactPrompt)))
	post(t, m, "/v1/responses", body(user(summaryText("s1")), user(PromptText("p2")), user(compactPrompt)))
	post(t, m, "/v1/responses", body(user(summaryText("s2")), user(PromptText("p3"))))
	if r := m.Requests()[2]; fmt.Sprint(r.Prompts, r.Summarised) != "[p3] [p1 p2]" {
		t.Errorf("got %v and a summary of %v", r.Prompts, r.Summarised)
	}
}

func TestAHeldRequestIsAnsweredOnRelease(t *testing.T) {
	m := start(t)
	held, answered := make(chan struct{}), make(chan string, 1)
	m.Play(Script{Prompt: PromptText("p1"), Hold: func() { close(held) }})
	go func() { answered <- post(t, m, "/v1/responses", body(user(PromptText("p1")))) }()
	<-held
	post(t, m, "/v1/responses", `{"input":[`+user("an aside is not held")+`]}`)
	if len(answered) > 0 {
		t.Fatal("answered before the release")
	}
	m.Release()
	if answer := <-answered; !strings.Contains(answer, "response.completed") {
		t.Errorf("got %s", answer)
	}
}

func TestAnythingElseIsRefused(t *testing.T) {
	m := start(t)
	if got := post(t, m, "/v1/messages", "{"); !strings.HasPrefix(got, "400") {
		t.Errorf("torn request: %s", got)
	}
	if got := post(t, m, "/v1/models", "{}"); !strings.HasPrefix(got, "404") {
		t.Errorf("unknown path: %s", got)
	}

	behind := start(t)
	proxy, _ := url.Parse(m.URL)
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
	response, err := client.Post(behind.URL+"/v1/responses", "", strings.NewReader("{"))
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if n := len(m.Requests()) + len(behind.Requests()); n != 0 || response.StatusCode == http.StatusOK {
		t.Errorf("as a proxy it answered %s, and %d requests were recorded", response.Status, n)
	}
}
