package spec_test

import (
	"fmt"

	"github.com/reentry/reentry/spec"
)

func ExampleParsePolicy() {
	_, err := spec.ParsePolicy("team.yaml", []byte("rules: [{id: ends-well, invariant: event.okay}]"))
	fmt.Println(err)
	// Output:
	// team.yaml:1:42: event has no field "okay"
	//     1 | rules: [{id: ends-well, invariant: event.okay}]
	//       |                                          ^
	//       = did you mean "ok"?
}
