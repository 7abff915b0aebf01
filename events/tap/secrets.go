package tap

import (
	"errors"
	"regexp"
	"sync"

	"github.com/reentry/reentry/events/jsonl"
)

// secrecy says how much of a string is left out of the log.
type secrecy int

const (
	public secrecy = iota
	// addressed text loses the user, password and query of each URL in it.
	addressed
	secret
)

// These follow the schema that `codex app-server generate-json-schema --experimental` writes.
// The protocol grows by whole families of calls, so a method is secret unless it is listed.
var (
	conversationMethod = regexp.MustCompile(`^((thread|turn|item|review|hook|rawResponse(Item)?|serverRequest|codex/event)/.*` +
		`|initialized?|model/rerouted|(applyPatch|execCommand)Approval|(new|resume|fork|interrupt|archive)Conversation|sendUser(Message|Turn))$`)
	// asideMethod matches the calls of those families that carry something else.
	asideMethod  = regexp.MustCompile(`(?i)^thread/(attachment|memory/|realtime/.*audio)|requestUserInput|elicitation[/_]request|login|auth`)
	noticeMethod = regexp.MustCompile(`^(error|warning|guardianWarning|thread/realtime/error)$`)

	secretField = regexp.MustCompile(`(?i)(token|secret|password|api_?key|access_?key|authorization|headers)$` +
		`|^(config|env|sdp|stdin|extensions|_meta|responsesapiClientMetadata(Patch)?)$`)
	addressedField = regexp.MustCompile(`(?i)(url|uri)$|^error$`)
)

func secrecyOfMethod(method string) secrecy {
	switch {
	case noticeMethod.MatchString(method):
		return addressed
	case conversationMethod.MatchString(method) && !asideMethod.MatchString(method):
		return public
	}
	return secret
}

func secrecyOfField(name string) secrecy {
	switch {
	case secretField.MatchString(name):
		return secret
	case addressedField.MatchString(name):
		return addressed
	}
	return public
}

// secrets takes out of messages what is no part of the conversation.
type secrets struct {
	// open holds the secrecy of each request that awaits its answer.
	open sync.Map
}

type request struct {
	dir direction
	id  string
}

// requestOf spells an id in one way, since the two sides may escape it differently.
func requestOf(dir direction, id jsonl.Raw) request {
	if id.Kind() == '"' {
		return request{dir, `"` + id.Text()}
	}
	return request{dir, string(id)}
}

// clear returns a message in which each secret string is replaced.
func (s *secrets) clear(dir direction, message jsonl.Raw) ([]byte, error) {
	var head struct {
		ID     jsonl.Raw `json:"id"`
		Method jsonl.Raw `json:"method"`
	}
	if message.Kind() != '{' {
		return nil, errors.New("not a JSON object")
	}
	if err := message.Decode(&head); err != nil {
		return nil, err
	}
	body := secrecyOfMethod(head.Method.Text())
	switch {
	case head.Method == nil:
		if asked, ok := s.open.LoadAndDelete(requestOf(opposite(dir), head.ID)); ok {
			body = asked.(secrecy)
		}
	case head.ID != nil:
		// If two open requests share an id, the next answer may be to either.
		if earlier, ok := s.open.Swap(requestOf(dir, head.ID), body); ok {
			s.open.Store(requestOf(dir, head.ID), max(body, earlier.(secrecy)))
		}
	}
	return redact(message, body)
}

func opposite(dir direction) direction {
	if dir == clientToServer {
		return serverToClient
	}
	return clientToServer
}
