package program

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reentry/reentry/events"
)

// request is one line to the program. Only "take" has an action and arguments.
type request struct {
	Op     string                    `json:"op"`
	Action string                    `json:"action,omitzero"`
	Args   map[string]jsontext.Value `json:"args,omitzero"`
}

// The values of Op.
const (
	opReset   = "reset"
	opActions = "actions"
	opTake    = "take"
)

func (r request) String() string {
	if r.Op == opTake {
		return fmt.Sprintf("%q of %s", r.Op, r.Action)
	}
	return fmt.Sprintf("%q", r.Op)
}

// answer is one line from the program.
type answer struct {
	Actions []offer        `json:"actions"`
	Events  []events.Event `json:"events"`
	Error   *string        `json:"error"`
}

// offer is an action that the program lists.
type offer struct {
	Name  string                    `json:"name"`
	Args  map[string]jsontext.Value `json:"args"`
	Fault bool                      `json:"fault"`
}

// shownArgs returns the arguments as a counterexample has them: a string as it is,
// and any other value as JSON with its keys in order.
func (o offer) shownArgs() map[string]string {
	if len(o.Args) == 0 {
		return nil
	}
	shown := map[string]string{}
	for name, value := range o.Args {
		var text string
		if value.Kind() != '"' || json.Unmarshal(value, &text) != nil {
			value = value.Clone()
			_ = value.Format(jsontext.ReorderRawObjects(true), lenient) // It has been parsed once.
			text = string(value)
		}
		shown[name] = text
	}
	return shown
}

// lenient accepts half of a surrogate pair, which JavaScript writes when it cuts a string.
var lenient = jsontext.AllowInvalidUTF8(true)

// parseAnswer reads the answer to a request. It is strict, because a misspelt field
// would hide events from the rules, and an answer out of turn would shift all later ones.
func parseAnswer(line []byte, op string) (answer, error) {
	var a answer
	if value := jsontext.Value(line); value.Kind() != '{' || !value.IsValid(lenient) {
		return a, errors.New("it is not one JSON object on one line; standard output is only for answers, so print anything else on standard error")
	}
	if err := json.Unmarshal(line, &a, json.RejectUnknownMembers(true), lenient); err != nil {
		return a, explainMisfit(err)
	}
	switch {
	case a.Error != nil:
	case op == opReset && (a.Actions != nil || a.Events != nil):
		return a, errors.New("it must be {}")
	case op == opActions && (a.Actions == nil || a.Events != nil):
		return a, errors.New(`it must be {"actions": [...]}`)
	case op == opTake && (a.Events == nil || a.Actions != nil):
		return a, errors.New(`it must be {"events": [...]}`)
	}
	for i, action := range a.Actions {
		if action.Name == "" {
			return a, fmt.Errorf(`/actions/%d has no "name"`, i)
		}
	}
	for i, event := range a.Events {
		if event.Kind == "" {
			return a, fmt.Errorf(`/events/%d has no "kind"`, i)
		}
	}
	return a, nil
}

// explainMisfit words an error of decoding in the protocol's terms, not in Go's.
func explainMisfit(err error) error {
	misfit, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	at := misfit.JSONPointer
	switch unknown := errors.Is(err, json.ErrUnknownName); {
	case unknown && at.Parent().Parent() == "/events":
		return fmt.Errorf(`%s is no field of an event; put your own fields in "attrs"`, at)
	case unknown:
		return fmt.Errorf("%s is no field of the protocol", at)
	case at.Parent() == "/actions":
		return fmt.Errorf(`%s must be an object, such as {"name": "send"}`, at)
	case at.LastToken() == "time":
		return fmt.Errorf(`%s must be a time with its zone, such as "2026-01-31T12:00:00Z"`, at)
	}
	return fmt.Errorf("%s has the wrong type", at)
}
