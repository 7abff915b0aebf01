// Track is a thread or a counterexample, unpacked. Its time is counted in
// columns: what happens at once, such as one undo or one step, shares a column.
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
    for (const row of this.rows) {
      const previous = this.rows[row.index - 1];
      row.caused = row.style.move && (previous?.caused || previous?.style.boundary);
    }
    this.changes = this.rows.filter((row) => row.state || row.lane?.variable);
    for (const row of this.changes) row.lane.changes.push(row);
    this.lanes.sort((a, b) => (a.thread ?? 0) - (b.thread ?? 0));
    // From this row on, nothing has happened: it is what a restart would do.
    this.forecast = this.rows.findLast((row) => row.kind === "(forecast)");
    this.stepped = this.rows[0].kind === "(start)";
  }

  // arrange chooses the rows to show, and gives every row its column.
  arrange(everything, needed) {
    // An undo or a compaction says as much as the rows of what it rightly removes.
    const minor = (row) => (row.style.minor || row.kind === "history.left") && !STATES[row.state]?.faulty;
    const noted = this.rows.some((row) => row.kind === "(note)");
    const hidden = (row) => (this.stepped ? noted && !row.kind.startsWith("(") : minor(row));
    this.shown = [];
    this.columns = [];
    for (const row of this.rows) {
      if (!row.style.silent && (everything || row.index === 0 || needed.has(row.index) || !hidden(row))) {
        if (this.#opensColumn(row)) this.columns.push(row);
        this.shown.push(row);
      }
      row.position = this.shown.length - 1;
      row.column = this.columns.length - 1;
    }
    this.boundaries = this.columns.filter((row) => row.style.boundary);
    this.bars = this.#gatherBars();
  }

  // Each lane gets the `bar` that the chart draws for it. Replies, calls and results that
  // fare alike share one, or the hundreds that a restart can lose would hide the prompts.
  #gatherBars() {
    const fate = (lane) => (lane.item && lane.item !== "summary" ? [lane.thread, ...lane.changes.map((row) => row.column + row.state)].join() : lane);
    return [...Map.groupBy(this.lanes, fate).values()].map((lanes) => {
      const kinds = [...new Set(lanes.map((lane) => lane.item))].join(", ");
      const bar = lanes.length === 1 ? lanes[0] : { ...lanes[0], label: `${count(lanes.length, "item")}: ${kinds}` };
      for (const lane of lanes) lane.bar = bar;
      return bar;
    });
  }

  #opensColumn(row) {
    if (this.stepped) return row.style.step;
    if (row.index === 0) return true;
    const previous = this.rows[row.index - 1];
    const head = this.columns.at(-1);
    if (row.style.boundary) return !(row.kind === "prompt.undone" && [row.kind, "item.undone"].includes(previous.kind));
    if (row.caused) return false;
    return row.line === 0 || row.line !== head.line || row.file !== head.file;
  }

  // statesDrawn returns the states that some prompt has at the end of some column.
  statesDrawn() {
    const lasting = ({ changes }) => changes.filter((row, i) => changes[i + 1]?.column !== row.column).map((row) => row.state);
    return new Set(this.lanes.filter((lane) => !lane.variable).flatMap(lasting));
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
      if (lane.variable || lane.item) continue;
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

  isForecast(row) {
    return row.index >= this.forecast?.index;
  }

  // lastOfColumn returns the last of the shown rows that share a column with this one.
  lastOfColumn(row) {
    return this.shown[(this.columns[row.column + 1]?.position ?? this.shown.length) - 1];
  }

  label(lane) {
    return this.manyThreads && !lane.variable ? `thread ${lane.thread}: ${lane.label}` : lane.label;
  }
}
