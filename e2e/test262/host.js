/** Defines what test262 asks of a host. It reports through attributes of its frame, since a test may break any built-in. */
(function () {
  const frame = frameElement, doc = document, hostSource = doc.currentScript.text;
  /** @type {((error: unknown) => void) | undefined} takes errors while evalScript runs */
  let catcher;

  /** @param {any} error */
  function describe(error) {
    try {
      return `${error.constructor.name}: ${error.message ?? error}`;
    } catch {
      return `Thrown: ${typeof error}`;
    }
  }

  addEventListener("error", (event) => {
    event.preventDefault();
    if (catcher) catcher(event.error);
    else if (!frame.hasAttribute("thrown")) frame.setAttribute("thrown", describe(event.error));
  });

  /** @param {Document} into @param {string} text */
  function runScript(into, text) {
    const script = into.createElement("script");
    script.text = text;
    into.head.append(script);
  }

  const $262 = {
    global: globalThis,
    createRealm() {
      const inner = doc.body.appendChild(doc.createElement("iframe"));
      runScript(inner.contentDocument, hostSource);
      return inner.contentWindow.$262;
    },
    /** @param {ArrayBuffer} buffer */
    detachArrayBuffer(buffer) {
      if (!buffer.detached) structuredClone(undefined, { transfer: [buffer] });
    },
    /** A script element does not tell its value, so none is returned. @param {string} text */
    evalScript(text) {
      let failure;
      catcher = (error) => { failure = { error }; };
      runScript(doc, text);
      catcher = undefined;
      if (failure) throw failure.error;
    },
    gc() { throw new Error("a page cannot collect garbage"); },
  };

  /** @param {unknown} text */
  function print(text) {
    if (!frame.hasAttribute("printed")) frame.setAttribute("printed", text);
  }

  Object.defineProperty(globalThis, "$262", { value: $262, writable: true, configurable: true });
  Object.defineProperty(globalThis, "print", { value: print, writable: true, enumerable: false, configurable: true });
})();
