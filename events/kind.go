package events

// Kind says what happened. A policy may declare kinds of its own.
type Kind string

// Threads, processes and turns.
const (
	ThreadStarted  Kind = "thread.started"
	ThreadForked   Kind = "thread.forked"
	ThreadLoaded   Kind = "thread.loaded"
	ProcessExited  Kind = "process.exited"
	TurnStarted    Kind = "turn.started"
	TurnEnded      Kind = "turn.ended"
	PromptRecorded Kind = "prompt.recorded"
	ReplyRecorded  Kind = "reply.recorded"
	ModelRequested Kind = "model.requested"
	ToolCall       Kind = "tool.call"
	ToolResult     Kind = "tool.result"
	ToolUnpaired   Kind = "tool.unpaired"
)

// Input and work that wait for a turn.
const (
	InputAccepted  Kind = "input.accepted"
	InputDelivered Kind = "input.delivered"
	InputWithdrawn Kind = "input.withdrawn"
	InputDropped   Kind = "input.dropped"
	WorkScheduled  Kind = "work.scheduled"
	WorkDelegated  Kind = "work.delegated"
	WorkReturned   Kind = "work.returned"
)

// Undo, and what it does to the model's history and the client's view.
const (
	PromptUndone     Kind = "prompt.undone"
	PromptRedone     Kind = "prompt.redone"
	UndoStored       Kind = "undo.stored"
	UndoAcknowledged Kind = "undo.acknowledged"
	UndoRefused      Kind = "undo.refused"
	HistoryEntered   Kind = "history.entered"
	HistoryLeft      Kind = "history.left"
	HistoryStayed    Kind = "history.stayed"
	HistoryRestored  Kind = "history.restored"
	ViewKept         Kind = "view.kept"
	ViewDropped      Kind = "view.dropped"
	SourceRetains    Kind = "source.retains"
)

// The rest of the context. These do for every other item what the prompt and
// history kinds do for prompts.
const (
	ItemRecorded Kind = "item.recorded"
	ItemUndone   Kind = "item.undone"
	ItemRedone   Kind = "item.redone"
	ItemEntered  Kind = "item.entered"
	ItemLeft     Kind = "item.left"
	ItemStayed   Kind = "item.stayed"
)

// What a restart cannot do, and what the model reports.
const (
	LoadFailed       Kind = "load.failed"
	CompactionLifted Kind = "compaction.lifted"
	UsageReported    Kind = "usage.reported"
	WriteFailed      Kind = "write.failed"
	ThreadUnstored   Kind = "thread.unstored"
)

// What a rewrite of a stored thread does to its context.
const (
	RewriteFound    Kind = "rewrite.found"
	RewriteKept     Kind = "rewrite.kept"
	RewriteChanged  Kind = "rewrite.changed"
	RewriteMoved    Kind = "rewrite.moved"
	RewriteDropped  Kind = "rewrite.dropped"
	RewriteAdded    Kind = "rewrite.added"
	RewriteSplit    Kind = "rewrite.split"
	RewriteVanished Kind = "rewrite.vanished"
	RewriteMeasured Kind = "rewrite.measured"
)

// Compaction and rollover.
const (
	ContextCompacted   Kind = "context.compacted"
	ContextSwitched    Kind = "context.switched"
	ContextReverted    Kind = "context.reverted"
	CheckpointSaved    Kind = "checkpoint.saved"
	CheckpointRestored Kind = "checkpoint.restored"
	FallbackDeclared   Kind = "fallback.declared"
	FallbackUsed       Kind = "fallback.used"
	FaultSurfaced      Kind = "fault.surfaced"
	ActionCompleted    Kind = "action.completed"
)

// Cursors and storage.
const (
	CursorSaved      Kind = "cursor.saved"
	CursorUsed       Kind = "cursor.used"
	CursorChecked    Kind = "cursor.checked"
	CursorPublished  Kind = "cursor.published"
	CursorReleased   Kind = "cursor.released"
	ReferenceChecked Kind = "reference.checked"
	LogAppended      Kind = "log.appended"
)

// The two reasons for which a prompt that nobody undid may leave the history.
const (
	ReasonSummarised = "summarised"
	ReasonSwitched   = "switched"
)

// ReasonDiscarded is why an item leaves that its host drops by design, such as a failed reply.
const ReasonDiscarded = "discarded"

// Kinds returns the kinds that a policy can name without declaring them.
func Kinds() []Kind {
	return []Kind{
		ThreadStarted, ThreadForked, ThreadLoaded, ProcessExited, TurnStarted, TurnEnded,
		PromptRecorded, ReplyRecorded, ModelRequested, ToolCall, ToolResult, ToolUnpaired,
		InputAccepted, InputDelivered, InputWithdrawn, InputDropped, WorkScheduled,
		PromptUndone, PromptRedone, UndoStored, UndoAcknowledged, UndoRefused,
		HistoryEntered, HistoryLeft, HistoryStayed, HistoryRestored, ViewKept, ViewDropped, SourceRetains,
		ContextCompacted, ContextSwitched, ContextReverted, CheckpointSaved, CheckpointRestored,
		FallbackDeclared, FallbackUsed, FaultSurfaced, ActionCompleted,
		CursorSaved, CursorUsed, CursorChecked, CursorPublished, CursorReleased, ReferenceChecked, LogAppended,
		ItemRecorded, ItemUndone, ItemRedone, ItemEntered, ItemLeft, ItemStayed, LoadFailed, CompactionLifted, UsageReported,
		WriteFailed, ThreadUnstored, WorkDelegated, WorkReturned,
		RewriteFound, RewriteKept, RewriteChanged, RewriteMoved, RewriteDropped, RewriteAdded, RewriteSplit, RewriteVanished, RewriteMeasured,
	}
}
