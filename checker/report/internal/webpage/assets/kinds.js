// How each kind of row reads. A boundary is drawn across the chart, and a minor
// row shows only as evidence or on request, and a silent one never. A move
// belongs with the boundary that caused it. `would` is its words in a forecast.
// Other kinds go by their own names.
const KINDS = new Map(
  Object.entries({
    "(start)": { words: "initial state", step: true },
    "(step)": { step: true },
    "(fault)": { step: true, boundary: "fault" },
    "(loop)": { step: true, boundary: "switch" },
    "(change)": {},
    "(overlap)": { silent: true },
    "(note)": {},
    "(forecast)": { words: "if restarted", boundary: "restart", mark: "if restarted" },
    "prompt.recorded": { words: "prompt" },
    "prompt.undone": { words: "undo", boundary: "undo" },
    "prompt.redone": { words: "redo", boundary: "undo", mark: "redo" },
    "history.entered": { words: "enters history", would: "would enter", move: true },
    "history.left": { words: "leaves history", would: "would leave", move: true },
    "history.stayed": { words: "stays in history", move: true },
    "item.recorded": { words: "item", minor: true },
    "item.undone": { words: "item undone", minor: true, move: true },
    "item.redone": { words: "item redone", minor: true, move: true },
    "item.entered": { words: "enters context", would: "would enter", minor: true, move: true },
    "item.left": { words: "leaves context", would: "would leave", minor: true, move: true },
    "item.stayed": { words: "stays in context", minor: true, move: true },
    "compaction.lifted": { words: "compaction lifted", move: true },
    "load.failed": { words: "does not load", would: "would not load", boundary: "fault" },
    "history.restored": { words: "restart", boundary: "restart" },
    "context.compacted": { words: "compaction", boundary: "compaction" },
    "context.switched": { words: "context switch", boundary: "switch" },
    "context.reverted": { words: "switch reverted", boundary: "switch", mark: "revert" },
    "thread.forked": { words: "fork", boundary: "fork" },
    "source.retains": { words: "still stored" },
    ...Object.fromEntries(
      [
        "turn.started", "turn.ended", "reply.recorded", "model.requested", "tool.call", "tool.result",
        "input.accepted", "input.delivered", "undo.stored", "undo.acknowledged", "view.kept", "view.dropped",
        "log.appended", "reference.checked", "usage.reported",
      ].map((kind) => [kind, { minor: true }]),
    ),
  }),
);

// The states of a prompt or another item. `held` is set where the model gets it word for word.
// Bars differ in thickness and dashes as well as in colour.
const STATES = {
  kept: { words: "in history", held: true, thickness: 0.55 },
  undoing: { words: "being undone", held: true, thickness: 0.55, dashes: [3, 2] },
  returned: { words: "undone, yet back", held: true, faulty: true, thickness: 0.8 },
  "returned-in-summary": { words: "undone, yet in a summary", faulty: true, thickness: 0.3 },
  summarised: { words: "summarised", thickness: 0.3 },
  switched: { words: "left at a switch", thickness: 0.3, dashes: [8, 2] },
  undone: { words: "undone", thickness: 0.1, dashes: [2, 3] },
  discarded: { words: "dropped by design", thickness: 0.1, dashes: [2, 3] },
  lost: { words: "lost", faulty: true, thickness: 0.3, dashes: [4, 4] },
};
