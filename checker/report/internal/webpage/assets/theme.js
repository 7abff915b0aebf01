// Theme follows the system until the reader chooses, and then remembers the choice.
class Theme {
  #system = matchMedia("(prefers-color-scheme: dark)");
  #style = document.documentElement.style;

  constructor(onChange) {
    this.onChange = onChange;
    this.#system.addEventListener("change", onChange);
    this.#style.colorScheme = this.#withStorage((storage) => storage.getItem("reentry-theme")) ?? "";
  }

  toggle() {
    const dark = this.#style.colorScheme ? this.#style.colorScheme === "dark" : this.#system.matches;
    this.#style.colorScheme = dark ? "light" : "dark";
    this.#withStorage((storage) => storage.setItem("reentry-theme", this.#style.colorScheme));
    this.onChange();
  }

  // A page that a CI system serves in a sandbox has no storage.
  #withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  }
}
