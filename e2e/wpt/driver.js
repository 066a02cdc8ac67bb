// Stands in for testdriver-vendor.js. Input goes through h5i's own verbs; what they cannot do fails the test.
(() => {
  const keyNames = {
    "\uE003": "Backspace", "\uE004": "Tab", "\uE006": "Enter", "\uE007": "Enter", "\uE008": "Shift", "\uE009": "Control", "\uE00A": "Alt",
    "\uE00C": "Escape", "\uE00D": "Space", " ": "Space", "\uE00E": "PageUp", "\uE00F": "PageDown", "\uE010": "End", "\uE011": "Home",
    "\uE012": "ArrowLeft", "\uE013": "ArrowUp", "\uE014": "ArrowRight", "\uE015": "ArrowDown", "\uE017": "Delete", "\uE03D": "Meta",
    "\uE050": "Shift", "\uE051": "Control", "\uE052": "Alt", "\uE053": "Meta",
  };
  /** @param {string} name */
  const isModifier = (name) => ["Shift", "Control", "Alt", "Meta"].includes(name);

  /** @typedef {[number, number]} Point in the top viewport */

  /** @param {Window} view @param {number} x @param {number} y @returns {Point} */
  function inTop(view, x, y) {
    const frame = view.frameElement;
    if (!frame) return [Math.floor(x), Math.floor(y)];
    const box = frame.getBoundingClientRect();
    return inTop(view.parent, x + box.left + frame.clientLeft, y + box.top + frame.clientTop);
  }

  /** The middle of an element's visible part, as WebDriver has it. @param {Element} element @returns {Point} */
  function middleOf(element) {
    const view = element.ownerDocument.defaultView, box = element.getClientRects()[0] ?? element.getBoundingClientRect();
    const middle = (start, end, size) => (Math.max(0, start) + Math.min(size, end)) / 2;
    return inTop(view, middle(box.left, box.right, view.innerWidth), middle(box.top, box.bottom, view.innerHeight));
  }

  /** @type {Point} */
  let position = [0, 0];

  /** @param {{origin?: Element | string, x: number, y: number}} action @returns {Point} */
  function pointOf({ origin, x, y }) {
    const from = origin?.nodeType ? middleOf(origin) : origin === "pointer" ? position : inTop(window, 0, 0);
    return [from[0] + x, from[1] + y];
  }

  /** Turns WebDriver's actions into verbs. No verb leaves a button down, so a press is sent with its release. */
  class Performance {
    /** @type {string[]} */
    held = [];
    /** @type {{at: Point, button: number} | undefined} */
    press;
    /** Without one, a modifier that no key follows is pressed by itself. */
    hasPointer = false;

    /** @param {{type: string, value?: string, button?: number, duration?: number}} action @param {object[]} rest of its source */
    async perform(action, rest) {
      const key = keyNames[action.value] ?? action.value;
      switch (action.type) {
        case "keyDown":
          if (isModifier(key) && (this.hasPointer || rest.some(({ type }) => type === "keyDown"))) return this.held.push(key);
          return top.wptRun(["press", "--", [...this.held, key].join("+")]);
        case "keyUp":
          return this.held = this.held.filter((name) => name !== key);
        case "pointerMove":
          position = pointOf(action);
          return this.press ?? top.wptRun(["hover", `--at=${position}`]);
        case "pointerDown":
          if (this.press) throw new Error("h5i presses one button at a time");
          return this.press = { at: position, button: action.button };
        case "pointerUp":
          return this.press && this.release(rest);
        case "scroll":
          return this.scroll(action);
      }
    }

    /** @param {{type: string, button?: number}[]} rest */
    release(rest) {
      const { at, button } = this.press;
      const how = ["--button", ["left", "middle", "right"][button] ?? `${button}`, ...this.held.flatMap((key) => ["--modifiers", key])];
      this.press = undefined;
      if (`${at}` !== `${position}`) return top.wptRun(["drag", `--from=${at}`, `--to=${position}`, ...how]);
      const [down, up] = rest.filter(({ type, duration }) => type !== "pause" || duration);
      if (down?.type === "pointerDown" && up?.type === "pointerUp" && down.button === button) {
        down.type = up.type = "pause";
        how.push("--double");
      }
      return top.wptRun(["click", `--at=${at}`, ...how]);
    }

    /** @param {{deltaX: number, deltaY: number, x: number, y: number}} action */
    async scroll(action) {
      const at = pointOf(action);
      for (const [pixels, back, on] of [[action.deltaY, "up", "down"], [action.deltaX, "left", "right"]]) {
        if (pixels) await top.wptRun(["scroll", pixels > 0 ? on : back, `${Math.abs(pixels)}`, `--at=${at}`]);
      }
    }
  }

  Object.assign(window.test_driver_internal, {
    in_automation: true,
    /** @param {Element} element */
    click: (element) => top.wptRun(["click", `--at=${position = middleOf(element)}`]),
    /** @param {Element} element */
    get_computed_label: async (element) => element.computedName,
    /** @param {Element} element */
    get_computed_role: async (element) => element.computedRole,

    /** @param {HTMLElement} element @param {string} keys */
    async send_keys(element, keys) {
      element.focus();
      const performance = new Performance();
      const actions = [...keys].map((value) => ({ type: "keyDown", value }));
      for (const [i, action] of actions.entries()) await performance.perform(action, actions.slice(i + 1));
    },

    /** @param {{parameters?: {pointerType: string}, actions: object[]}[]} sources */
    async action_sequence(sources) {
      if (sources.some(({ parameters }) => parameters && parameters.pointerType !== "mouse")) throw new Error("h5i has only a mouse");
      const performance = new Performance();
      performance.hasPointer = sources.some(({ actions }) => actions.some(({ type }) => type.startsWith("pointer")));
      for (let tick = 0; sources.some(({ actions }) => tick < actions.length); tick++) {
        for (const { actions } of sources.filter(({ actions }) => tick < actions.length)) {
          await performance.perform(actions[tick], actions.slice(tick + 1));
        }
      }
      if (performance.press) await performance.release([]);
    },
  });
})();
