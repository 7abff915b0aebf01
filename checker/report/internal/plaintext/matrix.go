package plaintext

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec/design"
)

// mark is the text of one place in a table.
type mark struct {
	text  string
	style style
}

var (
	markHolds   = mark{"ok", green}
	markUnknown = mark{"?", yellow}
	markIdle    = mark{"-", faint}
	// markRegardless stands for what breaks with no fault too.
	markRegardless = mark{"=", faint}
)

// matrix writes faults against rules, or for several designs faults against designs.
func (p page) matrix(designs []verdict.Matrix) {
	if len(designs) == 0 {
		return
	}
	var rules []string
	if len(designs) == 1 {
		p.table(ruleTable(designs[0], &rules))
	} else {
		p.table(designTable(designs, &rules))
	}
	p.line("")
	for i, rule := range rules {
		p.linef("%4d  %s", i+1, rule)
	}
	if slices.ContainsFunc(designs, breaksRegardless) {
		p.line("      =: it breaks without this fault too")
	}
	if len(designs) == 1 {
		p.line("      -: the rule had nothing to check   ?: the search did not end")
	} else {
		p.line("      stuck: deadlocks or cannot finish   -: no such fault   ?: the search did not end")
		p.line("      The matrix of one design shows its counterexamples.")
	}
	p.line("")
}

func breaksRegardless(matrix verdict.Matrix) bool {
	return slices.ContainsFunc(matrix.Rows, verdict.MatrixRow.BreaksRegardless)
}

// number returns the number of a rule in the legend, adding it if it is new.
func number(rules *[]string, rule string) int {
	if !slices.Contains(*rules, rule) {
		*rules = append(*rules, rule)
	}
	return slices.Index(*rules, rule) + 1
}

func faultMark(fault string) mark { return mark{cmp.Or(fault, "(none)"), plain} }

func ruleTable(matrix verdict.Matrix, rules *[]string) [][]mark {
	table := [][]mark{{{"fault", bold}}}
	for _, cell := range matrix.Rows[0].Cells {
		heading := "finishes"
		if cell.Rule != design.CanFinish {
			heading = strconv.Itoa(number(rules, cell.Rule))
		}
		table[0] = append(table[0], mark{heading, bold})
	}
	for _, row := range matrix.Rows {
		line := []mark{faultMark(row.Fault)}
		for _, cell := range row.Cells {
			line = append(line, cellMark(cell))
		}
		if !row.Fired && row.Verdict != verdict.Inconclusive {
			line = append(line, mark{"(never fires alone)", yellow})
		}
		table = append(table, line)
	}
	return table
}

func cellMark(cell verdict.MatrixCell) mark {
	switch {
	case cell.Regardless:
		return markRegardless
	case cell.Finding != nil && cell.Finding.Severity != verdict.Error:
		return mark{string(cell.Finding.Severity), severityStyles[cell.Finding.Severity]}
	case cell.Finding != nil:
		return mark{"FAIL", red}
	case cell.Verdict == verdict.Inconclusive:
		return markUnknown
	case cell.Idle:
		return markIdle
	}
	return markHolds
}

func designTable(designs []verdict.Matrix, rules *[]string) [][]mark {
	table := [][]mark{{{"fault", bold}}}
	var faults []string
	for _, matrix := range designs {
		table[0] = append(table[0], mark{matrix.Design, bold})
		for _, row := range matrix.Rows {
			if !slices.Contains(faults, row.Fault) {
				faults = append(faults, row.Fault)
			}
		}
	}
	for _, fault := range faults {
		line := []mark{faultMark(fault)}
		for _, matrix := range designs {
			shown := markIdle
			if i := slices.IndexFunc(matrix.Rows, func(row verdict.MatrixRow) bool { return row.Fault == fault }); i >= 0 {
				shown = rowMark(matrix.Rows[i], rules)
			}
			line = append(line, shown)
		}
		table = append(table, line)
	}
	return table
}

func rowMark(row verdict.MatrixRow, rules *[]string) mark {
	var numbers []int
	var stuck []string
	for _, cell := range row.Cells {
		switch {
		case cell.Finding == nil || cell.Regardless:
		case cell.Rule == design.CanFinish || cell.Rule == design.Deadlock:
			stuck = []string{"stuck"}
		default:
			numbers = append(numbers, number(rules, cell.Rule))
		}
	}
	var broken []string
	for _, n := range slices.Sorted(slices.Values(numbers)) {
		broken = append(broken, strconv.Itoa(n))
	}
	broken = append(broken, stuck...)
	style := verdictStyles[row.Verdict]
	if row.BreaksRegardless() {
		if len(broken) == 0 {
			style = markRegardless.style
		}
		broken = slices.Insert(broken, 0, markRegardless.text)
	}
	if len(broken) > 0 && row.Unfinished() {
		broken = append(broken, markUnknown.text)
	}
	switch {
	case len(broken) > 0:
		return mark{strings.Join(broken, " "), style}
	case row.Verdict == verdict.Inconclusive:
		return markUnknown
	case !row.Fired:
		return mark{"never fires", yellow}
	}
	return markHolds
}

const plain style = "0"

func (p page) table(rows [][]mark) {
	widths := map[int]int{}
	for _, row := range rows {
		for column, m := range row {
			widths[column] = max(widths[column], width(phrase.Inert(m.text)))
		}
	}
	for _, row := range rows {
		var line painted
		for column, m := range row {
			line += p.paint(m.style, m.text) + painted(strings.Repeat(" ", widths[column]-width(phrase.Inert(m.text))+2))
		}
		p.line(line)
	}
}
