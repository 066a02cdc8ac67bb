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

async function runCase() {
  try {
    await globalThis.beforeCase?.();
    return JSON.stringify(await theCase()) ?? "undefined";
  } catch (error) {
    return `throws ${error}`;
  }
}
