package design

import (
	"slices"

	"github.com/reentry/reentry/spec/source"
)

// Fairness is what a `leads to` rule may assume of each choice of an action.
type Fairness uint8

// The degrees of fairness.
const (
	// WeaklyFair is taken in the end if it stays enabled.
	WeaklyFair Fairness = iota
	// StronglyFair is taken in the end if it is enabled again and again.
	StronglyFair
	// Unfair need never be taken. Every fault is unfair.
	Unfair
)

// fairnessWords runs parallel to the degrees.
var fairnessWords = []string{"weak", "strong", "false"}

// fairNode returns the `fair` of the last layer that gives the action one.
func fairNode(action *entry) source.Node {
	node := action.fields.Get("fair")
	for _, amendment := range action.amendments {
		if amendment.value.Has("fair") {
			node = amendment.fields.Get("fair")
		}
	}
	return node
}

func fairness(action *entry, fault bool) Fairness {
	node := fairNode(action)
	switch {
	case node.Present():
	case fault:
		return Unfair
	default:
		return WeaklyFair
	}
	degree := parseFairness(node)
	if fault && degree != Unfair {
		node.Failf("a fault cannot be fair").WithHint("a design never relies on a fault; leave out fair, or fault")
	}
	return degree
}

func parseFairness(node source.Node) Fairness {
	if node.Tag() == "!!bool" {
		if node.Bool() {
			return WeaklyFair
		}
		return Unfair
	}
	degree := slices.Index(fairnessWords, node.String())
	if degree < 0 {
		node.Unknown("fairness", node.String(), fairnessWords).WithHint("write weak, strong or false")
		return Unfair
	}
	return Fairness(degree)
}

// setsOnlyFairness reports whether an action's entry gives `fair` and no behaviour.
func setsOnlyFairness(action *entry) bool {
	return action.value.Has("fair") && !slices.ContainsFunc(behaviourKeys, action.value.Has)
}

// forgotten returns what an action loses by replacing another and being silent on it:
// `fault: true`, or a `fair` that is not the default. If there is none it returns "".
func forgotten(action *entry) string {
	base := action.replaced
	if base == nil || action.value.Has("fault") || fairNode(action).Present() {
		return ""
	}
	if base.fields.Get("fault").Bool() {
		return "fault: true"
	}
	if degree := fairness(base, false); degree != WeaklyFair {
		return "fair: " + fairnessWords[degree]
	}
	return ""
}
