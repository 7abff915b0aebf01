// Package conversation is the one model of what a language model gets to see. It
// names no host, and it is the only source of history, item and pairing events.
//
// An [Item] is one piece of a context: a prompt, a reply, a call. [Items] numbers
// the items of a thread, and keeps where each text lies instead of the text. A
// [Context] is a list of such numbers. Contexts never change and share their
// beginnings, so a reader can keep one for every row of a log, and going from one
// to another costs only as much as they differ.
//
// A [Conversation] holds two contexts apart. One is what the model has. The other,
// the branch, is what the user meant to keep: all that was recorded and not undone,
// whether or not a compaction has since replaced it. A reader tells it what the
// user asked for ([Conversation.Rewind]) and what the host made of that
// ([Conversation.Move], [Conversation.Compact], [Conversation.Restart]). The
// conversation works out which items came, went or stayed, and emits the events.
// Whether any of that is a fault is for policies to say.
//
// A host's loader needs only Items and [Contexts], which emit nothing.
//
// A [Follower] goes the other way: it folds events back into the context, and the
// fate of each item. It serves whoever has a trace and no log.
package conversation
