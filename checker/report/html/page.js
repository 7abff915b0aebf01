const data = JSON.parse(byId("data").textContent);
const SEVERITIES = ["error", "warning", "note"];
const rank = (finding) => (finding ? SEVERITIES.indexOf(finding.severity) : SEVERITIES.length);

const findings = data.findings.map((finding, i) => ({ ...finding, anchor: `finding-${i + 1}` })).sort((a, b) => rank(a) - rank(b));
const findingsByTrack = Map.groupBy(findings, (finding) => finding.track);
const manyThreads = findings.some((finding) => finding.thread !== findings[0].thread);
const threads = data.tracks
  .slice(0, data.threads)
  .map((packed, track) => {
    const file = packed.strings[packed.rows[0][1]];
    return { packed, file, name: packed.name || file, findings: findingsByTrack.get(track) ?? [], anchor: `thread-${track + 1}` };
  })
  .sort((a, b) => rank(a.findings[0]) - rank(b.findings[0]));

// The two views that list things on the left.
const INDEXES = {
  findings: {
    noun: findings.some((f) => "steps" in f) ? "counterexample" : "finding",
    items: findings,
    words: (f) => [f.severity, f.rule, f.message, f.thread, f.setting ?? "", data.files[f.file]],
    row: (f) => itemRow(f.severity, f.rule, "steps" in f ? count(f.steps, "step") : shortPlace(f), [f.setting, f.message].filter(Boolean).join(": ")),
    open: openFinding,
  },
  threads: {
    noun: "thread",
    items: threads,
    words: (t) => [t.name, t.file, ...t.packed.lanes.map((lane) => lane.label)],
    row: (t) => itemRow(t.findings[0]?.severity ?? "idle", t.name, "", `${threadTotals(t)}. ${t.packed.lanes.find((lane) => !lane.item)?.label ?? ""}`),
    open: openThread,
  },
};

const viewer = new Viewer();
const tabs = [...document.querySelectorAll("[data-view]")];
const list = new List(byId("items"), 68, (item) => index.row(item), pick);
let view;
// index is the latest of INDEXES to be shown.
let index;

// The end of a thread's id tells it from the others, since the start is a time.
function shortPlace({ thread, line }) {
  return [manyThreads && thread && (thread.length > 7 ? `…${thread.slice(-6)}` : thread), line > 0 && `line ${line}`].filter(Boolean).join(" ");
}

function itemRow(severity, title, aside, text) {
  const dot = Object.assign(el("span", `dot ${severity}`), { role: "img", ariaLabel: severity });
  return el("div", "item", el("div", "title", dot, el("code", "content", title), el("span", "muted", aside)), el("p", "", text));
}

function threadTotals({ findings, packed }) {
  return [count(findings.length, "finding"), count(packed.lanes.filter((lane) => !lane.item).length, "prompt"), count(packed.rows.length, "event")].join(", ");
}

function openFinding(finding) {
  const packed = data.tracks[finding.track];
  const about = [data.rules[finding.rule], place(data.files[finding.file], finding.line), finding.thread && `thread ${finding.thread}`]
    .filter(Boolean)
    .map((text) => el("p", "", text));
  const evidence = finding.evidence.map((e, i) => {
    const pin = el("span", `pin ${i === finding.evidence.length - 1 ? finding.severity : "evidence"}`, `${i + 1}`);
    const button = el("button", "", pin, el("b", "", e.label), !packed && e.text, e.line > 0 && el("span", "muted", `line ${e.line}`));
    Object.assign(button, { disabled: e.row < 0, title: `${place(data.files[e.file], e.line)} ${e.text ?? ""}` });
    button.addEventListener("click", () => viewer.showEvidence(e.row));
    return button;
  });
  byId("subject").replaceChildren(
    el("h2", "", el("span", `tag ${finding.severity}`, finding.severity), " ", finding.message),
    el("p", "", finding.setting),
    el("details", "", el("summary", "", el("code", "", finding.rule), " ", placeTag(data.files[finding.file], finding.line)), ...about),
    el("div", "evidence-list", ...evidence),
    el("p", "muted", !packed && !("steps" in finding) && !byId("contexts") && "The page has no timeline of this thread. Check its log alone to get one."),
  );
  viewer.open(packed, findingsByTrack.get(finding.track), finding);
}

