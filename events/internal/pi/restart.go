package pi

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/pi/loader"
	"github.com/reentry/reentry/events/logfile"
)

// restart tells what pi would give the model if it opened the file now.
type restart struct {
	out      *output
	talk     *conversation.Conversation
	tree     *loader.Tree
	branches *branches
	pairs    *pairs

	// headless is true if the first line that parses is no header.
	headless bool
	// marked is true if the file starts with a byte order mark.
	marked bool
	// rewritten has the text of the items whose row was written again under the same id.
	rewritten map[conversation.Index]conversation.Item
}

// forecast emits the restart, and leaves the reader able to take more rows.
func (r *restart) forecast(options logfile.Options) {
	release := loader.Release(options.Version)
	loaded := loader.Load(r.tree, r.tree.Leaf(), release)
	r.checkParents()
	switch {
	case r.headless:
		r.talk.Refuse(conversation.Cause{Reason: "no-header", Line: 1, Detail: "the file does not start with a session header; pi before 0.80.3 overwrites such a file"})
		return
	case loaded.Circular != nil:
		r.talk.Refuse(conversation.Cause{Reason: "cycle", Line: loaded.Circular.Line, Detail: "the parents of this row lead in a circle, which pi follows for ever"})
		return
	}
	if r.marked && !release.SkipsByteOrderMark() {
		// The rest of the forecast still holds once the mark is gone.
		r.talk.Refuse(conversation.Cause{Reason: "encoding", Line: 1, Detail: "the file starts with a byte order mark, so pi finds no header; save it as UTF-8 without one"})
	}
	r.talk.Forecast(func() {
		cause := r.causeOf(&loaded, release)
		r.talk.Restart(options.Version, r.context(&loaded), cause)
		if options.Cursor != "" && options.Thread == r.out.thread && r.resolve(options.Cursor) {
			loaded, cause = r.goTo(options.Cursor, release)
		}
		texts := maps.Clone(r.rewritten)
		maps.Copy(texts, loaded.Reworded)
		r.talk.Reword(texts, conversation.Cause{Reason: "edit", Detail: "a later row gives it other words"})
		r.pairs.copied().check(loaded.Items(), conversation.Cause{Reason: cause.Reason, Detail: "a restart finds one without the other"})
	})
}

func (r *restart) context(loaded *loader.Loaded) conversation.Context {
	return r.talk.Contexts.Append(0, loaded.Request(&r.talk.Items)...)
}

// checkParents reports each parent that a restart cannot find.
func (r *restart) checkParents() {
	for i := loader.Index(1); i <= r.tree.Last(); i++ {
		if row := r.tree.At(i); !row.Glued && row.ParentID != "" && r.tree.Stored(row.ParentID) == 0 {
			r.out.send(events.Event{Kind: events.ReferenceChecked, ID: row.ParentID, Reason: "row", Line: row.Line, Detail: r.whyMissing(row)})
		}
	}
}

func (r *restart) whyMissing(child *loader.Row) string {
	if child.Unlinked {
		return fmt.Sprintf("line %d names no parent", child.Line)
	}
	if parent := r.tree.Written(child.ParentID); parent != 0 {
		return fmt.Sprintf("the parent of line %d shares line %d with another row, so pi reads neither", child.Line, r.tree.At(parent).Line)
	}
	return fmt.Sprintf("the parent of line %d is not in the file", child.Line)
}

// causeOf explains how a restart differs from the running agent, should it do so.
func (r *restart) causeOf(loaded *loader.Loaded, release loader.Release) conversation.Cause {
	last := r.tree.At(r.tree.Last())
	switch {
	case loaded.Broken != nil:
		return conversation.Cause{Reason: "broken-chain", Line: loaded.Broken.Line, Detail: r.whyMissing(loaded.Broken) + ", and pi loads nothing above a missing parent"}
	case last.Glued:
		return conversation.Cause{Reason: "glued-rows", Line: last.Line, Detail: fmt.Sprintf("line %d holds more than one row, so pi reads none of them", last.Line)}
	case r.tree.Last() != r.branches.leaf:
		return conversation.Cause{Reason: "repeated-id", Line: last.Line, Detail: "the last row has the id of an earlier one, and pi goes on from the last row"}
	case !release.KnowsEdits():
		return conversation.Cause{Reason: "restart", Detail: fmt.Sprintf("pi %s rebuilds the context from the rows, and ignores edits", release)}
	}
	return conversation.Cause{Reason: "restart", Detail: "pi rebuilds the context from the rows above the last one"}
}

// resolve looks up a cursor, which is the id of a row on any branch.
func (r *restart) resolve(cursor string) bool {
	row := r.tree.Stored(cursor)
	checked := events.Event{Kind: events.CursorChecked, ID: cursor, OK: row != 0, Line: r.tree.At(row).Line}
	if !checked.OK {
		checked.Reason, checked.Detail = "unknown", "no row of the session has this id"
	}
	r.out.send(events.Event{Kind: events.CursorUsed, ID: cursor, Line: checked.Line})
	r.out.send(checked)
	return checked.OK
}

// goTo makes the row of a cursor the leaf.
func (r *restart) goTo(cursor string, release loader.Release) (loader.Loaded, conversation.Cause) {
	row := r.tree.Stored(cursor)
	loaded, line := loader.Load(r.tree, row, release), r.tree.At(row).Line
	cause := conversation.Cause{Reason: reasonUndo, Detail: "it is not above the cursor", Line: line}
	if cmp.Or(loaded.Broken, loaded.Circular) != nil {
		cause.Detail = "the chain of parents above the cursor is broken"
	}
	r.talk.Rewind(r.branches.after.At(row).Branch, events.Event{Ref: cursor, Line: line})
	r.talk.Move(r.context(&loaded), cause)
	return loaded, cause
}
