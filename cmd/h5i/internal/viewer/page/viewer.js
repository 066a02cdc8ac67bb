// @ts-check
// All text from the page goes in through textContent, and its picture only onto a canvas.

import { clock, endApprovals, make, showApprovals } from "./approvals.js";
import { ignoreRepeatedClicks } from "./clicks.js";
import { readFiles, showDialog } from "./dialog.js";
import { showTabs } from "./tabs.js";

/**
 * @typedef {{seq: number, method: string, url: string, refused: boolean, status: number, reason: string,
 *   time: string, actor: string, secrets?: string[]}} SceneRequest
 * @typedef {object} Scene broker.Scene
 * @property {string} origin
 * @property {string} url
 * @property {number} width
 * @property {number} height
 * @property {"agent" | "human"} control
 * @property {boolean} private
 * @property {boolean} holder
 * @property {string[] | null} choices
 * @property {import("./dialog.js").SceneDialog} [dialog]
 * @property {import("./tabs.js").SceneTab[]} tabs
 * @property {string[] | null} notes
 * @property {SceneRequest[] | null} requests
 * @property {number} refused
 * @property {import("./approvals.js").HeldRequest[]} held
 * @property {import("./approvals.js").Outcome[] | null} outcomes
 * @property {number} [answers]
 * @property {string} [problem]
 * @typedef {{kind: string, x?: number, y?: number, dx?: number, dy?: number, count?: number, text?: string,
 *   button?: string, modifiers?: string, files?: import("./dialog.js").AttachedFile[]}} Input broker.Input
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
const keys = /** @type {HTMLTextAreaElement} */ (element("keys"));
const choices = /** @type {HTMLSelectElement} */ (element("choices"));
const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
const MOVE_INTERVAL_MS = 60;
const BUTTONS = ["left", "middle", "right"];
/** The shortcuts that go to the page: select all, copy, cut, undo, redo and formats. */
const PAGE_SHORTCUTS = "acxzybiu";

let holdsControl = false;
let offersChoices = false; // the last thing done was a click, which may have opened a list
/** @type {string[]} */
let sceneChoices = [];
let lastMove = 0;
let lateMove = 0; // the timer that sends the last move of a series
let pressed = false; // a button went down on the picture, and is still down
let copiedInPage = false; // since this window last lost the focus, so a paste means the page's clipboard
let drawing = Promise.resolve();

/** @param {Input} input */
function send(input) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(input));
}

/** @param {Input} input */
function drive(input) {
  if (holdsControl) send(input);
}

/** @param {string} state @param {string} text */
function showControl(state, text) {
  document.body.dataset.control = state;
  element("control").textContent = text;
  element("take").hidden = holdsControl || state === "none";
  element("login").hidden = state === "private" || state === "none";
  element("release").hidden = !holdsControl;
  for (const id of ["back", "forward", "reload", "fit"]) element(id).toggleAttribute("disabled", !holdsControl);
}

/** @param {Scene} scene */
function show(scene) {
  if (scene.holder && !holdsControl) keys.focus();
  holdsControl = scene.holder;
  if (scene.holder && scene.private) showControl("private", "You have control, and the agent cannot see the page");
  else if (scene.holder) showControl("you", "You have control; the agent can read the page");
  else showControl("agent", scene.control === "human" ? "Another view has control" : "The agent has control");

  if (canvas.width !== scene.width || canvas.height !== scene.height) Object.assign(canvas, { width: scene.width, height: scene.height });
  document.title = `${scene.held.length ? `(${scene.held.length}) ` : ""}${scene.origin} – h5i live view`;
  element("origin").textContent = scene.origin;
  element("path").textContent = scene.url.startsWith(scene.origin) ? scene.url.slice(scene.origin.length) : ` ${scene.url}`;
  element("notes").textContent = (scene.notes ?? []).join("\n");
  sceneChoices = scene.choices ?? [];
  showChoices(holdsControl && offersChoices ? sceneChoices : []);
  showDialog(scene.dialog, scene.origin, send, keys);
  showTabs(scene.tabs, holdsControl, drive);
  showRequests(scene.requests ?? [], scene.refused);
  showApprovals(scene, send);
  element("problem").textContent = scene.problem ?? "";
}

/** @param {string[]} labels */
function showChoices(labels) {
  if (!choices.hidden && labels.join("\n") === [...choices.options].map((option) => option.textContent).join("\n")) return;
  choices.replaceChildren(...labels.map((label) => new Option(label)));
  Object.assign(choices, { hidden: labels.length === 0, size: Math.max(2, Math.min(labels.length, 12)), selectedIndex: -1 });
}

/** @param {SceneRequest[]} requests the latest @param {number} refused of all */
function showRequests(requests, refused) {
  element("refusals").textContent = refused ? `(${refused} refused)` : "";
  element("requests").replaceChildren(...requests.toReversed().map((request) => {
    const [row, outcome] = [document.createElement("li"), document.createElement("b")];
    outcome.textContent = request.refused ? "Refused" : String(request.status || (request.reason ? "Failed" : "…"));
    row.classList.toggle("refused", request.refused);
    row.append(outcome, ` ${request.method} ${request.url}`, request.reason && `: ${request.reason}`,
      make("small", `${clock(request.time)} UTC, by ${request.actor === "person" ? "a" : "the"} ${request.actor}`,
        request.secrets ? make("mark", `carried secret ${request.secrets.join(", ")}`) : ""));
    return row;
  }));
}

