const ROW_HEIGHT = 25;

// Viewer shows one track as a chart, a list of events and the state at a cursor.
class Viewer {
  #packed;
  #track;
  #cursor;
  #pins = [];
  #offenders = [];

  constructor() {
    this.chart = new Chart(byId("chart"), (column) => this.#moveTo(this.#track.columns[column]));
    this.events = new List(byId("events"), ROW_HEIGHT, (row) => this.#eventRow(row), (row) => this.#moveTo(row));
    this.state = new List(byId("state"), ROW_HEIGHT, (entry) => this.#stateRow(entry), () => {});
    byId("all-events").addEventListener("change", () => {
      this.#arrange();
      this.#moveTo(this.#cursor);
    });
  }

  // open shows a track, or none, with its findings. The evidence of `picked` is lit.
  open(packed, findings, picked) {
    byId("picture").hidden = byId("columns").hidden = !packed;
    if (packed !== this.#packed) {
      this.#packed = packed;
      this.#track = packed && new Track(packed);
    }
    if (!packed) {
      for (const list of [this.events, this.state]) list.show([], -1);
      return;
    }
    const { rows, stepped } = this.#track;
    const pinsOf = ({ evidence, severity }) =>
      evidence
        .map((e, i) => ({ row: rows[e.row], label: `${i + 1}`, words: e.label, colour: i === evidence.length - 1 ? severity : "evidence" }))
        .filter((pin) => pin.row);
    this.#pins = picked ? pinsOf(picked) : [];
    const lastStep = stepped && rows.findLast((row) => row.style.step);
    if (lastStep && this.#pins.every((pin) => pin.row.index < lastStep.index)) {
      this.#pins.push({ row: lastStep, label: "!", words: "violated", colour: picked.severity });
    }
    this.#offenders = findings.flatMap((finding) => pinsOf(finding).slice(-1)).reverse();
    this.severities = new Map(this.#offenders.map(({ row, colour }) => [row.index, colour]));
    this.#arrange();
    const cursor = this.#pins.at(-1)?.row ?? rows.at(-1);
    this.chart.frame([cursor.column, ...this.#pins.map((pin) => pin.row.column)]);
    this.#moveTo(cursor);
  }

  showEvidence(index) {
    this.#stepTo(this.#track.rows[index]);
  }

  step(by) {
    if (this.#track) this.#stepTo(this.#track.columns[this.#cursor.column + by]);
  }

  nextEvidence(by) {
    if (this.#track) this.#jump(this.#pins.map((pin) => pin.row), by);
  }

  nextBoundary(by) {
    if (this.#track) this.#jump(this.#track.boundaries, by);
  }

  zoom(factor) {
    if (this.#track) this.chart.zoom(factor);
  }

  #jump(rows, by) {
    const { index } = this.#cursor;
    this.#stepTo(by > 0 ? rows.find((row) => row.index > index) : rows.findLast((row) => row.index < index));
  }

  // In a small window the lists may themselves be out of sight. If only one fits, it is that of events.
  #stepTo(row) {
    this.#moveTo(row);
    if (row) for (const list of [this.state, this.events]) list.box.parentElement.scrollIntoView({ block: "nearest" });
  }

  #arrange() {
    const track = this.#track;
    track.arrange(byId("all-events").checked, new Set([...this.severities.keys(), ...this.#pins.map((pin) => pin.row.index)]));
    byId("events-title").textContent = track.stepped
      ? count(track.columns.length - 1, "step")
      : `${number(track.shown.length)} of ${count(track.rows.length, "event")}`;
    this.#showLegend();
  }

  #moveTo(row) {
    if (!row) return;
    const track = this.#track;
    const cursor = (this.#cursor = track.shown[row.position]);
    this.chart.show({ track, cursor, pins: this.#pins, offenders: this.#offenders });
    const opensColumn = cursor === track.columns[cursor.column];
    this.events.show(track.shown, cursor.position, cursor.position, opensColumn ? track.lastOfColumn(cursor).position : cursor.position);
    byId("event-detail").replaceChildren(
      el("span", "", [this.#words(cursor), ...this.#content(cursor)].filter(Boolean).join("  ·  ")),
      placeTag(cursor.file, cursor.line),
    );
    this.#showState();
  }

  #showLegend() {
    const used = this.#track.statesDrawn();
    const keys = Object.entries(STATES).filter(([state]) => used.has(state));
    byId("legend").replaceChildren(...keys.map(([state, { words }]) => el("span", `key ${state}`, words)));
  }

  #showState() {
    const track = this.#track;
    const { states, held } = track.stateAt(this.#cursor.column);
    const forecast = track.isForecast(this.#cursor);
    const entries = [];
    const section = (title, lanes) => {
      entries.push({ title });
      for (const lane of lanes) entries.push({ lane, state: states.get(lane) });
    };
    const variables = track.lanes.filter((lane) => lane.variable);
    if (variables.length > 0) section("Variables that change", variables);
    let lastHeld = 0;
    for (const [thread, prompts] of Map.groupBy(track.lanes.filter((lane) => !lane.variable && !lane.item), (lane) => lane.thread)) {
      const own = held.filter((lane) => lane.thread === thread);
      const gone = prompts.filter((lane) => states.has(lane) && !STATES[states.get(lane)].held);
      section(`${track.manyThreads ? `In thread ${thread}, the` : "The"} model ${forecast ? "would get" : "has"} ${count(own.length, "prompt")}`, own);
      lastHeld = entries.length - 1;
      if (gone.length > 0) section(`${count(gone.length, "prompt")} out of its history`, gone);
    }
    const items = track.lanes.filter((lane) => lane.item && states.has(lane));
    if (items.length > 0) section("Summaries, and items that went wrong", items);
    if (entries.length === 0) section(track.stepped ? "No variable changes" : "This thread has no prompts", []);
    byId("state-title").textContent = forecast ? "If restarted now, from the log as it stands" : this.#moment();
    const current = entries.findIndex((entry) => entry.lane && entry.lane === this.#cursor.lane);
    const changed = entries.flatMap(({ lane }, i) => (lane && this.#changesNow(lane) ? [i] : []));
    const wanted = current >= 0 ? [current] : changed.length > 0 ? changed : [variables.length > 0 ? 0 : lastHeld];
    this.state.show(entries, current, wanted[0], wanted.at(-1));
  }

  #moment() {
    const { column, line } = this.#cursor;
    if (this.#track.stepped) return column === 0 ? "In the initial state" : `After step ${column}`;
    return line > 0 ? `History after line ${line}` : "History after this event";
  }

  #changesNow(lane) {
    return lane.changes.some((row) => row.column === this.#cursor.column);
  }

  #stateRow({ title, lane, state }) {
    if (title) return el("div", "row heading", title);
    const { label } = lane;
    if (lane.variable) {
      const changed = this.#changesNow(lane);
      return Object.assign(el("div", "row", el("code", "name", label), el("code", changed ? "content fresh" : "content", state)), { title: state });
    }
    const tag = state !== "kept" && el("span", `tag ${state}`, STATES[state].words);
    return Object.assign(el("div", "row", el("span", `key ${state}`), el("span", "content", ...filter.marked(label)), tag), { title: label });
  }

  #words(row) {
    if (row.style.step) return row.style.words ?? row.text;
    if (row.kind === "(change)") return row.lane.label;
    if (row.style.would && this.#track.isForecast(row)) return row.style.would;
    return row.kind === "(note)" ? "" : (row.style.words ?? row.kind.replace(".", " "));
  }

  // content gives a row's subject, and then what is said of it.
  #content(row) {
    if (row.style.step) return [];
    if (row.kind === "(change)") return [`${row.text} → ${row.state}`];
    if (row.kind === "(note)") return [row.text];
    return [row.lane && this.#track.label(row.lane), row.text, row.detail];
  }

  #eventRow(row) {
    const pin = this.#pins.find((candidate) => candidate.row === row);
    const severity = this.severities.get(row.index);
    const [subject, ...remarks] = this.#content(row);
    const position = this.#track.stepped ? row.style.step && row.column : row.line;
    const shape = row.style.step ? "step" : row.kind === "(change)" ? "effect change" : this.#track.stepped ? "effect" : "";
    const newFile = !this.#track.stepped && row.position > 0 && this.#track.shown[row.position - 1].file !== row.file;
    return el(
      "div",
      `row ${newFile ? "new-file" : shape} ${pin ? `lit ${pin.colour}` : ""}`,
      el("span", "margin", pin ? el("span", `pin ${pin.colour}`, pin.label) : severity && el("span", `dot ${severity}`)),
      Object.assign(el("code", "line", position && `${position}`), { title: place(row.file, row.line) }),
      row.kind !== "(note)" && el("span", `kind ${row.style.boundary ?? ""}`, this.#words(row)),
      el("span", "content", ...filter.marked(subject && `${subject}  `), el("span", "muted", remarks.filter(Boolean).join(" · "))),
      row.kind === "(fault)" && el("span", "tag fault", "fault"),
      pin && el("span", `tag ${pin.colour}`, pin.words),
    );
  }
}
