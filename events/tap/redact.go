package tap

import (
	"bytes"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events/jsonl"
)

const redacted = "[redacted]"

// The two places in an address that can hold a credential.
var (
	userInfo = regexp.MustCompile(`(://)[^/?#\s]+@`)
	query    = regexp.MustCompile(`(://[^?#\s]*[?#])\S+`)
)

// redactor copies a message, and replaces the strings that are secret. Every other byte
// stays as it is.
type redactor struct {
	*jsontext.Decoder
	message, cleared []byte
	copied           int
	// body is the least secrecy of the parameters, result or error.
	body secrecy
}

func redact(message []byte, body secrecy) ([]byte, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(message), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	r := redactor{Decoder: decoder, message: message, body: body}
	err := r.value(public)
	return append(r.cleared, message[r.copied:]...), err
}

func (r *redactor) value(level secrecy) error {
	kind := r.PeekKind()
	if kind == '{' || kind == '[' {
		return r.members(kind, level)
	}
	text, err := r.ReadValue()
	if level == public || kind != '"' || err != nil {
		return err
	}
	replacement := redacted
	if level == addressed {
		original := jsonl.Raw(text).Text()
		replacement = query.ReplaceAllString(userInfo.ReplaceAllString(original, "${1}"+redacted+"@"), "${1}"+redacted)
		if replacement == original {
			return nil
		}
	}
	end := int(r.InputOffset())
	r.cleared, err = jsontext.AppendQuote(append(r.cleared, r.message[r.copied:end-len(text)]...), replacement)
	r.copied = end
	return err
}

func (r *redactor) members(kind jsontext.Kind, level secrecy) error {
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
		inner := max(level, secrecyOfField(name))
		if r.StackDepth() == 1 && (name == "params" || name == "result" || name == "error") {
			inner = max(inner, r.body)
		}
		err = r.value(inner)
	}
	if err == nil {
		_, err = r.ReadToken()
	}
	return err
}
