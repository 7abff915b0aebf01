// Track is a thread or a counterexample, unpacked. Its time is counted in
// columns: one for each row shown, or for each step of a counterexample.
class Track {
  constructor({ strings, rows, lanes }) {
    this.lanes = lanes.map((lane) => ({ ...lane, changes: [] }));
    this.manyThreads = lanes.some((lane) => lane.thread > 1);
    this.rows = rows.map(([kind, file, line, text, detail, lane, state, before], index) => ({
      index,
      kind: strings[kind],
      style: KINDS.get(strings[kind]) ?? {},
      file: strings[file],
      line,
      text: strings[text],
      detail: strings[detail],
      lane: this.lanes[lane - 1],
      state: strings[state],
      before: this.lanes[before - 1],
    }));
    this.changes = this.rows.filter((row) => row.state || row.lane?.variable);
    for (const row of this.changes) row.lane.changes.push(row);
    this.stepped = this.rows[0].kind === "(start)";
  }

  // arrange chooses the rows to show, and gives every row its column.
  arrange(everything, needed) {
    // An undo's own row says as much as the history change that it causes.
    const minor = (row) => row.style.minor || (row.kind === "history.left" && row.state === "undone");
    const noted = this.rows.some((row) => row.kind === "(note)");
    const hidden = (row) => (this.stepped ? noted && !row.kind.startsWith("(") : minor(row));
    this.shown = [];
    this.columns = [];
    for (const row of this.rows) {
      if (everything || row.index === 0 || needed.has(row.index) || !hidden(row)) {
        this.shown.push(row);
        if (!this.stepped || row.style.step) this.columns.push(row);
      }
      row.position = this.shown.length - 1;
      row.column = this.columns.length - 1;
    }
    // The rows of one undo are one boundary.
    this.boundaries = this.columns.filter((row, i) => row.style.boundary && (this.stepped || this.columns[i - 1]?.kind !== row.kind));
  }

  // stateAt replays the changes up to the end of a column. It returns each lane's
  // state, and the prompts that the model has, oldest first.
  stateAt(column) {
    const states = new Map(this.lanes.filter((lane) => lane.variable).map((lane) => [lane, lane.initial ?? ""]));
    const ring = {};
    ring.next = ring.previous = ring;
    const links = new Map();
    for (const { lane, state, before, column: at } of this.changes) {
      if (at > column) break;
      states.set(lane, state);
      if (lane.variable) continue;
      const link = links.get(lane);
      if (link && (before || !STATES[state].held)) {
        link.previous.next = link.next;
        link.next.previous = link.previous;
        links.delete(lane);
      }
      if (STATES[state].held && !links.has(lane)) {
        const next = links.get(before) ?? ring;
        next.previous = next.previous.next = { lane, next, previous: next.previous };
        links.set(lane, next.previous);
      }
    }
    const held = [];
    for (let link = ring.next; link !== ring; link = link.next) held.push(link.lane);
    return { states, held };
  }

  label(lane) {
    return this.manyThreads && !lane.variable ? `thread ${lane.thread}: ${lane.label}` : lane.label;
  }
}
