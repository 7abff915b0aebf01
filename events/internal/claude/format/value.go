package format

import (
	"bytes"
	"crypto/sha256"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/reentry/reentry/events/jsonl"
)

// ID identifies a row in 16 bytes. A name that is no UUID is hashed. The zero ID is no row.
type ID uuid.UUID

// IDOf returns the ID of a name.
func IDOf(name string) ID {
	id, _ := ParseID([]byte(name))
	return id
}

// RawID returns the ID in a JSON string. Any other value gives the zero ID.
func RawID(value jsonl.Raw) ID {
	id, _ := ParseID(unquoted(value))
	return id
}

func unquoted(value jsonl.Raw) []byte {
	if value.Kind() != '"' {
		return nil
	}
	return value[1 : len(value)-1]
}

// ParseID returns the ID of a name, and whether that is a UUID which String gives back.
func ParseID(name []byte) (id ID, isUUID bool) {
	if len(name) == 0 {
		return ID{}, false
	}
	parsed, err := uuid.ParseBytes(name)
	if err == nil && len(name) == 36 && isLowerCase(name) {
		return ID(parsed), true
	}
	sum := sha256.Sum256(name)
	return ID(sum[:16]), false
}

// isLowerCase takes a valid UUID, in which only a capital lacks the bit that a space has.
func isLowerCase(name []byte) bool {
	shared := byte(' ')
	for _, c := range name {
		shared &= c
	}
	return shared != 0
}

// IsZero reports whether the ID names no row.
func (id ID) IsZero() bool { return id == ID{} }

func (id ID) String() string { return uuid.UUID(id).String() }

var keySeed = maphash.MakeSeed()

// Key stands for a JSON value that is only ever compared with others. It is never 0.
func Key(value []byte) uint64 { return maphash.Bytes(keySeed, value) | 1 }

// Object is a field that some records use for another kind of value, which is then passed over.
type Object[T any] struct{ Is T }

// Target implements jsonl.Varying.
func (o *Object[T]) Target(kind jsontext.Kind) any {
	if kind != '{' {
		return nil
	}
	return &o.Is
}

// Is compares a JSON string with a word that needs no escapes.
func Is(value jsonl.Raw, word string) bool {
	return len(value) == len(word)+2 && string(value[1:len(value)-1]) == word
}

func isAny(value jsonl.Raw, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return Is(value, word) })
}

// StartsWith reports whether a JSON string starts with one of some words that need no escapes.
func StartsWith(value jsonl.Raw, prefixes ...string) bool {
	return len(value) > 0 && slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(value[1:], []byte(prefix)) })
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// IsTrue reports whether a JSON value is true.
func IsTrue(value jsonl.Raw) bool { return value.Kind() == 't' }

// Integer returns a JSON number, and 0 for any other value.
func Integer(value jsonl.Raw) int64 {
	if value.Kind() != '0' {
		return 0
	}
	if whole, err := strconv.Atoi(string(value)); err == nil {
		return int64(whole)
	}
	number, _ := strconv.ParseFloat(string(value), 64) // It is a number.
	return int64(number)
}

// TimeOf returns a JSON timestamp, and the zero time for any other value.
func TimeOf(value jsonl.Raw) (at time.Time) {
	if value.Kind() == '"' {
		_ = at.UnmarshalJSON(value) // A row without a time is still a row.
	}
	return at
}

// hasWords reports whether a JSON value is a string that is not blank. It decodes few of them.
func hasWords(value jsonl.Raw) bool {
	if value.Kind() != '"' {
		return false
	}
	first := value[1]
	return first > '"' && first <= '~' && first != '\\' || strings.TrimSpace(value.Text()) != ""
}
