// @ts-check
// The pieces that several views share.
/** @import {Child, Patch} from "./types.js" */
import { make, set } from "./dom.js";

const ICONS = {
  overview: "M4 4h6v7H4zM14 4h6v4h-6zM14 12h6v8h-6zM4 15h6v5H4z",
  sessions: "M3 5h18v14H3zM3 9.5h18",
  approvals: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM8.5 12.5l2.5 2.5 4.5-5.5",
  boxes: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  shares: "M12 15V4M8 8l4-4 4 4M5 13v7h14v-7",
  forum: "M4 5h16v11H10l-4 4v-4H4z",
  stamp: "M12 3l7 3v6c0 4-3 7.5-7 9-4-1.5-7-5-7-9V6zM9 12l2 2 4-4",
  unverified: "M12 4l9 16H3zM12 10v4M12 17v.1",
};

/** @typedef {keyof typeof ICONS} Icon */
/** @typedef {"" | "good" | "warn" | "bad" | "accent"} Tone */

/** @param {Icon} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.append(set(path, { d: ICONS[name] }));
  return set(svg, { viewBox: "0 0 24 24", "aria-hidden": "true" });
}

/** A link within the console. Nothing that a page or an agent supplied is ever a link. @param {string[]} route @param {Child[]} children */
export const link = (route, ...children) => set(make("a", ...children), { href: `#/${route.map(encodeURIComponent).join("/")}` });

/** @param {string | number} text @param {Tone} tone */
export const badge = (text, tone = "") => make(`span.badge.${tone}`, text);

/** @param {string} text @param {Tone} tone */
export const status = (text, tone = "") => make(`span.badge.dot.${tone}`, text);

/** @param {string} tier */
export const tierBadge = (tier) => (tier === "workspace" ? badge("workspace, unconfined", "bad") : badge(`${tier} tier`));

/** @param {string} lane */
export function laneBadge(lane) {
  const observed = lane === "host-observed";
  const title = observed ? "A box's boundary decides and records each connection too" : "Only h5i's own engine vouches for the record";
  return lane && set(badge(lane, observed ? "accent" : ""), { title });
}

/** A button that posts to the API, and then says done. @param {string} label @param {string} style @param {string} path @param {string} done */
export const action = (label, style, path, done) => set(make(`button.${style}`, label), { "data-post": path, "data-done": done, "data-key": path });

/** @param {Tone} tone @param {string} text */
export const notice = (tone, text) => make(`p.notice.${tone}`, text);

/** @param {Child[]} title @param {Child[]} about */
export const heading = ([title, ...badges], ...about) => make("header", make("div.row", make("h1", title), ...badges), make("p.muted", ...about));

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) => set(make("section", make("h2", title), ...children), { "data-key": title });

/** @param {Icon} name @param {string} title @param {string} text @param {string} [command] the one that would fill the view */
export const empty = (name, title, text, command) => make("div.card.empty", icon(name), make("h3", title), make("p", text), command && make("pre", command));

/** @param {string[]} route @param {string} current @param {Record<string, string>} labels by the last part of the route */
export const tabs = (route, current, labels) =>
  make("nav.tabs", ...Object.entries(labels).map(([tab, label]) => set(link([...route, tab], label), { "aria-current": tab === current && "page" })));

/** @param {string[]} names @param {HTMLElement[]} rows */
export const table = (names, rows) => make("div.scroll", make("table", make("thead", make("tr", ...names.map((name) => make("th", name)))), make("tbody", ...rows)));

/** @param {Child[]} cells each a td, or what goes in one */
export const row = (...cells) => make("tr", ...cells.map((cell) => (cell instanceof HTMLTableCellElement ? cell : make("td", cell))));

/** @param {[string, string][]} pairs */
export const facts = (pairs) => make("dl.facts", ...pairs.flatMap(([name, value]) => [make("dt", name), make("dd", value)]));

/** One line, with the whole in its tooltip. @param {string} text @param {string} name */
export const clipped = (text, name = "span") => set(make(`${name}.clip`, text), { title: text });

/** @param {number} count @param {string} one @param {string} several */
export const counted = (count, one, several = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : several}`;

/** @param {number} earlier @param {string} command */
export const leftOut = (earlier, command) => earlier > 0 && make("p.muted", `${earlier.toLocaleString("en")} earlier are left out. For all: `, make("code", command));

const relative = new Intl.RelativeTimeFormat("en", { style: "short" });

/** In the zone of every receipt and audit. @param {string} time */
export const utc = (time) => `${new Date(time).toLocaleString("sv", { timeZone: "UTC" })} UTC`;

/** @param {string} time */
export function when(time) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  /** @type {[Intl.RelativeTimeFormatUnit, number][]} */
  const units = [["day", 86400], ["hour", 3600], ["minute", 60]];
  const [unit, size] = units.find(([, size]) => Math.abs(seconds) >= size) ?? ["second", 1];
  const text = unit === "second" && seconds < 1 ? "just now" : relative.format(Math.round(seconds / size), unit);
  return set(make("time", text), { datetime: time, title: utc(time) });
}

/** @param {Patch} patch @param {string} command the one that gives all of it */
export function patchLines(patch, command) {
  const styles = /** @type {Record<string, string>} */ ({ "+": "added", "-": "removed", "@": "hunk" });
  let inHeader = true;
  const lines = patch.lines.map((line) => {
    inHeader = line.startsWith("diff ") || (inHeader && !line.startsWith("@@"));
    const style = line.startsWith("diff ") ? "file" : inHeader ? "muted" : (styles[line[0]] ?? "");
    return make(`li.${style}`, line.replace(/\r$/, ""));
  });
  return [make("ol.lines", ...lines), patch.cut && make("footer.muted", "The rest is left out. For all: ", make("code", command))];
}
