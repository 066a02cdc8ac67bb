/** @typedef {{Path: string, Source: string, Includes: string[] | null, Flags: string[] | null, Throws: string}} Test */

/** @type {Map<string, string>} */
const harness = new Map();

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {Document} doc @param {string} tag @param {object} properties */
const add = (doc, tag, properties) => doc.head.appendChild(Object.assign(doc.createElement(tag), properties));

/** Returns the text of the harness files that a test needs. @param {Test} test @param {Set<string>} flags */
async function preludeOf(test, flags) {
  if (flags.has("raw")) return [];
  const names = ["assert.js", "sta.js", ...flags.has("async") ? ["doneprintHandle.js"] : [], ...test.Includes ?? []];
  for (const name of names) {
    if (!harness.has(name)) harness.set(name, await (await fetch(`/harness/${name}`)).text());
  }
  return [...new Set(names)].map((name) => harness.get(name));
}

/** @param {HTMLIFrameElement} frame @param {Test} test @param {string[]} prelude @param {string} mode */
function start(frame, test, prelude, mode) {
  const doc = frame.contentDocument;
  add(doc, "base", { href: `${location.origin}/${test.Path}` });
  for (const text of [document.getElementById("host").text, ...prelude]) add(doc, "script", { text });
  if (mode === "module") {
    const onerror = () => frame.setAttribute("thrown", "LoadError: the module was not loaded");
    const script = add(doc, "script", { type: "module", src: doc.baseURI, onerror });
    for (const kind of ["load", "error"]) script.addEventListener(kind, () => frame.toggleAttribute("ran", true));
  } else {
    add(doc, "script", { text: (mode === "strict" ? '"use strict";\n' : "") + test.Source });
    frame.toggleAttribute("ran", true);
  }
}

/**
 * Returns why a test failed, or "". The frame's attributes are those that host.js sets.
 * @param {Element} frame @param {Test} test @param {boolean} isAsync
 */
function judge(frame, test, isAsync) {
  const thrown = frame.getAttribute("thrown"), printed = frame.getAttribute("printed");
  if (!frame.hasAttribute("ran")) return "STOPPED: it ran too long, recursed too deeply or met a fault";
  if (test.Throws) return thrown?.startsWith(`${test.Throws}:`) ? "" : `expected ${test.Throws}, got ${thrown}`;
  if (thrown !== null) return thrown;
  return !isAsync || printed === "Test262:AsyncTestComplete" ? "" : printed ?? "it never called $DONE";
}

/** @param {Test} test @param {string[]} prelude @param {string} mode @param {boolean} isAsync */
async function runOnce(test, prelude, mode, isAsync) {
  const frame = document.body.appendChild(document.createElement("iframe"));
  // It has a task of its own, so that this one goes on if h5i stops it.
  setTimeout(start, 0, frame, test, prelude, mode);
  // A module's load event does not wait for its top-level await.
  const mayStillThrow = mode === "module" && test.Throws;
  const isOver = () => frame.hasAttribute("ran") &&
    (frame.hasAttribute("thrown") || (isAsync ? frame.hasAttribute("printed") : !mayStillThrow));
  // When nothing is in flight the page's clock jumps, so these waits cost no time.
  for (let wait = 1; wait < 20000 && !isOver(); wait *= 2) await pause(wait);
  const failure = judge(frame, test, isAsync);
  frame.remove();
  return failure && `${mode}: ${failure}`.slice(0, 160);
}

/** A file passes only if it does in every mode that it asks for. @param {Test} test */
async function runTest(test) {
  const flags = new Set(test.Flags), prelude = await preludeOf(test, flags);
  let modes = ["sloppy", "strict"];
  if (flags.has("module")) modes = ["module"];
  else if (flags.has("onlyStrict")) modes = ["strict"];
  else if (flags.has("noStrict") || flags.has("raw")) modes = ["sloppy"];
  for (const mode of modes) {
    const failure = await runOnce(test, prelude, mode, flags.has("async"));
    if (failure) return failure;
  }
  return "";
}

/** Returns why each test of a session's batch failed, or "". @param {string} session */
async function runBatch(session) {
  const failures = [];
  for (const test of await (await fetch(`/batch/${session}`)).json()) failures.push(await runTest(test));
  return failures;
}
