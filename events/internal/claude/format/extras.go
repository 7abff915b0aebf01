package format

import (
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/jsonl"
)

// sentOnce lists the attachments that tell of one moment. The others describe the project
// or the state of the session, and Claude Code writes them anew when they are missing or due.
var sentOnce = []string{
	"hook_additional_context", "queued_command", "file", "directory", "edited_text_file",
	"selected_lines_in_ide", "mcp_resource", "invoked_skills",
}

// Extras returns what PartText leaves out of the part with a given Block. The line is the record as logged.
func (r *Record) Extras(line jsonl.Raw, block int) (extras events.Extras) {
	blocks, attachment := r.Message.Content, &r.Attachment.Is
	switch {
	case block >= len(blocks):
	case block == WholeRow:
		extras.Once = attachment.Type == nil || isAny(attachment.Type, sentOnce...)
		extras.Media = slices.Concat(blocks.editorContext(), blocks.media(line), conversation.Media(attachment.Prompt))
	case Is(blocks[block].Type, "tool_result"):
		extras.Ending, extras.Media = events.EndingOf(IsTrue(blocks[block].IsError)), conversation.Media(blocks[block].Content)
		if !blocks[:block].Has("tool_result") {
			// What stands beside the results is no part of its own.
			extras.Media = append(extras.Media, blocks.media(line)...)
		}
	default:
		extras.Once = true
	}
	return extras
}

// media decodes the line again if it has to, since a Block has no room for an image.
func (c Content) media(line jsonl.Raw) []string {
	if !slices.ContainsFunc(c, func(b Block) bool { return !isAny(b.Type, "text", "tool_result") }) {
		return nil
	}
	var row struct {
		Message struct {
			Content jsonl.Raw `json:"content"`
		} `json:"message"`
	}
	_ = line.Decode(&row) // It has been decoded once.
	return conversation.Media(row.Message.Content)
}

// editorContext names what an editor put in front of the user's words, which Typed leaves out.
func (c Content) editorContext() (media []string) {
	for i := range c {
		if text := c[i].Text.Text(); strings.HasPrefix(text, "<ide_") {
			context := strings.TrimSpace(strings.TrimSuffix(text, afterInjected(text)))
			media = append(media, conversation.Medium("editor context", []byte(context)))
		}
	}
	return media
}
