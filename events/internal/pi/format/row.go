// Package format holds the rows of a pi session file, typed. It keeps no state.
package format

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/reentry/reentry/events/jsonl"
)

// Kind is what a row does to the conversation.
type Kind uint8

// The kinds of row.
const (
	// Setting is any row that the model never sees. It can still be a parent, or the leaf.
	Setting Kind = iota
	Header
	Prompt
	// Answer is one whole answer of the model: its reasoning, text and calls.
	Answer
	// Failure is an answer that broke off or was aborted, which pi does not send again.
	Failure
	// Mirror is an answer that a gateway such as OpenClaw wrote, and not the model.
	Mirror
	Result
	// Note is text from an extension, or a shell command that the user ran.
	Note
	Compaction
	BranchSummary
	Edit
	// Unknown is a row of a type that pi does not write. It counts as a Setting.
	Unknown
)

// Row is one line of a session file.
type Row struct {
	jsonl.Location
	Type      string    `json:"type"`
	ID        string    `json:"id"`
	ParentID  jsonl.Raw `json:"parentId"`
	Timestamp jsonl.Raw `json:"timestamp"`

	// A header has these. Format 1 has no version, and calls the parent session BranchedFrom.
	Version       jsonl.Raw `json:"version"`
	ParentSession string    `json:"parentSession"`
	BranchedFrom  string    `json:"branchedFrom"`

	Message Message `json:"message"`
	// Content is that of an extension's message.
	Content Content `json:"content"`

	Summary     jsonl.Raw `json:"summary"`
	FirstKeptID string    `json:"firstKeptEntryId"`
	// FirstKeptIndex replaces FirstKeptID in format 1. It counts rows, the header being 0.
	FirstKeptIndex int `json:"firstKeptEntryIndex"`

	TargetID string `json:"targetId"`
	// Replacement is nil in an edit that leaves its target out.
	Replacement *struct {
		Content Content `json:"content"`
	} `json:"replacement"`
}

// Kind returns what the row does.
func (r *Row) Kind() Kind {
	switch r.Type {
	case "session":
		return Header
	case "message":
		return r.Message.kind()
	case "custom_message":
		return Note
	case "compaction":
		return Compaction
	case "branch_summary":
		return BranchSummary
	case "context_edit":
		return Edit
	case "model_change", "thinking_level_change", "label", "session_info", "custom", "usage":
		return Setting
	}
	return Unknown
}

// Time returns when the row was written, or the zero time.
func (r *Row) Time() time.Time { return timeOf(r.Timestamp) }

// IsTitle reports whether the row is the title that oh-my-pi writes in front of the header.
func (r *Row) IsTitle() bool { return r.Type == "title" }

// HasIDs reports whether a header's file is of format 2 or later, where rows form a tree.
func (r *Row) HasIDs() bool {
	version, _ := strconv.Atoi(string(r.Version)) // Format 1 has none.
	return version >= 2
}

// Source returns the id of the session that a header names as its parent, or "".
func (r *Row) Source() string { return SessionIn(cmp.Or(r.ParentSession, r.BranchedFrom)) }

// SessionIn returns the id in the path of a session file, whose name is TIME_ID.jsonl.
func SessionIn(file string) string {
	if file == "" {
		return ""
	}
	name, _, _ := strings.Cut(path.Base(strings.ReplaceAll(file, `\`, "/")), ".jsonl")
	return name[strings.LastIndexByte(name, '_')+1:]
}

// timeOf reads an ISO time, or milliseconds since 1970.
func timeOf(value jsonl.Raw) time.Time {
	if value.Kind() == '0' {
		milliseconds, _ := strconv.ParseFloat(string(value), 64) // It is a JSON number.
		return time.UnixMilli(int64(milliseconds)).UTC()
	}
	parsed, _ := time.Parse(time.RFC3339, value.Text()) // A row is of use without its time.
	return parsed
}
