// Filter holds what is typed in the filter box. An item passes if each word is in one of
// its fields, which are pairs of a label and a text.
class Filter {
  #words = [];
  #any;

  constructor(input, onChange) {
    this.input = input;
    input.addEventListener("input", () => {
      this.#read();
      onChange();
    });
    this.#read();
  }

  get active() {
    return this.#words.length > 0;
  }

  clear() {
    this.input.value = "";
    this.#read();
  }

  passes(fields) {
    return this.#words.every((word) => fields.some(([, text]) => word.test(text)));
  }

  // marked returns the parts of a text, with the words of the filter in <mark>.
  marked(text) {
    if (!this.active || !text) return [text];
    return text.split(this.#any).map((part, i) => (i % 2 === 1 ? el("mark", "", part) : part));
  }

  // hit quotes the field that has most of the words, from just before the first of them.
  hit(fields) {
    const score = ([, text]) => this.#words.filter((word) => word.test(text)).length;
    const [label, text] = fields.reduce((best, field) => (score(field) > score(best) ? field : best));
    const at = text.search(this.#any);
    const lead = [...text.slice(0, at)];
    const quote = lead.length > 12 ? `…${lead.slice(-10).join("")}${text.slice(at)}` : text;
    return [el("span", "muted", `${label}: `), ...this.marked(quote)];
  }

  #read() {
    const words = this.input.value.split(/\s+/).filter(Boolean).sort((a, b) => b.length - a.length);
    const patterns = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    this.#words = patterns.map((pattern) => new RegExp(pattern, "iu"));
    this.#any = new RegExp(`(${patterns.join("|")})`, "iu");
  }
}
