package spec_test

import (
	"testing"

	"github.com/reentry/reentry/spec"
)

func TestSelectionsAddUp(t *testing.T) {
	p, err := spec.ParsePolicy("p.yaml", []byte("{params: {a: 1, b: 1}, rules: [{id: r, invariant: a < b}]}"))
	policies := []*spec.Policy{p}
	for _, selection := range []spec.Selection{
		{Params: map[string]string{"a": "2"}, Severity: map[string]string{"r": "note"}},
		{Params: map[string]string{"b": "3"}},
	} {
		if err == nil {
			policies, err = spec.Select(policies, selection)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	got := policies[0].Compiled()
	if a, b := got.Inputs["a"].Constant.Value(), got.Inputs["b"].Constant.Value(); a != int64(2) || b != int64(3) || got.Rules[0].Severity != "note" {
		t.Errorf("a = %v, b = %v, and the severity is %s", a, b, got.Rules[0].Severity)
	}
}
