// Package loader works out what pi gives the model, from the rows of a session file.
// It emits nothing, and changes no row.
//
// The rows form a tree. pi takes the last row as the leaf, and walks up from it. If it meets a
// compaction, the context is that summary and the path from the first kept row on. Edits on
// the path then leave out or reword their targets.
package loader

import (
	"iter"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
	"github.com/reentry/reentry/events/internal/pi/format"
)

// Release is a version of pi, such as "0.73.1". The empty one is the newest.
type Release string

// KnowsEdits reports whether the release applies context_edit rows, which came with 0.87.0.
func (r Release) KnowsEdits() bool { return !r.before("v0.87.0") }

// SkipsByteOrderMark reports whether the release loads a file that starts with one. 0.73.1 does, and 1.10.0 does not.
func (r Release) SkipsByteOrderMark() bool { return r.before("v0.74.0") }

func (r Release) before(version string) bool {
	return semver.IsValid("v"+string(r)) && semver.Compare("v"+string(r), version) < 0
}

// Loaded is the outcome of a restart.
type Loaded struct {
	// Rows are those that the model gets, in the order sent.
	Rows []*Row
	// Reworded has the new text of the items that an edit changes.
	Reworded map[conversation.Index]conversation.Item
	// Broken is the row whose parent was needed and not found, if any.
	Broken *Row
	// Circular is a row that is its own ancestor, if any. pi then never finishes loading.
	Circular *Row
}

// Load restarts a release of pi with a row as its leaf.
func Load(tree *Tree, leaf Index, release Release) Loaded {
	var path []*Row
	for i := leaf; i != 0; i = tree.Stored(tree.At(i).ParentID) {
		if len(path) == int(tree.Last()) {
			return Loaded{Circular: tree.At(i)}
		}
		path = append(path, tree.At(i))
	}
	loaded, whole := Rebuild(slices.Values(path), release)
	if len(path) > 0 && !whole && path[len(path)-1].NeedsParent() {
		loaded.Broken = path[len(path)-1]
	}
	return loaded
}

// Rebuild makes a context from a path, which it takes from the leaf upwards and only as far
// as it needs. It reports whether it stopped at the first row that a compaction keeps.
func Rebuild(path iter.Seq[*Row], release Release) (loaded Loaded, whole bool) {
	var rows []*Row
	var compaction *Row
	afterCompaction := 0
	for row := range path {
		if row.Kind != format.Compaction {
			rows = append(rows, row)
		} else if compaction == nil {
			compaction, afterCompaction = row, len(rows)
		}
		whole = compaction != nil && row.ID == compaction.Target
		if whole {
			break
		}
	}
	if compaction != nil {
		if !whole {
			rows = rows[:afterCompaction]
		}
		rows = append(rows, compaction)
	}
	slices.Reverse(rows)
	loaded.Rows = rows
	if release.KnowsEdits() {
		loaded.applyEdits()
	}
	return loaded, whole
}

func (l *Loaded) applyEdits() {
	edits := map[string]*Row{}
	for _, row := range l.Rows {
		if row.Kind == format.Edit {
			edits[row.Target] = row
		}
	}
	l.Reworded = map[conversation.Index]conversation.Item{}
	l.Rows = slices.DeleteFunc(l.Rows, func(row *Row) bool {
		edit := edits[row.ID]
		if edit != nil && edit.Replacement != nil && len(row.Items) > 0 {
			l.Reworded[row.Items[0]] = conversation.Item{Place: *edit.Replacement}
		}
		return edit != nil && edit.Replacement == nil
	})
}

// Items returns the stored items that the model gets.
func (l *Loaded) Items() []conversation.Index {
	var list []conversation.Index
	for _, row := range l.Rows {
		list = append(list, row.Items...)
	}
	return list
}

// Request returns Items, with the result that pi makes up for each call that the next
// message finds unanswered. It adds those results to items.
func (l *Loaded) Request(items *conversation.Items) []conversation.Index {
	var list, open []conversation.Index
	answerOpenCalls := func() {
		for _, i := range open {
			call := items.At(i)
			list = append(list, items.Add(conversation.Item{
				Kind: events.Result, Turn: call.Turn, Call: call.Call, Name: call.Name, Text: "No result provided", MadeUp: true,
			}))
		}
		open = nil
	}
	for _, row := range l.Rows {
		if row.Kind != format.Result && (len(row.Items) > 0 || row.Kind == format.Failure) {
			answerOpenCalls()
		}
		for _, i := range row.Items {
			list = append(list, i)
			switch items.Kind(i) {
			case events.Call:
				open = append(open, i)
			case events.Result:
				open = slices.DeleteFunc(open, func(call conversation.Index) bool { return items.Call(call) == items.Call(i) })
			}
		}
	}
	answerOpenCalls()
	return list
}
