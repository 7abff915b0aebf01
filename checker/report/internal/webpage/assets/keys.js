// What the keys and the buttons do.
const PAGE_KEYS = {
  v: () => go(tabs[(tabs.findIndex((tab) => tab.dataset.view === view) + 1) % tabs.length].dataset.view),
  t: () => theme.toggle(),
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
  "/": () => filter.input.select(),
};

const BUTTONS = {
  theme: PAGE_KEYS.t,
  help: PAGE_KEYS["?"],
  "step-back": EXPLORER_KEYS.ArrowLeft,
  "step-on": EXPLORER_KEYS.ArrowRight,
  "zoom-in": EXPLORER_KEYS["+"],
  "zoom-out": EXPLORER_KEYS["-"],
  "zoom-all": EXPLORER_KEYS[0],
};

addEventListener("keydown", (event) => {
  const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (modified || byId("keys").open) return;
  const leaveFilter = ["Enter", "Escape", "ArrowDown"].includes(event.key) && (() => list.box.focus());
  const act = event.target === filter.input ? leaveFilter : PAGE_KEYS[event.key] || (INDEXES.has(view) && EXPLORER_KEYS[event.key]);
  if (!act) return;
  event.preventDefault();
  act();
});
for (const [id, act] of Object.entries(BUTTONS)) byId(id).addEventListener("click", act);
