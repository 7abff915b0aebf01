package plaintext

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/internal/restore"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
)

var (
	restoreStyles = map[restore.Verdict]style{
		restore.Durable: green, restore.NotDurable: red, restore.Unresolved: red, restore.AtRisk: yellow,
	}
	fateStyles = map[conversation.Fate]style{
		conversation.FateKept: green, conversation.FateSummarised: cyan, conversation.FateSwitched: cyan,
		conversation.FateUndone: faint, conversation.FateDiscarded: faint, conversation.FateLost: red, conversation.FateReturned: red,
	}
	fates = []conversation.Fate{
		conversation.FateKept, conversation.FateSummarised, conversation.FateSwitched, conversation.FateUndone, conversation.FateLost, conversation.FateReturned,
	}
	itemKinds = []events.ItemKind{events.Prompt, events.Reply, events.Reasoning, events.Call, events.Result, events.Summary, events.Instruction}
)

// Restore writes the text form of a restore report.
func Restore(w io.Writer, r *restore.Report, colour bool) error {
	p := newPage(w, colour)
	for i, thread := range r.Threads {
		if i > 0 {
			p.line("")
		}
		p.restoration(thread)
	}
	if len(r.Unstored) > 0 {
		p.list("ephemeral or deleted, so not restored: ", r.Unstored)
	}
	return p.Flush()
}

func (p page) restoration(t restore.Restoration) {
	loader := ""
	if t.Loader != "" {
		loader = ", as " + t.Loader + " loads it"
	}
	p.linef("%s: thread %s%s", p.paint(restoreStyles[t.Verdict], string(t.Verdict)), t.Thread, loader)
	for _, reason := range t.Reasons {
		p.wrap("  - ", reason)
	}
	if t.Cursor != nil {
		p.cursor(t.Cursor)
	}
	if t.Verdict != restore.Unresolved {
		p.fates(t)
	}
}

func (p page) cursor(c *restore.CursorResult) {
	switch {
	case c.Resolves:
		p.linef("  The cursor %s resolves.", c.ID)
	case c.Session == "":
		p.line("  No session in these logs can serve the cursor.")
	case c.Route == "fork":
		p.linef("  To get there, fork session %s at %s.", p.paint(bold, c.Session), c.Cursor)
	default:
		p.linef("  To get there, resume session %s at %s.", p.paint(bold, c.Session), c.Cursor)
	}
}

// fates lists the turns, each as its prompt and then whatever of it fared otherwise.
func (p page) fates(t restore.Restoration) {
	table, counts, items := fateTable{page: p}, map[conversation.Fate]int{}, t.Items
	for turn := range len(t.History) + 1 {
		usual := string(conversation.FateKept)
		if turn > 0 {
			prompt := t.History[turn-1]
			usual = prompt.Fate
			counts[conversation.Fate(usual)]++
			table.row(prompt.File, prompt.Line, usual, phrase.Quoted(prompt.Text))
		}
		end := slices.IndexFunc(items, func(item restore.ItemFate) bool { return item.Turn > turn })
		if end < 0 {
			end = len(items)
		}
		table.rest(items[:end], usual)
		items = items[end:]
	}
	var totals []string
	for _, fate := range slices.DeleteFunc(slices.Clone(fates), func(fate conversation.Fate) bool { return counts[fate] == 0 }) {
		totals = append(totals, phrase.Number(counts[fate])+" "+string(fate))
	}
	if len(totals) == 0 {
		p.line("  The thread has no prompts.")
	} else {
		p.linef("  %s. The model gets %s word for word.", strings.Join(totals, ", "), phrase.Count(len(t.Prompts), "prompt"))
	}
	length, kinds := 0, map[events.ItemKind]int{}
	for _, item := range t.Context {
		length += item.Length
		kinds[item.Kind]++
	}
	if len(t.Context) > 0 {
		p.linef("  Its context has %s: %s.", phrase.Count(length, "character"), countItems(kinds))
	}
}

// fateTable writes rows, and names the file above the first row from it.
type fateTable struct {
	page
	file string
}

func (t *fateTable) row(file string, line int, fate, text string) {
	if file != t.file && file != "" {
		t.file = file
		t.linef("      %s %s", t.paint(blue, "|"), t.paint(faint, "in "+file))
	}
	t.linef("%s %s  %s", t.paint(blue, fmt.Sprintf("%5d |", line)), t.paint(fateStyles[conversation.Fate(fate)], padded(fate, 10)), text)
}

// rest writes a row for each summary of a turn, and one for each fate of its other items
// that the prompt's does not imply.
func (t *fateTable) rest(items []restore.ItemFate, usual string) {
	var firsts []restore.ItemFate
	byFate := map[string]map[events.ItemKind]int{}
	for _, item := range items {
		fate := conversation.Fate(item.Fate)
		faulty := fate == conversation.FateLost || fate == conversation.FateReturned
		switch {
		case item.Kind == events.Summary:
			firsts = append(firsts, item)
		case !faulty && (item.Fate == usual || item.Kind == events.Instruction || fate == conversation.FateDiscarded):
		case byFate[item.Fate] == nil:
			firsts, byFate[item.Fate] = append(firsts, item), map[events.ItemKind]int{item.Kind: 1}
		default:
			byFate[item.Fate][item.Kind]++
		}
	}
	for _, item := range firsts {
		text := "a summary"
		if item.Kind != events.Summary {
			text = "  " + countItems(byFate[item.Fate])
		}
		t.row(item.File, item.Line, item.Fate, text)
	}
}

// countItems gives "2 replies, 1 call".
func countItems(counts map[events.ItemKind]int) string {
	irregular := map[events.ItemKind]string{events.Reply: "replies", events.Summary: "summaries", events.Reasoning: "reasoning"}
	var parts []string
	for _, kind := range itemKinds {
		if n := counts[kind]; n > 1 && irregular[kind] != "" {
			parts = append(parts, phrase.Number(n)+" "+irregular[kind])
		} else if n > 0 {
			parts = append(parts, phrase.Count(n, string(kind)))
		}
	}
	return strings.Join(parts, ", ")
}
