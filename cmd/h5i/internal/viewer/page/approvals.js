// @ts-check
// The requests and hosts that wait for a person, and what has become of those that did. All of their text goes in as text.

/**
 * @typedef {{id: number, method: string, url: string, socket?: boolean, fields: {name: string, value: string}[], expires?: string,
 *   host?: string, assets?: boolean, reason?: string}} HeldRequest with a host, it is a question of --ask
 * @typedef {{id: number, method: string, url: string, time: string, state: string, text: string}} Outcome broker.Outcome
 * @typedef {(input: {kind: string, count: number}) => void} Send
 */

const APPROVE_DELAY_MS = 600;
const OUTCOMES_SHOWN = 4;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [list, alarm] = [element("held"), element("waiting")];

let heldShown = "";
let outcomesShown = "";
let settled = false;
let settling = 0;
let alive = false;
let answersSent = 0;
/** The cards whose answer is on its way. @type {Set<string | undefined>} */
const answered = new Set();

/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {...(Node | string)} content */
export function make(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/** In the zone of every receipt. @param {string} time */
export const clock = (time) => new Date(time).toLocaleTimeString("sv", { timeZone: "UTC" });

function enableButtons() {
  for (const card of list.querySelectorAll("article")) {
    const isOpen = alive && !answered.has(card.dataset.id);
    card.classList.toggle("dead", !alive);
    for (const button of card.querySelectorAll("button")) button.disabled = !isOpen || (button.matches(".approve") && !settled);
  }
}

/** @param {HeldRequest} request */
function describe(request) {
  if (request.host) {
    const purpose = request.assets ? "styles, scripts, images and fonts" : "every kind of request";
    return [
      make("h2", "Admit this host?"),
      make("p", make("b", request.host), `, for ${purpose}, until the session ends`),
      make("p", `Refused ${request.method} ${request.url}: ${request.reason}`),
    ];
  }
  return [
    make("h2", "Send this?"),
    make("p", make("b", request.socket ? "WebSocket" : request.method), ` ${request.url}`),
    make("dl", ...request.fields.flatMap((field) => [make("dt", field.name), make("dd", field.value)])),
    make("p", `Without an answer it is denied at ${clock(request.expires ?? "")} UTC.`),
  ];
}

/** @param {HeldRequest} request @param {Send} send */
function card(request, send) {
  /** @param {string} kind @param {string} label */
  const button = (kind, label) => Object.assign(make("button", label), {
    className: kind,
    onclick() {
      answered.add(String(request.id));
      answersSent++;
      enableButtons();
      send({ kind, count: request.id });
    },
  });
  const made = make("article", ...describe(request), button("approve", request.host ? "Admit" : "Approve"), button("deny", "Deny"));
  made.dataset.id = String(request.id);
  return made;
}

/** @param {HeldRequest[]} held @param {Send} send */
function showHeld(held, send) {
  const ids = held.map((request) => request.id).join();
  if (ids === heldShown) return;
  heldShown = ids;
  list.replaceChildren(...held.map((request) => card(request, send)));
  // A page decides when the list changes, and must not slip another request under the pointer.
  settled = false;
  clearTimeout(settling);
  settling = setTimeout(() => {
    settled = true;
    enableButtons();
  }, APPROVE_DELAY_MS);
}

/** @param {Outcome[]} outcomes */
function showOutcomes(outcomes) {
  const latest = outcomes.slice(-OUTCOMES_SHOWN).reverse();
  const state = JSON.stringify(latest);
  if (state === outcomesShown) return; // or a screen reader would say it all again
  outcomesShown = state;
  element("outcomes").replaceChildren(...latest.map((outcome) => Object.assign(
    make("div", make("p", make("b", outcome.text)), make("p", `${clock(outcome.time)} ${outcome.method} ${outcome.url}`)),
    { className: outcome.state })));
}

/** @param {{held: HeldRequest[] | null, outcomes: Outcome[] | null, problem?: string, answers?: number}} scene @param {Send} send */
export function showApprovals({ held, outcomes, problem, answers }, send) {
  if (answers === answersSent) answered.clear(); // a card that is still there can be answered again
  alive = !problem;
  showHeld(held ?? [], send);
  showOutcomes(outcomes ?? []);
  enableButtons();
  alarm.hidden = !held?.length || !alive;
  alarm.textContent = `${held?.length} waiting for you`;
}

/** Disables the cards of a view that has lost its session. */
export function endApprovals() {
  alive = false;
  alarm.hidden = true;
  enableButtons();
}

alarm.onclick = () => list.scrollIntoView();
