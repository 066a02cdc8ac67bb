// What every case can use. engine/testdata/cases/README.md describes each.
var log = [];

/** The name of what a function throws, or "nothing". */
function thrown(action) {
  try {
    action();
    return "nothing";
  } catch (error) {
    return error.name ?? error;
  }
}

const rejected = (promise) => promise.then(() => "nothing", (error) => error?.name ?? error);
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
const sleep = (time = 0) => new Promise((resolve) => setTimeout(resolve, time));
const kind = (value) => Object.prototype.toString.call(value).slice(8, -1);
const pick = (object, names) => names.split(" ").map((name) => object[name]);
const names = (nodes) => Array.from(nodes, (node) => node.id || node.data || node.nodeName).join(" ");
const bytes = (text) => new TextEncoder().encode(text);
const hex = (data) => Array.from(new Uint8Array(data), (byte) => byte.toString(16).padStart(2, "0")).join("");
const rect = (box) => [box.x, box.y, box.width, box.height].map(Math.round).join(" ");
const boxes = () => Array.from(document.querySelectorAll("[id]"), (e) => `${e.id} ${rect(e.getBoundingClientRect())}`).join(", ");

/** Logs the type of each of these events. */
function listen(target, types) {
  for (const type of types.split(" ")) target.addEventListener(type, () => log.push(type));
}

// A case that wants input hands runCase's caller a request, and goes on when runCase is next called.
var answer, resume;

function request(input) {
  answer(`input ${JSON.stringify(input)}`);
  return new Promise((resolve) => resume = resolve);
}

/** Presses keys, named as for `h5i browser press`. */
async function press(...keys) {
  const codes = { Backspace: 8, Tab: 9, Enter: 13, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Delete: 46 };
  for (const name of keys) {
    const held = name.split("+"), key = held.pop();
    const modifiers = held.reduce((all, modifier) => all | { Alt: 1, Control: 2, Shift: 8 }[modifier], 0);
    const text = held.includes("Control") ? "" : key == "Enter" ? "\r" : key in codes ? "" : key;
    await request({ name, key, modifiers, text, keyCode: codes[key] ?? key.toUpperCase().charCodeAt(0) });
  }
}

async function clickAt(x, y, clicks = 1) {
  for (let count = 1; count <= clicks; count++) await mouse(`down ${x} ${y} left ${count}`, `up ${x} ${y} left ${count}`);
}

var heldButtons = 0;

/** Uses the mouse. Each step is "move", "down" or "up", a point, and perhaps a button and a count of clicks. */
async function mouse(...steps) {
  for (const step of steps) {
    const [action, x, y, button = "left", count = 1] = step.split(" ");
    if (action != "move") heldButtons ^= { left: 1, right: 2, middle: 4 }[button];
    await request({ action, x: +x, y: +y, button, count: +count, buttons: heldButtons });
  }
}

async function valueOfCase() {
  try {
    await globalThis.beforeCase?.();
    return JSON.stringify(await theCase()) ?? "undefined";
  } catch (error) {
    return `throws ${error}`;
  }
}

function runCase() {
  return new Promise((resolve) => {
    answer = resolve;
    resume ? resume() : valueOfCase().then((value) => answer(value));
  });
}
