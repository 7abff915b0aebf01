package jsonl

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Hosts write lone surrogates and repeated names, and read them back.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Raw is a JSON value left undecoded: text that no rule may need, or a field
// whose type varies. It points into its line, so it lives as long as its record.
type Raw []byte

// UnmarshalJSONFrom keeps the next value without copying it.
func (r *Raw) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	*r = Raw(value)
	return err
}

// Kind returns the JSON kind of the value, or 0 if it is absent.
func (r Raw) Kind() jsontext.Kind { return jsontext.Value(r).Kind() }

// Canonical returns the value in the one spelling of its meaning, or as it stands if it is not JSON.
func (r Raw) Canonical() string {
	value := jsontext.Value(strings.ToValidUTF8(string(r), "\uFFFD"))
	_ = value.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.AllowInvalidUTF8(true))
	return string(value)
}

// Decode unmarshals the value into target.
func (r Raw) Decode(target any) error {
	s := skimmers.Get().(*skimmer)
	err := s.decode(r, target)
	s.cursor, s.record = cursor{}, nil
	skimmers.Put(s)
	return err
}

// A skimmer is larger than most values that it decodes.
var skimmers = sync.Pool{New: func() any { return new(skimmer) }}

// Start returns the Text of the first bytes of a string, which spares decoding a long one.
// An escape that the cut splits is left out, or comes back as a replacement character.
func (r Raw) Start(bytes int) string {
	if len(r) <= bytes || r.Kind() != '"' {
		return r.Text()
	}
	text, _ := jsontext.AppendUnquote(nil, r[:bytes]) // It has no closing quote.
	return string(text)
}

// Text returns the value if it is a JSON string, and otherwise "".
func (r Raw) Text() string {
	if r.Kind() != '"' {
		return ""
	}
	if end := len(r) - 1; end > 0 && nextSpecial(r, 1) == end && utf8.Valid(r) {
		return string(r[1:end])
	}
	// The only error left is invalid UTF-8, which comes back replaced.
	text, _ := jsontext.AppendUnquote(emptyBuffer(), r)
	defer release(text)
	return string(text)
}
