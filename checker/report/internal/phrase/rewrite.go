package phrase

import (
	"fmt"
	"math"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/conversation"
)

// OutcomeWord says what a rewrite did to an item.
func OutcomeWord(item *verdict.RewrittenItem) string {
	switch {
	case item.Reason == conversation.ReasonResent:
		return "resent"
	case item.Outcome == string(conversation.Added) && item.Reason == conversation.ReasonUndone:
		return "returned"
	case item.Moved && item.Outcome == string(conversation.Kept):
		return "moved"
	}
	return item.Outcome
}

// ItemName gives "reply" or "result of Bash".
func ItemName(item *verdict.RewrittenItem) string {
	name := string(item.Kind)
	if item.MadeUp {
		name = "made-up " + name
	}
	switch {
	case item.Name == "":
		return name
	case item.Kind == events.Instruction:
		return name + " (" + item.Name + ")"
	case item.Kind == events.Call:
		return name + " to " + item.Name
	}
	return name + " of " + item.Name
}

// RewriteTotals says how much of a context is left.
func RewriteTotals(r *verdict.Rewrite) string {
	before := Count(r.Before.Items, "item") + " of " + Count(r.Before.Length, "character")
	switch {
	case r.After == nil:
		return "The model got " + before + ", and the session is gone."
	case r.After.Refusal != "":
		return "The model got " + before + ", and the session does not load."
	case !r.Differs():
		return "The model gets the same " + before + "."
	}
	change := "saved"
	if r.Saved < 0 {
		change = "more"
	}
	return fmt.Sprintf("The model got %s, and gets %s of %s: %g%% %s.", before, Number(r.After.Items), Number(r.After.Length), math.Abs(r.Saved), change)
}
