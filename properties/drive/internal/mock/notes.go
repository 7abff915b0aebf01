package mock

import (
	"net/http"

	"github.com/go-json-experiment/json"
)

// Account is the one ChatGPT account that the mock knows.
const Account = "dummy-account"

// serveNotes adds what Codex needs of the ChatGPT backend to roll over. No note is really kept.
func (m *Model) serveNotes(routes *http.ServeMux) {
	routes.Handle("POST /backend-api/codex/responses", m.handler(responses{}))
	routes.HandleFunc("GET /backend-api/wham/accounts/check", func(w http.ResponseWriter, r *http.Request) {
		writeJSON(w, object{"accounts": []object{{"id": Account, "workspace_backend_origin": "https://" + r.Host, "account_routing_override": "NO_CONSTRAINT"}}})
	})
	routes.HandleFunc("POST /backend-api/codex/alpha/notes/v2/thread_hint", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, object{"text": m.takeHint()})
	})
	routes.HandleFunc("POST /backend-api/codex/alpha/notes/v2/{call}", func(w http.ResponseWriter, r *http.Request) {
		writeJSON(w, object{"encrypted_output": "the outcome of " + r.PathValue("call")})
	})
}

// takeHint returns the text for the window that is just being opened, if one is.
func (m *Model) takeHint() (hint string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	hint, m.hint = m.hint, ""
	return hint
}

func writeJSON(w http.ResponseWriter, value object) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, value) // An agent that hung up is no fault of the mock.
}
