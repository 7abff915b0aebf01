package properties

// budget ends a search that was given no number of runs. It counts effort, of which a step
// that has to be evaluated costs one, or more if it leads to many choices. It is those steps
// that take time, and unlike a clock they are the same on any machine.
type budget struct{ runs, steps, effort int }

const (
	defaultEffort = 20_000
	// leastRuns is the thinnest sample that can pass. Each run all but leaves out
	// some actions, so a few long runs are no substitute.
	leastRuns = 100
	// cheapStep is the most that steps may cost on average for a search to go on to leastRuns.
	cheapStep = 5
)

// spend records one run.
func (b *budget) spend(steps, effort int) {
	b.runs, b.steps, b.effort = b.runs+1, b.steps+steps, b.effort+effort
}

func (b *budget) spent() bool {
	return b.effort >= defaultEffort && (b.runs >= leastRuns || b.effort > cheapStep*b.steps)
}
