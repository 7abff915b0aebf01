package tap

import (
	"bytes"
	"errors"
	"regexp"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/jsonl"
)

var (
	// secretMethod matches the calls whose text is left out whole, answers included.
	secretMethod = regexp.MustCompile(`(?i)^(account|config|attestation)|login|auth|pairing|elicitation|requestUserInput`)
	// secretField matches the fields whose text is left out of any message.
	secretField = regexp.MustCompile(`(?i)(token|secret|password|api_?key|access_?key|authorization|headers)$|^(config|env)$`)
)

// secrets takes credentials out of messages.
type secrets struct {
	// open holds the requests whose answers are secret.
	open sync.Map
}

type request struct {
	dir direction
	id  string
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
	secret := secretMethod.MatchString(head.Method.Text())
	switch {
	case head.Method == nil:
		_, secret = s.open.LoadAndDelete(request{opposite(dir), string(head.ID)})
	case secret && head.ID != nil:
		s.open.Store(request{dir, string(head.ID)}, nil)
	}
	return redact(message, secret)
}

func opposite(dir direction) direction {
	if dir == clientToServer {
		return serverToClient
	}
	return clientToServer
}

// redactor copies a message, and replaces the strings that are secret. Every other byte
// stays as it is.
type redactor struct {
	*jsontext.Decoder
	message, cleared []byte
	copied           int
	// whole makes all of the parameters, result or error secret.
	whole bool
}

func redact(message []byte, whole bool) ([]byte, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(message), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	r := redactor{Decoder: decoder, message: message, whole: whole}
	err := r.value(false)
	return append(r.cleared, message[r.copied:]...), err
}

func (r *redactor) value(secret bool) error {
	kind := r.PeekKind()
	if kind == '{' || kind == '[' {
		return r.members(kind, secret)
	}
	text, err := r.ReadValue()
	if secret && kind == '"' && err == nil {
		end := int(r.InputOffset())
		r.cleared = append(append(r.cleared, r.message[r.copied:end-len(text)]...), `"[redacted]"`...)
		r.copied = end
	}
	return err
}

func (r *redactor) members(kind jsontext.Kind, secret bool) error {
	_, err := r.ReadToken()
	for err == nil && r.PeekKind() != '}' && r.PeekKind() != ']' {
		name := ""
		if kind == '{' {
			raw, err := r.ReadValue()
			if err != nil {
				return err
			}
			name = jsonl.Raw(raw).Text()
		}
		isBody := r.StackDepth() == 1 && (name == "params" || name == "result" || name == "error")
		err = r.value(secret || r.whole && isBody || secretField.MatchString(name))
	}
	if err == nil {
		_, err = r.ReadToken()
	}
	return err
}
