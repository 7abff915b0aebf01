// Package codex reads the logs of OpenAI's Codex: rollout files of every age, and the
// JSON-RPC traffic of its app-server. docs/codex.md says what each can show.
//
// # The logs
//
// A rollout is the stored form of a thread. Its history items and compactions are what the
// model gets; its other records are for the client, or bookkeeping. A legacy rollout is one
// file, and an undo (a rollback) is a marker in it that gives a count. In paginated storage
// an undo (a revert) or a fork starts a new file, which names the beginning of an older one
// as its base. The traffic shows what no rollout does: processes, restarts, answers to
// requests, and input that waits.
//
// # The packages
//
// Package format types the records and keeps no state. Package library groups files into
// threads. Package loader says what a release rebuilds from the records. Package appserver
// boils the traffic down to steps. Only this package emits events.
//
// # Reading a thread
//
// A [lineage] walks the files of a thread, oldest first, and remembers the moments that
// later files go back to. A [rollout] is fed the records of one file, one at a time, and
// hands each to the part that it concerns: [messages], [tools] or [compactions]. Before a
// record that the traffic shows too, the [merge] brings in the steps that lie in front of it.
//
// All of them state what happened to the parts of a [thread], each of which owns its state:
//
//   - [history] has the conversation (what the model has, and what the user meant to keep)
//     and the loader (what a restart would give). Faults are where the three differ.
//   - [turns] has the turns, and the client's list of them.
//   - [undos] works out what an undo was meant to do, and what it did.
//   - [inputs] has the input that waits, and [processes] the servers that hold the thread.
//   - [notes], [goal] and [subagents] follow the tools that carry work past a turn.
//
// Last comes the [forecast]: the events of a restart, which leave the thread as it was.
package codex
