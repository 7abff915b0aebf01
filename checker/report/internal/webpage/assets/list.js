// List is a list box that has elements only for the rows in sight.
class List {
  #items = [];
  #selected = -1;
  #wanted = [-1, -1];
  #rows = el("div", "rows");

  // render(item) makes a row, and onSelect(item) hears of the user's choice.
  constructor(box, rowHeight, render, onSelect) {
    Object.assign(this, { box, rowHeight, render, onSelect });
    Object.assign(box, { className: "list", tabIndex: 0, role: "listbox" });
    box.append(this.#rows);
    box.addEventListener("scroll", () => this.#draw());
    box.addEventListener("keydown", (event) => this.#onKey(event));
    box.addEventListener("click", (event) => {
      const row = event.target.closest("[data-index]");
      if (row) this.choose(Number(row.dataset.index));
    });
    new ResizeObserver(() => this.#reveal()).observe(box);
  }

  // show selects one row, or none with -1, and brings the rows from `first` to `last` into view.
  show(items, selected, first = selected, last = first) {
    this.#items = items;
    this.#selected = selected;
    this.#wanted = [first, last];
    this.#rows.style.height = `${items.length * this.rowHeight}px`;
    this.#reveal();
  }

  // Rows that are near are scrolled to just far enough, and others to the middle. If not all fit, the first do.
  #reveal() {
    const { scrollTop, clientHeight } = this.box;
    const [first, last] = this.#wanted;
    const top = first * this.rowHeight;
    const slack = Math.max(clientHeight - (last - first + 1) * this.rowHeight, 0);
    const nearest = clamp(scrollTop, top - slack, top);
    if (first >= 0) this.box.scrollTop = Math.abs(nearest - scrollTop) > 2 * this.rowHeight ? top - slack / 2 : nearest;
    this.#draw();
  }

  choose(index) {
    if (this.#items.length === 0) return;
    this.show(this.#items, clamp(index, 0, this.#items.length - 1));
    this.onSelect(this.#items[this.#selected]);
  }

  move(by) {
    this.choose(this.#selected + by);
  }

  #onKey(event) {
    const page = Math.max(1, Math.floor(this.box.clientHeight / this.rowHeight) - 1);
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    this.move(by);
  }

  #draw() {
    const spare = 4;
    const first = Math.max(0, Math.floor(this.box.scrollTop / this.rowHeight) - spare);
    const rows = this.#items.slice(first, first + Math.ceil(this.box.clientHeight / this.rowHeight) + 2 * spare).map((item, i) => {
      const index = first + i;
      const row = this.render(item);
      Object.assign(row, {
        id: `${this.box.id}-${index}`,
        role: "option",
        ariaSelected: index === this.#selected,
        ariaPosInSet: index + 1,
        ariaSetSize: this.#items.length,
      });
      row.dataset.index = index;
      row.style.top = `${index * this.rowHeight}px`;
      row.style.height = `${this.rowHeight}px`;
      return row;
    });
    this.#rows.replaceChildren(...rows);
    this.box.setAttribute("aria-activedescendant", `${this.box.id}-${this.#selected}`);
  }
}
