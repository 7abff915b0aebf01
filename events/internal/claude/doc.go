// Package claude reads the logs of Claude Code: transcripts, subagent files and
// stream-json output. docs/claude.md says what a user gets from them.
//
// # What a transcript is
//
// A transcript only grows. Each row names a parent, so the rows form a tree, and the
// conversation is one path through it. Little else is marked. A rewind shows only as
// a prompt whose parent is an earlier row, and a restart does not show at all. Two
// questions therefore have separate answers: what the running process had, which this
// package infers row by row, and what a resume would load from the file, which package
// loader computes. Most faults are a difference between the two.
//
// # How it is read
//
// [Plan] puts the inputs in a library, and makes a unit of each transcript. The unit
// hands each record, as package format has typed it, to its thread. A thread only
// passes records on; each of its parts owns one piece of state:
//
//   - history follows the running process. It knows the step that each row belongs to,
//     decides whether a branch is a rewind, a restart or a second writer, and tells
//     the conversation, which emits every event about prompts and items.
//   - compactions does the same for boundaries and summaries.
//   - requests follows the log's own record of what the model got, and corrects history by it.
//   - turns reports turns, calls, results and token usage.
//   - queue follows input that waits for a turn.
//   - fork knows where a copied session came from.
//   - output places events, and holds back those that a later row can still change.
//
// After any record a thread can forecast a restart: it runs the loader, and has the
// conversation report the difference and then forget it. A unit ends with that forecast.
//
// Some questions need other files. A resolver looks up resume cursors, through a
// lineage of forks if it must, and a clientView holds what only a stream was told.
package claude
