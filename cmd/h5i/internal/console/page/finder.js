// @ts-check
// The search and filters above the list of sessions. Each field is a flag of h5i browser list.
import { make, set } from "./dom.js";

const wanted = new URLSearchParams();

/** The filters as a query, which is empty if there is none. */
export const sessionQuery = () => wanted.toString();

/** @param {HTMLInputElement} field */
export function takeFilter(field) {
  const value = field.type === "checkbox" ? field.checked && "true" : field.value.trim();
  if (value) wanted.set(field.name, value);
  else wanted.delete(field.name);
}

/** @param {string} name @param {string} label @param {string} placeholder */
const textField = (name, label, placeholder) =>
  make("label", label, set(make("input"), { type: "search", name, placeholder, value: wanted.get(name) ?? "", autocomplete: "off" }));

/** @param {string} name @param {string} label */
const checkbox = (name, label) => make("label.check", set(make("input"), { type: "checkbox", name, checked: wanted.has(name) }), label);

export const finder = () => set(make("div.finder",
  textField("search", "Search", "id, name or page"),
  textField("host", "Host", "example.com"),
  textField("after", "After (UTC)", "2h, 7d or 2026-01-02"),
  textField("before", "Before (UTC)", "2026-01-02 15:04"),
  checkbox("refused", "Had a refusal"),
  checkbox("wrote", "Sent data")), { role: "search", "data-key": "finder" });
