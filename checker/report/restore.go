package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/internal/history"
	"github.com/reentry/reentry/checker/internal/restore"
)

var (
	restoreStyles = map[restore.Verdict]style{
		restore.Durable: green, restore.NotDurable: red, restore.Unresolved: red, restore.AtRisk: yellow,
	}
	fateStyles = map[history.Fate]style{
		history.Kept: green, history.Summarised: cyan, history.Switched: cyan, history.Undone: faint, history.Lost: red, history.Returned: red,
	}
	fates = []history.Fate{history.Kept, history.Summarised, history.Switched, history.Undone, history.Lost, history.Returned}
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

func (p page) fates(t restore.Restoration) {
	counts, file := map[history.Fate]int{}, ""
	for _, prompt := range t.History {
		fate := history.Fate(prompt.Fate)
		counts[fate]++
		if prompt.File != file {
			file = prompt.File
			p.linef("      %s %s", p.paint(blue, "|"), p.paint(faint, "in "+file))
		}
		p.linef("%s %s  %s", p.paint(blue, fmt.Sprintf("%5d |", prompt.Line)), p.paint(fateStyles[fate], padded(prompt.Fate, 10)), quoted(prompt.Text))
	}
	var totals []string
	for _, fate := range slices.DeleteFunc(slices.Clone(fates), func(fate history.Fate) bool { return counts[fate] == 0 }) {
		totals = append(totals, Number(counts[fate])+" "+string(fate))
	}
	if len(totals) == 0 {
		p.line("  The thread has no prompts.")
		return
	}
	p.linef("  %s. The model gets %s word for word.", strings.Join(totals, ", "), Count(len(t.Prompts), "prompt"))
}
