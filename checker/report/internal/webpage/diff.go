package webpage

import (
	"strings"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
)

// htmlRewrite is the two contexts of a session, side by side.
type htmlRewrite struct {
	verdict.Rewrite
	Opening, Totals string
	Runs            []htmlRun
}

// htmlRun is rows that follow each other. A long run of kept items is Folded.
type htmlRun struct {
	Folded bool
	Rows   []htmlRewriteRow
}

type htmlRewriteRow struct {
	Name, Outcome, Class string
	Rules                []string
	Sides                [2]htmlPassage
}

// htmlPassage is one cell of a row. It is Unsent if the log has the item and the model does not get it.
type htmlPassage struct {
	*verdict.Passage
	Unsent bool
}

func htmlRewrites(diff *verdict.DiffSummary) (all []htmlRewrite) {
	if diff == nil {
		return nil
	}
	for _, r := range diff.Sessions {
		all = append(all, htmlRewrite{Rewrite: r, Opening: firstPrompt(r.Items), Totals: phrase.RewriteTotals(&r), Runs: htmlRuns(r.Items)})
	}
	return all
}

func firstPrompt(items []verdict.RewrittenItem) string {
	for _, item := range items {
		if item.Kind == events.Prompt && item.Before != nil {
			return monitor.Excerpt(item.Before.Text)
		}
	}
	return ""
}

// htmlRuns folds the kept items that are far from any difference.
func htmlRuns(items []verdict.RewrittenItem) (runs []htmlRun) {
	const around, mostUnfolded = 3, 60
	near := make([]bool, len(items))
	for i := range items {
		for at := max(i-around, 0); at < min(i+around+1, len(items)) && (items[i].Differs() || items[i].Rules != nil); at++ {
			near[at] = true
		}
	}
	for i := range items {
		folded := !near[i] && len(items) > mostUnfolded
		if len(runs) == 0 || runs[len(runs)-1].Folded != folded {
			runs = append(runs, htmlRun{Folded: folded})
		}
		run := &runs[len(runs)-1]
		run.Rows = append(run.Rows, rewriteRow(&items[i]))
	}
	return runs
}

func rewriteRow(item *verdict.RewrittenItem) htmlRewriteRow {
	row := htmlRewriteRow{Name: phrase.ItemName(item), Outcome: phrase.OutcomeWord(item), Class: "idle", Rules: item.Rules, Sides: [2]htmlPassage{
		{item.Before, item.Outcome == string(conversation.Added)},
		{item.After, item.Outcome == string(conversation.Dropped)},
	}}
	row.Name = strings.Join(append([]string{row.Name}, item.Changes...), "; ")
	switch {
	case item.Rules != nil:
		row.Class = "error"
	case item.Differs():
		row.Class = "note"
	}
	return row
}
