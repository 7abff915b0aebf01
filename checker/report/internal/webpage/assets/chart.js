const LANE_HEIGHT = 19;
const MARKS_HEIGHT = 34;
const OVERVIEW_HEIGHT = 21;
const USUAL_SPAN = 48;

// Chart draws a window of a track: a bar for each lane, a line for each boundary
// and a pin for each piece of evidence, over a strip that shows the whole.
class Chart {
  #from = 0;
  #span = USUAL_SPAN;
  #scene;
  #colours = new Map();

  constructor(canvas, onPick) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    new ResizeObserver(() => this.draw()).observe(canvas);
    for (const type of ["pointerdown", "pointermove"]) {
      canvas.addEventListener(type, (event) => {
        if (event.buttons === 1) onPick(this.#columnAt(event.offsetX, event.offsetY));
      });
    }
  }

  // The scene has the track, the cursor, the pins, and the rows that break a rule.
  show(scene) {
    this.#scene = scene;
    const { column } = scene.cursor;
    if (column < this.#from || column >= this.#from + this.#span) this.#from = column - Math.floor(this.#span / 2);
    this.draw();
  }

  // frame sets the window to hold these columns, if they would still be legible.
  frame(columns) {
    const low = Math.min(...columns);
    const needed = Math.max(...columns) - low + 1;
    this.#span = needed <= 3 * USUAL_SPAN ? Math.max(USUAL_SPAN, needed + 4) : USUAL_SPAN;
    this.#from = low - Math.floor((this.#span - needed) / 2);
  }

  zoom(factor) {
    const { cursor, track } = this.#scene;
    const span = clamp(Math.round(this.#span * factor), 4, track.columns.length);
    this.#from = cursor.column - Math.floor(((cursor.column - this.#from) * span) / this.#span);
    this.#span = span;
    this.draw();
  }

  // recolour is for a change of theme.
  recolour() {
    this.#colours.clear();
    this.draw();
  }

  draw() {
    if (!this.#scene || this.canvas.clientWidth === 0) return;
    const { track, cursor } = this.#scene;
    const total = track.columns.length;
    this.#span = Math.min(this.#span, total);
    this.#from = clamp(this.#from, 0, total - this.#span);
    this.#resize(clamp(track.bars.length * LANE_HEIGHT, 2 * LANE_HEIGHT, Math.max(0.3 * innerHeight, 120)));
    const lanes = this.#lanesInWindow();
    this.laneHeight = Math.min(LANE_HEIGHT, (this.bottom - MARKS_HEIGHT) / Math.max(lanes.length, 1));
    this.middles = new Map(lanes.map((lane, i) => [lane, MARKS_HEIGHT + (i + 0.5) * this.laneHeight]));

    this.#fill("cursor", this.#x(cursor.column), MARKS_HEIGHT - 3, Math.max(2, this.#x(1) - this.#x(0)), this.bottom - MARKS_HEIGHT + 6);
    this.#drawBoundaries();
    this.#drawLanes(lanes);
    this.#drawLabels(lanes);
    this.#drawPins();
    if (this.#span < total) this.#drawOverview();
  }

  #drawLanes(lanes) {
    // Lanes thinner than a pixel are sampled, but a fault is always drawn, and on top.
    const { faulty = [], sound = [] } = Object.groupBy(lanes, (lane) => (lane.changes.some((row) => STATES[row.state]?.faulty) ? "faulty" : "sound"));
    const stride = Math.max(1, Math.floor(1 / this.laneHeight));
    this.pen.globalAlpha = this.laneHeight < 4 ? 0.6 : 1;
    for (const lane of sound.filter((_, i) => i % stride === 0)) this.#drawLane(lane);
    this.pen.globalAlpha = 1;
    for (const lane of faulty) this.#drawLane(lane);
  }

  #resize(lanesHeight) {
    this.width = this.canvas.clientWidth;
    this.left = Math.min(220, this.width * 0.28);
    this.bottom = MARKS_HEIGHT + lanesHeight;
    const height = Math.round(this.bottom + OVERVIEW_HEIGHT + 2);
    this.canvas.style.height = `${height}px`;
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.textBaseline = "middle";
    this.family = getComputedStyle(this.canvas).fontFamily;
  }

  // Where not all lanes fit, only those that change in the window are drawn.
  #lanesInWindow() {
    const { track, pins, cursor } = this.#scene;
    if (track.bars.length * 12 <= this.bottom - MARKS_HEIGHT) return track.bars;
    const wanted = new Set([cursor.lane?.bar, ...pins.map((pin) => pin.row.lane?.bar)]);
    const lanes = track.bars.filter((lane) => wanted.has(lane) || lane.changes.some((row) => this.#inWindow(row)));
    if (lanes.length < track.bars.length) {
      this.#text(`${number(lanes.length)} of ${number(track.bars.length)} shown`, "muted", 0, MARKS_HEIGHT - 12, this.left - 8);
    }
    return lanes;
  }

  #drawLane(lane) {
    const y = this.middles.get(lane);
    const spans = lane.variable ? [{ column: 0, state: lane.initial ?? "" }, ...lane.changes] : lane.changes;
    spans.forEach(({ column, state }, i) => {
      const from = Math.max(this.#x(column), this.left);
      const to = Math.min(this.#x(spans[i + 1]?.column ?? Infinity), this.width);
      if (to <= from) return;
      if (lane.variable) {
        this.#fill(i === 0 ? "initial" : "changed", from + 1, y - this.laneHeight / 2 + 1, to - from - 2, this.laneHeight - 2);
        if (this.laneHeight >= 11) this.#text(state, "text", from + 5, y, to - from - 10);
      } else {
        this.#line(state, Math.max(STATES[state].thickness * this.laneHeight, 1), this.laneHeight > 2 ? STATES[state].dashes : [], from, y, to, y);
      }
    });
  }

  #drawLabels(lanes) {
    const { track, cursor, pins } = this.#scene;
    const stressed = new Set([cursor.lane?.bar, ...pins.map((pin) => pin.row.lane?.bar)].filter(Boolean));
    const taken = [];
    for (const lane of new Set([...stressed, ...lanes])) {
      const y = this.middles.get(lane);
      if (taken.some((other) => Math.abs(other - y) < (this.laneHeight < 11.5 ? 15 : 11.5))) continue;
      taken.push(y);
      this.#text(track.label(lane), stressed.has(lane) ? "text" : "muted", 0, y, this.left - 10);
    }
  }

  #drawBoundaries() {
    const { track } = this.#scene;
    const rows = (track.stepped ? track.columns : track.boundaries).filter((row) => this.#inWindow(row));
    const crowded = rows.length > this.width / 12;
    const free = [0, 0];
    const labels = [];
    for (const row of rows) {
      const x = Math.round(this.#x(row.column)) + 0.5;
      const colour = row.style.boundary ?? "muted";
      const words = row.style.mark ?? (track.stepped ? (row.style.words ?? `${row.column} ${row.text}`) : row.style.boundary);
      this.pen.font = `11.5px ${this.family}`;
      const room = track.stepped ? Math.min(this.#x(row.column + 2), this.width) - x - 8 : Infinity;
      const wide = Math.min(this.pen.measureText(words).width, room);
      const start = x + 4 + wide > this.width ? x - 4 - wide : x + 4;
      const level = crowded ? -1 : free.findIndex((end) => end <= Math.min(start, x));
      const top = level < 0 ? MARKS_HEIGHT - 10 : 2 + level * 14;
      this.#line(row.style.boundary ?? "line", 1, row.kind === "(forecast)" ? [3, 3] : [], x, top, x, crowded ? MARKS_HEIGHT - 3 : this.bottom);
      if (level < 0) continue;
      labels.push({ words, colour, start, top, wide });
      free[level] = start + wide + 4;
    }
    for (const { words, colour, start, top, wide } of labels) {
      this.#fill("panel", start - 1, top, wide + 2, 13);
      this.#text(words, colour, start, top + 6, wide);
    }
  }

  #drawPins() {
    const taken = [];
    for (const { row, label, colour } of this.#scene.pins.filter((pin) => this.#inWindow(pin.row))) {
      const y = this.middles.get(row.lane?.bar) ?? this.bottom + 1;
      let x = clamp(this.#x(row.column + 0.5), this.left + 9, this.width - 9);
      while (taken.some((other) => Math.hypot(other.x - x, other.y - y) < 16)) x += 4;
      taken.push({ x, y });
      for (const [radius, name] of [[10, "panel"], [8.5, colour]]) {
        this.pen.fillStyle = this.#colour(name);
        this.pen.beginPath();
        this.pen.arc(x, y, radius, 0, 2 * Math.PI);
        this.pen.fill();
      }
      this.pen.textAlign = "center";
      this.#text(label, "panel", x, y + 0.5, 20, "bold ");
      this.pen.textAlign = "left";
    }
  }

  #drawOverview() {
    const { track, offenders, pins } = this.#scene;
    const scale = (this.width - this.left) / track.columns.length;
    const x = (column) => this.left + column * scale;
    const y = this.bottom + 10;
    this.#text("whole", "muted", 0, y + 4, this.left - 10);
    this.#fill("initial", this.left, y, this.width - this.left, 9);
    for (const row of track.boundaries) this.#fill(row.style.boundary, x(row.column), y + 3, 1, 3);
    for (const { row, colour } of [...offenders, ...pins]) this.#fill(colour, x(row.column) - 1, y, 2, 9);
    this.pen.strokeStyle = this.#colour("focus");
    this.pen.lineWidth = 2;
    this.pen.setLineDash([]);
    this.pen.strokeRect(x(this.#from) - 3, y - 2, this.#span * scale + 6, 13);
  }

  #inWindow(row) {
    return row.column >= this.#from && row.column < this.#from + this.#span;
  }

  #x(column) {
    return this.left + ((column - this.#from) * (this.width - this.left)) / this.#span;
  }

  #columnAt(x, y) {
    const share = clamp((x - this.left) / (this.width - this.left), 0, 0.999999);
    return Math.floor(y > this.bottom + 8 ? share * this.#scene.track.columns.length : this.#from + share * this.#span);
  }

  // A canvas cannot use light-dark(), so the browser resolves each colour on the element.
  #colour(name) {
    if (!this.#colours.has(name)) {
      this.canvas.style.color = `var(--${name})`;
      this.#colours.set(name, getComputedStyle(this.canvas).color);
    }
    return this.#colours.get(name);
  }

  #fill(colour, x, y, width, height) {
    this.pen.fillStyle = this.#colour(colour);
    this.pen.fillRect(x, y, width, height);
  }

  #line(colour, thickness, dashes, x1, y1, x2, y2) {
    Object.assign(this.pen, { strokeStyle: this.#colour(colour), lineWidth: thickness });
    this.pen.setLineDash(dashes ?? []);
    this.pen.beginPath();
    this.pen.moveTo(x1, y1);
    this.pen.lineTo(x2, y2);
    this.pen.stroke();
  }

  #text(text, colour, x, y, room, weight = "") {
    Object.assign(this.pen, { fillStyle: this.#colour(colour), font: `${weight}11.5px ${this.family}` });
    const letters = [...text.slice(0, 400)];
    while (letters.length > 0 && this.pen.measureText(text).width > room) {
      letters.length = Math.floor(letters.length * 0.95);
      text = letters.length > 0 ? `${letters.join("")}…` : "";
    }
    this.pen.fillText(text, x, y);
  }
}
