package hook

import (
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events"
)

// signature starts each answer. A host logs the reason for a denial as the call's
// result, where the signature shows that the call never ran.
const signature = "reentry guard: "

// Answer is what a hook says. The zero Answer says nothing. No Answer allows an
// action, since that would skip the host's own permission prompt.
type Answer struct {
	// Stop refuses the action, where the host lets a hook do so.
	Stop bool
	// Message goes to the model if a call is refused, and otherwise to the user.
	Message string
}

type output struct {
	Message    string      `json:"systemMessage,omitzero"`
	Decision   string      `json:"decision,omitzero"`
	Reason     string      `json:"reason,omitzero"`
	Continue   *bool       `json:"continue,omitzero"`
	StopReason string      `json:"stopReason,omitzero"`
	Permission *permission `json:"hookSpecificOutput,omitzero"`
}

type permission struct {
	Moment   Moment `json:"hookEventName"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
}

// CanStop reports whether the host lets a hook refuse what is about to happen. If
// the input was not understood, it is worth a try.
func (in *Input) CanStop() bool {
	return in.Moment == "" || in.Moment == BeforeCall || in.Moment == BeforePrompt || in.Moment == SessionStart && in.host().stopsAtStart()
}

// Reply writes an answer for the host. The hook must then exit with status 0.
func (in *Input) Reply(w io.Writer, answer Answer) error {
	if answer.Message == "" {
		return nil
	}
	var out output
	switch message := signature + answer.Message; {
	case !answer.Stop || !in.CanStop():
		out.Message = message
	case in.Moment == BeforeCall:
		out.Permission = &permission{BeforeCall, "deny", message}
	case in.Moment == SessionStart:
		out.Continue, out.StopReason, out.Message = new(false), message, message
	default:
		out.Decision, out.Reason = "block", message
	}
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true)), out)
}

// Refused reports whether a tool's result says that its call was denied, and so never ran.
func Refused(result *events.Event) bool {
	if result.Reason == "denied" {
		return true
	}
	// A script of Codex succeeds although a call that it made was denied.
	if result.OK && result.Name != codexScript {
		return false
	}
	fetched := *result
	fetched.Measure()
	return strings.Contains(fetched.Text, signature)
}