function openThread(thread) {
  byId("subject").replaceChildren(
    el("h2", "", thread.packed.name ? `Thread ${thread.packed.name}` : "A thread with no name"),
    el("p", "muted", `${threadTotals(thread)}, from `, placeTag(thread.file)),
  );
  viewer.open(thread.packed, thread.findings);
}

function pick(item) {
  index.picked = item;
  index.open(item);
  history.replaceState(null, "", `#${item.anchor}`);
}

function applyFilter() {
  const wanted = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  const items = index.items.filter((item) => wanted.every((word) => index.words(item).some((text) => text.toLowerCase().includes(word))));
  byId("item-count").textContent = (wanted.length > 0 ? `${number(items.length)} of ` : "") + count(index.items.length, index.noun);
  list.show(items, -1);
  list.choose(items.indexOf(index.picked));
}

function showView(name) {
  view = name;
  const shown = byId(name in INDEXES ? "explorer" : name);
  for (const main of document.querySelectorAll("main")) main.hidden = main !== shown;
  for (const tab of tabs) tab.ariaPressed = tab.dataset.view === name;
  if (name in INDEXES) {
    index = INDEXES[name];
    byId("filter").value = "";
    list.box.ariaLabel = name;
    applyFilter();
    list.box.focus({ preventScroll: true });
  } else {
    history.replaceState(null, "", `#${name}`);
    shown.focus({ preventScroll: true });
  }
}

function followAnchor() {
  const anchor = location.hash.slice(1);
  const name = Object.keys(INDEXES).find((key) => INDEXES[key].items.some((item) => item.anchor === anchor));
  if (name) INDEXES[name].picked = INDEXES[name].items.find((item) => item.anchor === anchor);
  showView(name ?? (tabs.find((tab) => tab.dataset.view === anchor) ?? tabs[0]).dataset.view);
}

function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
  viewer.chart.recolour();
}

const PAGE_KEYS = {
  v: () => showView(tabs[(tabs.findIndex((tab) => tab.dataset.view === view) + 1) % tabs.length].dataset.view),
  t: switchTheme,
  "?": () => byId("keys").showModal(),
};

const EXPLORER_KEYS = {
  j: () => list.move(1),
  k: () => list.move(-1),
  n: () => viewer.nextEvidence(1),
  p: () => viewer.nextEvidence(-1),
  ArrowRight: () => viewer.step(1),
  ArrowLeft: () => viewer.step(-1),
  "]": () => viewer.nextBoundary(1),
  "[": () => viewer.nextBoundary(-1),
  "+": () => viewer.zoom(0.5),
  "-": () => viewer.zoom(2),
  0: () => viewer.zoom(Infinity),
  a: () => byId("all-events").click(),
  "/": () => byId("filter").select(),
};

addEventListener("keydown", (event) => {
  const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (modified || byId("keys").open) return;
  const leaveFilter = ["Enter", "Escape", "ArrowDown"].includes(event.key) && (() => list.box.focus());
  const act = event.target === byId("filter") ? leaveFilter : PAGE_KEYS[event.key] || (view in INDEXES && EXPLORER_KEYS[event.key]);
  if (!act) return;
  event.preventDefault();
  act();
});
addEventListener("hashchange", followAnchor);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => viewer.chart.recolour());
byId("filter").addEventListener("input", applyFilter);
for (const tab of tabs) tab.addEventListener("click", () => showView(tab.dataset.view));
const BUTTONS = { theme: PAGE_KEYS.t, help: PAGE_KEYS["?"], "zoom-in": EXPLORER_KEYS["+"], "zoom-out": EXPLORER_KEYS["-"], "zoom-all": EXPLORER_KEYS[0] };
for (const [id, act] of Object.entries(BUTTONS)) byId(id).addEventListener("click", act);
followAnchor();
