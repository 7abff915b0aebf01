// Package appserver reads logs of the JSON-RPC traffic between a client and
// `codex app-server`. It pairs requests with responses, and says what each process
// did to each thread.
package appserver

import (
	"time"

	"github.com/reentry/reentry/events/internal/codex/format"
)

// Action is what a Step does.
type Action int

// The actions, with the fields of Step that each uses.
const (
	Nothing    Action = iota // a request that was refused or never answered
	Load                     // Version; Turn: the last one listed; Ref: the source of a fork
	Exit                     // OK
	StartTurn                // Turn; Reason and Ref: the work that started it
	EndTurn                  // Turn, OK
	Prompt                   // Turn, Text, Position in the turn; Reason: inherited if it is older than the log, or review
	Reply                    // Turn, Text
	Call                     // ID, Turn, Name, Text, Arguments, Effect
	Result                   // ID, Turn, OK, Text; Reason: denied if the call never ran
	Usage                    // Turn, Usage
	Compact                  // ID, Turn
	Send                     // ID, Turn, Text: input for a turn, which only the process holds
	Queue                    // ID, Turn, Text: input that is stored until a turn is free
	Withdraw                 // ID: input that the user deleted, or a hook blocked
	SetGoal                  // ID, Turn, Text
	RollBack                 // ID, Turns; Turn: the last one left
	Revert                   // ID; Turn: the first one undone; Ref: the id of the new rollout
	RefuseUndo               // ID
	Unstore                  // Reason: ephemeral or deleted
)

// Reasons that steps give.
const (
	ReasonInherited = "inherited"
	ReasonManual    = "manual"
	ReasonGoal      = "goal"
	ReasonQueue     = "queue"
	ReasonReview    = "review"
	ReasonDenied    = "denied"
	ReasonEphemeral = "ephemeral"
	ReasonDeleted   = "deleted"
)

// Step is one thing that a process did to a thread.
type Step struct {
	Action Action
	// Process numbers the server processes of all logs, from 1.
	Process string

	ID, Turn, Ref, Name, Reason, Text, Version string
	Turns, Position                            int
	OK, Effect                                 bool
	Usage                                      format.Usage
	Arguments                                  map[string]any

	File string
	Line int
	// Time is zero in a log of bare lines. For a request it is when the client asked.
	Time time.Time
}

// Thread is what the logs show of one thread.
type Thread struct {
	ID    string
	Steps []*Step
	// HasRequests is false if the logs hold only the server's side.
	HasRequests bool

	goal   *Step
	paused bool
	// unrecorded holds the input that was sent and has not yet come back as a prompt, oldest first.
	unrecorded []*Step
	// spent is the last sum of tokens that was reported.
	spent     int
	isDeleted bool
	// queued finds a queued message by the id that the client or the server gave it.
	queued map[string]*Step
}
