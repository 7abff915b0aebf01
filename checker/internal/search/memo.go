package search

// memo keeps the results of computations over states. For each computation it
// has a decision tree: a node names the slot that was read next, and has a child
// for each value seen there. A path is thus all that one run read, and any state
// that agrees with it there has the same result. One worker owns a memo.
type memo[T any] struct {
	roots   []link
	nodes   []node
	far     map[branch]link
	results []T
	// provisional runs parallel to roots. It marks the trees that a new entry of a spread variable may make wrong.
	provisional []bool
}

// link is a node's index if positive, the complement of a result's if negative,
// and zero where nothing is known.
type link int32

type node struct {
	slot int32
	// near holds the children for the first values, and memo.far the others.
	near [7]link
}

type branch struct {
	from link
	id   uint32
}

func newMemo[T any](computations int) memo[T] {
	return memo[T]{provisional: make([]bool, computations), roots: make([]link, computations), nodes: make([]node, 1), far: map[branch]link{}}
}

func (m *memo[T]) size() int { return len(m.nodes) + len(m.results) }

// find returns the result of a computation in a state, or nil.
func (m *memo[T]) find(computation int, state []uint64, fields []field) *T {
	at := m.roots[computation]
	for at > 0 {
		at = m.child(at, fields[m.nodes[at].slot].get(state))
	}
	if at == 0 {
		return nil
	}
	return &m.results[^at]
}

func (m *memo[T]) child(from link, id uint32) link {
	if near := &m.nodes[from].near; int(id) < len(near) {
		return near[id]
	}
	return m.far[branch{from, id}]
}

// keep records the result of a run that read a state through r.
func (m *memo[T]) keep(computation int, r *reader, result T) *T {
	m.results = append(m.results, result)
	m.roots[computation] = m.extend(m.roots[computation], r.reads, r.state, r.space.fields)
	m.provisional[computation] = m.provisional[computation] || r.provisional
	return &m.results[len(m.results)-1]
}

func (m *memo[T]) forgetProvisional() {
	for computation, provisional := range m.provisional {
		if provisional {
			m.roots[computation], m.provisional[computation] = 0, false
		}
	}
}

func (m *memo[T]) extend(at link, reads []int, state []uint64, fields []field) link {
	switch {
	case at == 0 && len(reads) == 0:
		return ^link(len(m.results) - 1)
	case at == 0:
		at, m.nodes = link(len(m.nodes)), append(m.nodes, node{slot: int32(reads[0])})
	case at < 0 || len(reads) == 0 || int(m.nodes[at].slot) != reads[0]:
		// cel-go compares two maps of its own in no fixed order. The result goes unrecorded.
		return at
	}
	id := fields[reads[0]].get(state)
	child := m.extend(m.child(at, id), reads[1:], state, fields)
	if near := &m.nodes[at].near; int(id) < len(near) {
		near[id] = child
	} else {
		m.far[branch{at, id}] = child
	}
	return at
}