/** @param {Blob} png */
async function draw(png) {
  const bitmap = await createImageBitmap(png);
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  bitmap.close();
}

/** @param {MouseEvent} event */
function pointOf(event) {
  const box = canvas.getBoundingClientRect();
  const scale = canvas.width / box.width;
  const modifiers = ["Shift", "Control", "Alt", "Meta"].filter((key) => event.getModifierState(key)).join("+");
  return { x: (event.clientX - box.left) * scale, y: (event.clientY - box.top) * scale, modifiers };
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "Escape" && event.shiftKey) return element("release").focus();
  const isCharacter = [...event.key].length === 1;
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const letter = event.key.toLowerCase();
  const isPagesShortcut = PAGE_SHORTCUTS.includes(letter) || (letter === "v" && copiedInPage);
  // Composed text and pastes arrive as input, and other shortcuts stay the browser's own.
  if (event.isComposing || ["Dead", "Process", "Unidentified"].includes(event.key) || (isCommand && isCharacter && !isPagesShortcut)) return;
  if (isCommand && (letter === "c" || letter === "x")) copiedInPage = true;
  event.preventDefault();
  offersChoices = false;
  drive({ kind: "key", text: (isCommand ? "Control+" : "") + (event.shiftKey && (isCommand || !isCharacter) ? "Shift+" : "") + event.key });
}

function sendComposed() {
  if (keys.value) drive({ kind: "paste", text: keys.value });
  keys.value = "";
}

ignoreRepeatedClicks("button:not(#back, #forward), #choices");
socket.onmessage = ({ data }) => {
  if (typeof data === "string") show(JSON.parse(data));
  else drawing = drawing.then(() => draw(data)).catch(console.error);
};
socket.onclose = ({ reason }) => {
  holdsControl = false;
  showDialog(undefined, "", send, keys);
  endApprovals();
  element("problem").textContent = "";
  showControl("none", reason || "The view was stopped.");
};
for (const kind of ["take", "login", "release", "back", "forward", "reload"]) {
  element(kind).onclick = () => {
    send({ kind });
    keys.focus();
  };
}
element("fit").onclick = () => {
  const room = /** @type {HTMLElement} */ (canvas.parentElement);
  const margin = 2 * canvas.offsetLeft;
  drive({ kind: "resize", text: `${room.clientWidth - margin}x${Math.max(200, room.clientHeight - 3 * margin)}` });
  keys.focus();
};
canvas.onmousedown = (event) => {
  event.preventDefault(); // which would take the focus from the keyboard's field
  if (!BUTTONS[event.button]) return;
  keys.focus();
  clearTimeout(lateMove);
  pressed = true;
  offersChoices = false;
  send({ kind: "down", button: BUTTONS[event.button], count: event.detail, ...pointOf(event) });
};
// A drag goes on outside the picture, so the window listens.
window.onmouseup = (event) => {
  if (!pressed || !BUTTONS[event.button]) return;
  clearTimeout(lateMove);
  pressed = event.buttons !== 0;
  offersChoices = event.button === 0 && event.target === canvas;
  Object.assign(choices.style, { left: `${canvas.offsetLeft + event.offsetX}px`, top: `${canvas.offsetTop + event.offsetY + 12}px` });
  showChoices(holdsControl && offersChoices ? sceneChoices : []);
  drive({ kind: "up", button: BUTTONS[event.button], count: event.detail, ...pointOf(event) });
};
window.onmousemove = (event) => {
  if (!pressed && event.target !== canvas) return;
  const move = () => {
    lastMove = performance.now();
    drive({ kind: "move", ...pointOf(event) });
  };
  clearTimeout(lateMove);
  const wait = lastMove + MOVE_INTERVAL_MS - performance.now();
  if (wait > 0) lateMove = setTimeout(move, wait);
  else move();
};
window.onblur = () => (copiedInPage = false);
canvas.oncontextmenu = canvas.ondragover = (event) => void (holdsControl && event.preventDefault());
canvas.ondrop = (event) => {
  event.preventDefault();
  const point = pointOf(event);
  readFiles([...(event.dataTransfer?.files ?? [])]).then(
    (files) => files.length && drive({ kind: "drop", files, ...point }),
    (error) => (element("notes").textContent = error.message));
};
canvas.addEventListener("wheel", (event) => {
  if (!holdsControl) return;
  event.preventDefault();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
  drive({ kind: "wheel", dx: event.deltaX * unit, dy: event.deltaY * unit, ...pointOf(event) });
}, { passive: false });
choices.onchange = () => {
  drive({ kind: "pick", count: choices.selectedIndex });
  offersChoices = false;
  showChoices([]);
  keys.focus();
};
keys.onkeydown = (event) => void (holdsControl && onKey(event));
keys.oninput = (event) => void (/** @type {InputEvent} */ (event).isComposing || sendComposed());
keys.addEventListener("compositionend", sendComposed);
