package verdict

import "slices"

// Matrix says how one design fares under each of its faults.
type Matrix struct {
	Design string `json:"design"`
	File   string `json:"file"`
	// Rows starts with that of no fault.
	Rows []MatrixRow `json:"rows"`
}

// MatrixRow is a search in which only one fault is injected.
type MatrixRow struct {
	// Fault is the name of the action, and empty for the row of no fault.
	Fault string `json:"fault"`
	// Fired is false if the fault cannot occur alone.
	Fired   bool    `json:"fired"`
	Verdict Verdict `json:"verdict"`
	States  int     `json:"states"`
	// Cells has the same rules in every row of a design. If the design has a
	// `done`, the last is "can-finish".
	Cells []MatrixCell `json:"cells"`
}

// MatrixCell is one rule under one fault.
type MatrixCell struct {
	Rule    string  `json:"rule"`
	Verdict Verdict `json:"verdict"`
	// Idle is set if the rule had nothing to check.
	Idle bool `json:"idle,omitzero"`
	// Finding is set if the verdict is Fail, whatever the rule's severity.
	Finding *Finding `json:"finding,omitzero"`
	// Regardless is set in the row of a fault if the rule breaks without that fault too.
	Regardless bool `json:"regardless,omitzero"`
}

// BreaksRegardless reports whether some rule of the row breaks without its fault too.
func (r MatrixRow) BreaksRegardless() bool {
	return slices.ContainsFunc(r.Cells, func(cell MatrixCell) bool { return cell.Regardless })
}

// Unfinished reports whether the search ended before it could decide some rule of the row.
func (r MatrixRow) Unfinished() bool {
	return slices.ContainsFunc(r.Cells, func(cell MatrixCell) bool { return cell.Verdict == Inconclusive })
}
