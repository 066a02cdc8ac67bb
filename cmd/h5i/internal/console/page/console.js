// @ts-check
// Polls the API, and draws the view that the address names: #/SECTION/ID/TAB.
/** @import {Child, Context, Fleet} from "./types.js" */
/** @import {Icon} from "./parts.js" */
import { approvalsView, countWaiting, silences, waitingIn } from "./approvals.js";
import { boxesView } from "./boxes.js";
import { ignoreRepeatedClicks } from "./clicks.js"; // the live view's
import { make, set, update } from "./dom.js";
import { takeFilter } from "./finder.js";
import { forumView } from "./forum.js";
import { overview } from "./overview.js";
import { badge, icon, link, notice, status } from "./parts.js";
import { sessionsView } from "./sessions.js";
import { sharesView } from "./shares.js";

const POLL_MS = 1000;
const HIDDEN_POLL_MS = 5000; // the tab's title still counts the approvals
const TYPING_MS = 200;
const TOAST_MS = 6000;
// A page decides when the waiting requests change, and must not slip another under the pointer.
const APPROVE_DELAY_MS = 600;

/** @type {{name: Icon, label: string, view: (context: Context) => Child[], count: (fleet: Fleet) => number}[]} */
const SECTIONS = [
  { name: "overview", label: "Overview", view: overview, count: () => 0 },
  { name: "approvals", label: "Approvals", view: approvalsView, count: (fleet) => countWaiting(fleet.sessions) },
  { name: "sessions", label: "Sessions", view: sessionsView, count: (fleet) => fleet.sessions.filter((session) => session.state === "live").length },
  { name: "boxes", label: "Boxes", view: boxesView, count: (fleet) => fleet.boxes.length },
  { name: "shares", label: "Shares", view: sharesView, count: (fleet) => fleet.shares.length },
  { name: "forum", label: "Forum", view: forumView, count: (fleet) => fleet.threads.filter((thread) => !thread.closed).length },
];

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {Fleet | undefined} */
let fleet;
let offline = false;
let waitingShown = "";
let settled = false;
let settling = 0;
let toasting = 0;
let typing = 0;
let asked = 0; // numbers the polls, so that a slow one cannot bring back what a later one has taken away
let heard = 0;
/** The paths of the actions that are on their way. @type {Set<string | undefined>} */
const pending = new Set();

/** What the view has loaded, by path. @type {Map<string, {once: boolean, value?: unknown, problem?: string}>} */
let details = new Map();

/** @param {string} path @param {string} method */
async function api(path, method = "GET") {
  const response = await fetch(`api/${path}`, { method });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/** @param {string} path */
async function fetchDetail(path) {
  const detail = details.get(path);
  if (!detail) return;
  await api(path).then((value) => Object.assign(detail, { value, problem: "" }), (error) => (detail.problem = error.message));
}

/** @param {Fleet} fleet */
function watchApprovals(fleet) {
  const waiting = location.hash + waitingIn(fleet.sessions).map(({ session, held }) => session.session + held.id).join();
  if (waiting === waitingShown) return;
  [waitingShown, settled] = [waiting, false];
  clearTimeout(settling);
  settling = setTimeout(() => {
    settled = true;
    draw();
  }, APPROVE_DELAY_MS);
}

function draw() {
  document.body.classList.toggle("offline", offline);
  update(find("#link"), [offline ? status("Disconnected", "bad") : set(status("Connected", "good"), { title: `h5i ${fleet?.version}` })]);
  const lost = offline && set(notice("bad", "The console has stopped, so this may be out of date. Run h5i ui again, and open the new address."), { "data-key": "lost" });
  if (!fleet) return update(find("main"), [lost]);
  const known = fleet;
  const [, name, id = "", tab = ""] = location.hash.split("/");
  const current = SECTIONS.find((section) => section.name === name) ?? SECTIONS[0];
  const waiting = countWaiting(fleet.sessions);
  document.title = `${waiting ? `(${waiting}) ` : ""}${current.label} – h5i console`;
  watchApprovals(fleet);
  update(find("aside nav"), SECTIONS.map((section) => set(
    link([section.name], icon(section.name), section.label, section.count(known) > 0 && badge(section.count(known), section.name === "approvals" ? "warn" : "")),
    { "aria-current": section === current && "page" })));

  const loaded = details;
  details = new Map();
  /** @type {Context["load"]} */
  const load = (path, drawValue, once = false) => {
    const detail = loaded.get(path) ?? { once };
    details.set(path, detail);
    if (!loaded.has(path)) void fetchDetail(path).then(draw);
    if (detail.problem && !offline) return [notice("bad", detail.problem)];
    return detail.value ? drawValue(/** @type {never} */ (detail.value)) : [make("p.muted", "Loading…")];
  };
  const problems = [lost, ...silences(fleet.sessions), ...fleet.problems.map((problem) => notice("bad", problem))];
  update(find("main"), [...problems, ...current.view({ fleet, id, tab, settled, offline, load }).map(disableDead)]);
  update(find("#waiting"), [waiting > 0 && !offline && `${waiting} waiting for you`]);
}

/** Disables the actions that cannot be taken, and all of a card while one of its own is on its way. @param {Child} part */
function disableDead(part) {
  for (const button of part instanceof Element ? part.querySelectorAll("button") : []) {
    const fellows = [...(button.closest(".approval")?.querySelectorAll("button") ?? [button])];
    if (button.dataset.post && (offline || fellows.some((fellow) => pending.has(fellow.dataset.post)))) button.disabled = true;
  }
  return part;
}

async function refresh() {
  const polled = [...details].flatMap(([path, { once }]) => (once || document.hidden ? [] : fetchDetail(path)));
  const number = ++asked;
  const latest = await api("fleet").catch(() => undefined);
  if (number > heard) [fleet, offline, heard] = [latest ?? fleet, !latest, number];
  await Promise.all(polled);
  draw();
}

/** Waits at least as long as a poll took, so that a long receipt cannot keep the host busy. */
async function poll() {
  const began = performance.now();
  await refresh().catch(console.error);
  setTimeout(poll, Math.max(document.hidden ? HIDDEN_POLL_MS : POLL_MS, 2 * (performance.now() - began)));
}

/** @param {string} text */
function toast(text) {
  update(find("#toast"), [text]);
  clearTimeout(toasting);
  toasting = setTimeout(() => update(find("#toast"), []), TOAST_MS);
}

ignoreRepeatedClicks("[data-post]");
find("main").addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const { post, done = "", reload } = target.dataset;
  target.disabled = true;
  if (post) {
    pending.add(post);
    draw();
    await api(post, "POST").then(({ said }) => toast(said ?? done), (error) => toast(error.message));
  }
  if (reload) await Promise.all([...details.keys()].map(fetchDetail));
  await refresh();
  if (pending.delete(post)) draw();
});

find("main").addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.closest(".finder"))) return;
  takeFilter(target);
  clearTimeout(typing);
  typing = setTimeout(draw, TYPING_MS);
});

/** Gives the live view the console's look. @param {Event} event */
function dressView({ target }) {
  const view = target instanceof HTMLIFrameElement && target.contentDocument;
  if (view) view.head.append(set(make("link"), { rel: "stylesheet", href: new URL("embedded.css", import.meta.url).href }));
}

find("main").addEventListener("load", dressView, true);
find("#waiting").onclick = () => scrollTo(0, 0);
find("#theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};
addEventListener("hashchange", ({ oldURL, newURL }) => {
  const [from, to] = [oldURL, newURL].map((url) => new URL(url).hash.split("/", 3).join());
  if (from !== to) scrollTo(0, 0);
  draw();
});
void poll();
