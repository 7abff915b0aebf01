// The page shows what its address names: a view, a finding or a thread. Every choice of
// the reader's becomes an address, so Back and Forward retrace them.

// INDEXES has the views that list things on the left. Each remembers the item last `picked` in it.
const INDEXES = new Map([["findings", FINDINGS], ["threads", THREADS]]);

const viewer = new Viewer();
const theme = new Theme(() => viewer.chart.recolour());
const filter = new Filter(byId("filter"), () => record(showIndex(), { typed: true }));
const tabs = [...document.querySelectorAll("[data-view]")];
const list = new List(byId("items"), 84, itemRow, (item) => record(openItem(item)));
let view;
// index is the latest of INDEXES to be shown.
let index;

function itemRow(item) {
  const { title, aside, text, footer } = index.row(item);
  return el(
    "div",
    "item",
    el("div", "title", severityDot(item.severity), title, el("span", "muted", aside)),
    el("p", "", ...filter.marked(text)),
    filter.active ? el("div", "content hit", ...filter.hit(index.fields(item))) : el("div", "content muted", footer),
  );
}

// openItem, showIndex and show return the address of what they have put on the page.
function openItem(item) {
  index.picked = item;
  index.open(item);
  byId("viewer").scrollTop = 0;
  return item.anchor;
}

function showIndex() {
  const items = filter.active ? index.items.filter((item) => filter.passes(index.fields(item))) : index.items;
  const at = Math.max(items.indexOf(index.picked), 0);
  byId("item-count").textContent = (filter.active ? `${number(items.length)} of ` : "") + count(index.items.length, index.noun);
  byId("filter-scope").textContent = `Searches ${index.searches}.`;
  filter.input.placeholder = filter.input.ariaLabel = `Filter ${index.noun}s`;
  list.box.ariaLabel = view;
  list.show(items, items.length > 0 ? at : -1);
  if (items.length > 0) return openItem(items[at]);
  const clear = el("button", "", "Clear the filter");
  clear.addEventListener("click", () => {
    filter.clear();
    go(view);
  });
  byId("subject").replaceChildren(el("h2", "", `No ${index.noun} matches “${filter.input.value.trim()}”`), el("p", "", clear));
  viewer.open(undefined);
  return view;
}

// resolve returns the view that holds an address, and picks the item that it names.
function resolve(address) {
  for (const [name, candidate] of INDEXES) {
    const item = candidate.items.find(({ anchor }) => anchor === address);
    if (!item) continue;
    candidate.picked = item;
    if (!filter.passes(candidate.fields(item))) filter.clear();
    return name;
  }
  return (address === "" ? tabs[0] : tabs.find((tab) => tab.dataset.view === address))?.dataset.view ?? "unknown";
}

function show(address) {
  view = resolve(address);
  const shown = byId(INDEXES.has(view) ? "explorer" : view);
  for (const main of document.querySelectorAll("main")) main.hidden = main !== shown;
  for (const tab of tabs) tab.ariaPressed = tab.dataset.view === view;
  byId("unknown-address").textContent = `#${address}`;
  if (INDEXES.has(view)) {
    index = INDEXES.get(view);
    address = showIndex();
  }
  (INDEXES.has(view) ? list.box : shown).focus({ preventScroll: true });
  scrollTo(0, 0);
  return address || view;
}

// record puts an address in the history. The addresses that typing in the filter runs through share one entry.
function record(address, { typed = false, replace = false } = {}) {
  if (location.hash === `#${address}`) return;
  try {
    history[replace || (typed && history.state?.typed) ? "replaceState" : "pushState"]({ typed }, "", `#${address}`);
  } catch {
    // Browsers limit the rate of these calls, and a key that is held down exceeds it.
  }
}

const go = (address) => record(show(address));
const followAddress = () => record(show(location.hash.slice(1)), { replace: true });

history.scrollRestoration = "manual";
addEventListener("hashchange", followAddress);
for (const tab of tabs) tab.addEventListener("click", () => go(tab.dataset.view));
followAddress();
