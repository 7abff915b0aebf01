package plaintext

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events/conversation"
)

// rewrites lists what each session loses, gains and gets changed.
func (p page) rewrites(diff *verdict.DiffSummary) {
	if diff == nil {
		return
	}
	for _, r := range diff.Sessions {
		p.linef("%s %s", p.paint(bold, "before:"), r.Before.File)
		if r.After != nil {
			p.linef("%s  %s", p.paint(bold, "after:"), r.After.File)
		}
		p.differences(&r)
		p.wrap("  ", phrase.RewriteTotals(&r))
		p.line("")
	}
}

func (p page) differences(r *verdict.Rewrite) {
	const mostShown = 40
	rows := slices.DeleteFunc(slices.Clone(r.Items), func(item verdict.RewrittenItem) bool { return !item.Differs() && item.Rules == nil })
	listed := len(rows)
	rows = slices.DeleteFunc(rows, func(item verdict.RewrittenItem) bool {
		return item.Reason == conversation.ReasonResent && item.Rules == nil
	})
	resent := listed - len(rows)
	// Where not all fit, faults are the last to go.
	spare := mostShown
	for _, item := range rows {
		if item.Rules != nil {
			spare--
		}
	}
	shown, files := 0, []string{r.Before.File}
	for _, item := range rows {
		tone := red
		if item.Rules == nil {
			tone, spare = cyan, spare-1
		}
		if shown == mostShown || item.Rules == nil && spare < 0 {
			continue
		}
		if shown++; shown == 1 {
			p.linef("%s", p.paint(blue, "before  after"))
		}
		lines := fmt.Sprintf("%6s %6s |", lineOf(item.Before, r.Before.File, &files), lineOf(item.After, r.After.File, &files))
		p.linef("%s %s  %s", p.paint(blue, lines), p.paint(tone, padded(phrase.OutcomeWord(&item), 8)), itemWords(&item))
	}
	if shown < len(rows) {
		p.linef("%s and %s more, which --format json and html list", p.paint(blue, "              |"), phrase.Number(len(rows)-shown))
	}
	for i, file := range files[1:] {
		p.linef("  [%d] is in %s", i+1, file)
	}
	if resent > 0 {
		p.linef("  The host sends its instructions again, so it is no loss that the rewrite touched %s.", phrase.Number(resent))
	}
}

// lineOf gives the line of a passage. One in another file than the usual gets that file's number.
func lineOf(passage *verdict.Passage, usual string, files *[]string) string {
	switch {
	case passage == nil || passage.Line == 0:
		return ""
	case passage.File == usual:
		return strconv.Itoa(passage.Line)
	case !slices.Contains((*files)[1:], passage.File):
		*files = append(*files, passage.File)
	}
	return fmt.Sprintf("[%d]%d", slices.Index((*files)[1:], passage.File)+1, passage.Line)
}

func itemWords(item *verdict.RewrittenItem) string {
	if item.Outcome == string(conversation.Changed) {
		words := phrase.ItemName(item)
		if item.Before.Length != item.After.Length || item.Changes == nil {
			words += fmt.Sprintf(", from %s to %s", phrase.Number(item.Before.Length), phrase.Count(item.After.Length, "character"))
		}
		return strings.Join(append([]string{words}, item.Changes...), "; ")
	}
	return phrase.ItemName(item) + " " + phrase.Quoted(monitor.Excerpt(cmp.Or(item.Before, item.After).Text))
}
