package explore

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"strconv"

	"pgregory.net/rapid"
)

// A run is drawn as a temperament, which sets the weight of each action, and then
// one roll for each step. A roll ranks the names of the actions, and the step is the
// first in rank that is enabled. So a roll mostly keeps its meaning when rapid removes
// the steps before it, or when the fuzzer changes them; an index into a list would not.
var (
	rolls = rapid.Uint64()
	// It takes two rolls to tell runs apart, since rapid favours small numbers.
	temperaments = rapid.Custom(func(t *rapid.T) uint64 {
		return temperamentOf(rolls.Draw(t, "first"), rolls.Draw(t, "second"))
	})
)

func temperamentOf(first, second uint64) uint64 { return mix(mix(first) ^ second) }

// drawn draws each step from t when its turn comes. Each is one draw, which rapid logs
// by the action's name, and can remove or change without touching the others.
func drawn(t *rapid.T, opts *Options) chooser {
	p, taken := newPicker(temperaments.Draw(t, "weights"), opts), 0
	// A fuzzer's inputs tend to start with zeros, which must not switch any action off.
	p.even = p.temperament == temperamentOf(0, 0)
	return func(enabled []Action) (Action, bool) {
		if len(enabled) == 0 || taken == opts.Steps {
			return Action{}, false
		}
		taken++
		step := rapid.Map(rolls, func(roll uint64) Action { return p.pick(enabled, roll) })
		return step.Draw(t, "step "+strconv.Itoa(taken)), true
	}
}

// FuzzInputs returns random inputs for rapid.MakeFuzz, each long enough to draw so many steps.
func FuzzInputs(count int, seed uint64, steps int) [][]byte {
	const rollsOfTemperament, wordsOfRoll = 2, 2
	inputs, word := make([][]byte, count), seed
	for i := range inputs {
		for range (rollsOfTemperament + steps) * wordsOfRoll {
			word = mix(word)
			inputs[i] = binary.LittleEndian.AppendUint64(inputs[i], word)
		}
	}
	return inputs
}

// seeded draws the run of this number in a search. It draws the rolls beforehand, to
// keep the system out of Example, which would retry it after a panic. Unlike rapid.Check,
// Example reads none of rapid's flags, so a search is the same inside and outside `go test`.
func seeded(number int, opts *Options) chooser {
	p := newPicker(temperaments.Example(int(hash(opts.Seed, "weights "+strconv.Itoa(number)))), opts)
	left := rapid.SliceOfN(rolls, opts.Steps, opts.Steps).Example(int(hash(opts.Seed, strconv.Itoa(number))))
	return func(enabled []Action) (Action, bool) {
		if len(enabled) == 0 || len(left) == 0 {
			return Action{}, false
		}
		roll := left[0]
		left = left[1:]
		return p.pick(enabled, roll), true
	}
}

// picker turns the rolls of one run into actions.
type picker struct {
	temperament uint64
	opts        *Options
	byName      map[string]odds
	// even leaves the weights as the options give them.
	even bool
}

// odds are the weight of a name in one run, and the key that makes its rank differ from the others'.
type odds struct {
	key    uint64
	weight float64
}

func newPicker(temperament uint64, opts *Options) picker {
	return picker{temperament: temperament, opts: opts, byName: map[string]odds{}}
}

// swarmWeights are what a run may multiply an action's weight by. Runs that all
// but leave some actions out reach states that an even mix almost never does.
var swarmWeights = [...]float64{0.001, 0.001, 1, 1, 1, 1, 4, 4}

// faultRates are what a run may multiply the weights of all faults by. Where several
// faults are always enabled, only a calm run gets to the end of a protocol.
var faultRates = [...]float64{1, 0.2, 0.05, 0.05}

func (p picker) odds(action Action) odds {
	o, known := p.byName[action.Name]
	if known {
		return o
	}
	o.key = hash(p.temperament, action.Name)
	o.weight = 1
	if !p.even {
		o.weight = swarmWeights[o.key%uint64(len(swarmWeights))]
	}
	if factor, ok := p.opts.Weights[action.Name]; ok {
		o.weight *= factor
	}
	if action.Fault && p.opts.VaryFaultRate && !p.even {
		o.weight *= faultRates[p.temperament%uint64(len(faultRates))]
	}
	p.byName[action.Name] = o
	return o
}

// pick chooses a name in proportion to its weight, by weighted rendezvous hashing, and then
// one of its arguments evenly. An action with many arguments does not crowd out the others.
func (p picker) pick(enabled []Action, roll uint64) Action {
	name, best, luck := "", math.Inf(-1), uint64(0)
	for i, action := range enabled {
		if i > 0 && action.Name == enabled[i-1].Name {
			continue
		}
		o := p.odds(action)
		n := mix(o.key ^ mix(roll))
		fraction := (float64(n>>12) + 0.5) / (1 << 52)
		if rank := o.weight / -math.Log(fraction); rank > best {
			name, best, luck = action.Name, rank, mix(n)
		}
	}
	var variants []int
	for i, action := range enabled {
		if action.Name == name {
			variants = append(variants, i)
		}
	}
	return enabled[variants[luck%uint64(len(variants))]]
}

// hash makes unrelated numbers from a seed and each label.
func hash(seed uint64, label string) uint64 {
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint64(nil, seed), label...))
	return binary.BigEndian.Uint64(sum[:])
}

// mix makes unrelated numbers from nearby ones, quickly. It is one round of SplitMix64.
func mix(n uint64) uint64 {
	n += 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}
