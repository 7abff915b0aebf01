package explore

import (
	"crypto/sha256"
	"encoding/binary"

	"pgregory.net/rapid"
)

// plan holds every random choice of one run. Drawing it before the run keeps the
// system out of rapid's generators, which would retry it after a panic.
type plan struct {
	// swarm decides the weight of each action in this run.
	swarm uint64
	// rolls has one number below 1<<rollBits for each step.
	rolls []uint64
}

const rollBits = 16

// plans is used through Example, which unlike rapid.Check reads none of rapid's
// process-wide flags, so a search behaves the same inside and outside `go test`.
func plans(steps int) *rapid.Generator[plan] {
	coin := rapid.Bool()
	return rapid.Custom(func(t *rapid.T) plan {
		p := plan{swarm: flip(t, coin, 64), rolls: make([]uint64, steps)}
		for i := range p.rolls {
			p.rolls[i] = flip(t, coin, rollBits)
		}
		return p
	})
}

// flip draws a uniform number. rapid's own integers favour small values.
func flip(t *rapid.T, coin *rapid.Generator[bool], bits int) (n uint64) {
	for range bits {
		n <<= 1
		if coin.Draw(t, "bit") {
			n |= 1
		}
	}
	return n
}

// hash makes unrelated numbers from nearby seeds.
func hash(seed uint64, label string) uint64 {
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint64(nil, seed), label...))
	return binary.BigEndian.Uint64(sum[:])
}

// swarmWeights are what a run may multiply an action's weight by. Runs that all
// but leave some actions out reach states that an even mix almost never does.
var swarmWeights = [...]float64{0.001, 0.001, 1, 1, 1, 1, 4, 4}

// faultRates are what a run may multiply the weights of all faults by. Where several
// faults are always enabled, only a calm run gets to the end of a protocol.
var faultRates = [...]float64{1, 0.2, 0.05, 0.05}

// weight returns that of an action's name in this run.
func (p plan) weight(action Action, opts *Options) float64 {
	weight := swarmWeights[hash(p.swarm, action.Name)%uint64(len(swarmWeights))]
	if factor, ok := opts.Weights[action.Name]; ok {
		weight *= factor
	}
	if action.Fault && opts.VaryFaultRate {
		weight *= faultRates[p.swarm%uint64(len(faultRates))]
	}
	return weight
}

// share is the weight of one name in a run, and how many enabled actions divide it.
type share struct{ weight, variants float64 }

// chooser follows the plan. A name's weight is shared among its arguments, so an
// action with many of them does not crowd out the others.
func (p plan) chooser(opts *Options) chooser {
	byName := map[string]*share{}
	var shares []*share
	return func(enabled []Action) (Action, bool) {
		if len(enabled) == 0 || len(p.rolls) == 0 {
			return Action{}, false
		}
		for _, s := range shares {
			s.variants = 0
		}
		shares = shares[:0]
		total := 0.0
		for _, action := range enabled {
			s := byName[action.Name]
			if s == nil {
				s = &share{weight: p.weight(action, opts)}
				byName[action.Name] = s
			}
			if shares, s.variants = append(shares, s), s.variants+1; s.variants == 1 {
				total += s.weight
			}
		}
		point := total * float64(p.rolls[0]) / (1 << rollBits)
		p.rolls = p.rolls[1:]
		for i, s := range shares {
			if point -= s.weight / s.variants; point < 0 {
				return enabled[i], true
			}
		}
		return enabled[len(enabled)-1], true
	}
}
