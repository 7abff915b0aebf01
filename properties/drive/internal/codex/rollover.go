package codex

import (
	"encoding/base64"
	"fmt"
	"time"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

func (adapter) RollOver() []mock.Move {
	const note = "checkpoint.md"
	return []mock.Move{
		{Calls: []mock.Call{{Namespace: "notes", Name: "write_file", Arguments: object{"path": note, "text": "Go on with the test task."}, Means: events.CheckpointSaved}}},
		{Calls: []mock.Call{{Name: "new_context", Arguments: object{}}}, Switch: true},
		{Calls: []mock.Call{{Namespace: "notes", Name: "read_file", Arguments: object{"path": note}, Means: events.CheckpointRestored}}},
	}
}

// dummyLogin returns an auth.json of the right shape, which only the mock would take.
func dummyLogin() []byte {
	claims := fmt.Appendf(nil, `{"https://api.openai.com/auth":{"chatgpt_plan_type":"pro","chatgpt_account_id":%q,"chatgpt_user_id":"dummy"}}`, mock.Account)
	token := "e30." + base64.RawURLEncoding.EncodeToString(claims) + ".dummy"
	return fmt.Appendf(nil, `{"auth_mode":"chatgpt","tokens":{"id_token":%q,"access_token":"dummy","refresh_token":"dummy","account_id":%q},"last_refresh":%q}`,
		token, mock.Account, time.Now().UTC().Format(time.RFC3339))
}
