// @ts-check
// Filters the timeline. The report is whole without it.

const filters = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const words = /** @type {HTMLInputElement} */ (document.getElementById("words"));

/** @param {ParentNode} parent @param {string} selector */
const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

function filter() {
  const sought = words.value.toLowerCase().split(/\s+/);
  const kind = String(new FormData(filters).get("kind"));
  /** @param {HTMLElement} line @param {string} context */
  const matches = (line, context = "") => {
    const text = `${context} ${line.textContent}`.toLowerCase();
    return (line.dataset.kind ?? "").includes(kind) && sought.every((word) => text.includes(word));
  };
  const steps = all(document, ".timeline > li");
  for (const step of steps) {
    const [verb] = all(step, ".verb");
    const rows = all(step, "li[data-kind]");
    // A verb's name selects its rows too, but not its page's URL, which most rows would share.
    for (const row of rows) row.hidden = !matches(row, verb?.querySelector("b")?.textContent ?? "");
    for (const fold of all(step, ".fold")) {
      fold.hidden = all(fold, "li").every((row) => row.hidden);
      all(fold, "details")[0].toggleAttribute("open", Boolean(kind || words.value));
    }
    step.hidden = rows.every((row) => row.hidden) && !(verb && matches(verb));
  }
  all(document, "#nothing")[0].hidden = steps.some((step) => !step.hidden);
}

addEventListener("beforeprint", () => all(document, "details").forEach((fold) => fold.toggleAttribute("open", true)));
filters.oninput = filter;
filters.onsubmit = (event) => event.preventDefault();
for (const host of all(document, ".host")) {
  host.onclick = () => {
    filters.reset();
    words.value = host.textContent ?? "";
    filter();
    filters.scrollIntoView();
  };
}
