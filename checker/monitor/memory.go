package monitor

// memory holds the registers and obligations of a thread or a task, by the index
// of their fact or check.
type memory struct {
	registers   sparse[register]
	obligations sparse[obligations]
	// packed, if set, holds them in place of the two.
	packed *packed
}

func (m *memory) clone() *memory {
	return &memory{registers: m.registers.clone((*register).clone), obligations: m.obligations.clone((*obligations).clone), packed: m.packed}
}

// adopt moves into a task's memory what a thread would have shared with it.
func (m *memory) adopt(own *memory, p *Program) {
	for index, r := range own.registers.all() {
		if p.facts[index].Shared {
			m.registers.ensure(index).adopt(r)
			*r = register{}
		}
	}
	for index, owed := range own.obligations.all() {
		if p.checks[index].shared {
			m.obligations.ensure(index).adopt(owed, p.checks[index])
			*owed = obligations{}
		}
	}
}
