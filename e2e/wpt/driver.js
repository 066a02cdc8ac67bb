// Stands in for testdriver-vendor.js. Input goes through h5i's own verbs. If they cannot give what a test asks for,
// the runner starts that file again in h5i cdp, where all of its input goes through the DevTools protocol.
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

  /** @param {{origin?: Element | string, x: number, y: number}} action @param {Point} last @returns {Point} */
  function pointOf({ origin, x, y }, last = position) {
    const from = origin?.nodeType ? middleOf(origin) : origin === "pointer" ? last : inTop(window, 0, 0);
    return [from[0] + x, from[1] + y];
  }

  /** @param {string[]} verb */
  const run = (verb) => top.wptAsk({ verb });

  /** @typedef {{type: string, value?: string, button?: number, duration?: number}} Action */
  /** @typedef {{id: string, parameters?: {pointerType: string}, actions: Action[]}} Source */

  /**
   * Whether verbs give just these actions. They have one mouse, which neither moves nor stays with a button down, and
   * which holds keys only for a click.
   * @param {Source[]} sources
   */
  function suitVerbs(sources) {
    const has = (wanted) => sources.some(({ actions }) => actions.some(({ type }) => type === wanted));
    if (has("keyDown") && has("pointerMove") && !has("pointerDown")) return false;
    return sources.every(({ parameters, actions }) => {
      const steps = actions.filter(({ type }) => type.startsWith("pointer")).map(({ type }) => type.slice("pointer".length));
      return (parameters?.pointerType ?? "mouse") === "mouse" && /^(Move|DownUp|Up)*$/.test(steps.join(""));
    });
  }

  /** Turns WebDriver's actions into verbs. No verb leaves a button down, so a press is sent with its release. */
  class Performance {
    /** @type {string[]} */
    held = [];
    /** @type {{at: Point, button: number} | undefined} */
    press;
    /** Without one, a modifier that no key follows is pressed by itself. */
    hasPointer = false;

    /** @param {Action} action @param {Action[]} rest of its source */
    async perform(action, rest) {
      const key = keyNames[action.value] ?? action.value;
      switch (action.type) {
        case "keyDown":
          if (isModifier(key) && (this.hasPointer || rest.some(({ type }) => type === "keyDown"))) return this.held.push(key);
          return run(["press", "--", [...this.held, key].join("+")]);
        case "keyUp":
          return this.held = this.held.filter((name) => name !== key);
        case "pointerMove":
          position = pointOf(action);
          return run(["hover", `--at=${position}`]);
        case "pointerDown":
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
      const [down, up] = rest.filter(({ type, duration }) => type !== "pause" || duration);
      if (down?.type === "pointerDown" && up?.type === "pointerUp" && down.button === button) {
        down.type = up.type = "pause";
        how.push("--double");
      }
      return run(["click", `--at=${at}`, ...how]);
    }

    /** @param {{deltaX: number, deltaY: number, x: number, y: number}} action */
    async scroll(action) {
      const at = pointOf(action);
      for (const [pixels, back, on] of [[action.deltaY, "up", "down"], [action.deltaX, "left", "right"]]) {
        if (pixels) await run(["scroll", pixels > 0 ? on : back, `${Math.abs(pixels)}`, `--at=${at}`]);
      }
    }
  }

  const keyCodes = {
    Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27, PageUp: 33, PageDown: 34, End: 35, Home: 36,
    ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Delete: 46, Meta: 91,
  };

  /** Turns WebDriver's actions into commands of the DevTools protocol. What is down stays so from one sequence to the next. */
  class Devices {
    modifiers = 0;
    /** @type {Map<string, {id: number, at: Point, isDown: boolean}>} by source */
    pointers = new Map();
    /** The latest press of the mouse or the pen, which the next may make a double click. */
    press = { what: "", time: 0, count: 0 };

    /** @param {string} method @param {object} params */
    send(method, params) {
      return top.wptAsk({ command: { method: `Input.${method}`, params: { ...params, modifiers: this.modifiers } } });
    }

    /** @param {Action} action @param {Source} source */
    async perform(action, source) {
      if (action.type.startsWith("key")) return this.key(action);
      if (action.type === "scroll") {
        const [x, y] = pointOf(action);
        return this.send("dispatchMouseEvent", { type: "mouseWheel", x, y, deltaX: action.deltaX, deltaY: action.deltaY });
      }
      if (action.type === "pause") return;
      const pointerType = source.parameters?.pointerType ?? "mouse", name = pointerType === "touch" ? source.id : pointerType;
      if (!this.pointers.has(name)) this.pointers.set(name, { id: this.pointers.size, at: [0, 0], isDown: false });
      const pointer = this.pointers.get(name);
      if (action.type === "pointerMove") pointer.at = pointOf(action, pointer.at);
      const { pressure: force, tangentialPressure, tiltX, tiltY, twist } = action;
      const contact = { x: pointer.at[0], y: pointer.at[1], force, tangentialPressure, tiltX, tiltY, twist };
      return pointerType === "touch" ? this.finger(action, pointer, contact) : this.mouse(action, { ...contact, pointerType });
    }

    /** @param {Action} action */
    key({ type, value }) {
      const key = keyNames[value] === "Space" ? " " : keyNames[value] ?? value;
      const bit = { Alt: 1, Control: 2, Meta: 4, Shift: 8 }[key] ?? 0;
      this.modifiers = type === "keyDown" ? this.modifiers | bit : this.modifiers & ~bit;
      const isShortcut = this.modifiers & ~8, typed = key === "Enter" ? "\r" : key in keyCodes || isShortcut ? "" : key;
      const windowsVirtualKeyCode = keyCodes[key] ?? key.toUpperCase().charCodeAt(0);
      return this.send("dispatchKeyEvent", { type, key, windowsVirtualKeyCode, text: typed });
    }

    /** @param {Action} action @param {{x: number, y: number, pointerType: string}} contact */
    mouse({ type, button }, contact) {
      if (type === "pointerMove") return this.send("dispatchMouseEvent", { ...contact, type: "mouseMoved" });
      if (type === "pointerDown") {
        const what = `${contact.pointerType} ${button} ${contact.x} ${contact.y}`, time = performance.now();
        const follows = what === this.press.what && time - this.press.time < 500;
        this.press = { what, time, count: follows ? this.press.count + 1 : 1 };
      }
      return this.send("dispatchMouseEvent", {
        ...contact, type: type === "pointerDown" ? "mousePressed" : "mouseReleased",
        button: ["left", "middle", "right", "back", "forward"][button], clickCount: this.press.count,
      });
    }

    /** @param {Action & {width?: number, height?: number}} action @param {{id: number, isDown: boolean}} pointer @param {object} contact */
    finger({ type, width = 1, height = 1 }, pointer, contact) {
      if (type !== "pointerDown" && !pointer.isDown) return;
      pointer.isDown = type !== "pointerUp";
      return this.send("dispatchTouchEvent", {
        type: { pointerDown: "touchStart", pointerMove: "touchMove", pointerUp: "touchEnd" }[type],
        touchPoints: [{ ...contact, id: pointer.id, radiusX: width / 2, radiusY: height / 2 }],
      });
    }

    /** Each tick lasts as long as its longest action. @param {Source[]} sources */
    async performAll(sources) {
      for (let tick = 0; sources.some(({ actions }) => tick < actions.length); tick++) {
        const acting = sources.filter(({ actions }) => tick < actions.length);
        for (const source of acting) await this.perform(source.actions[tick], source);
        const duration = Math.max(...acting.map(({ actions }) => actions[tick].duration ?? 0));
        if (duration) await new Promise((resolve) => setTimeout(resolve, duration));
      }
    }

    /** @param {Element} element */
    click(element) {
      const move = { type: "pointerMove", origin: element, x: 0, y: 0 };
      const actions = [move, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }];
      this.press.what = "";
      return this.performAll([{ actions }]);
    }

    /** Modifiers stay down until the last key. @param {string} keys */
    type(keys) {
      const holds = (value) => isModifier(keyNames[value]), up = (value) => ({ type: "keyUp", value });
      const strokes = [...keys].flatMap((value) => [{ type: "keyDown", value }, ...holds(value) ? [] : [up(value)]]);
      return this.performAll([{ actions: [...strokes, ...[...keys].filter(holds).map(up)] }]);
    }
  }

  const devices = self.wptHasProtocol ? new Devices() : undefined;

  Object.assign(window.test_driver_internal, {
    in_automation: true,
    /** @param {Element} element */
    click: (element) => devices?.click(element) ?? run(["click", `--at=${position = middleOf(element)}`]),
    /** @param {Element} element */
    get_computed_label: async (element) => element.computedName,
    /** @param {Element} element */
    get_computed_role: async (element) => element.computedRole,

    /** @param {HTMLElement} element @param {string} keys */
    async send_keys(element, keys) {
      element.focus();
      if (devices) return devices.type(keys);
      const performance = new Performance();
      const actions = [...keys].map((value) => ({ type: "keyDown", value }));
      for (const [i, action] of actions.entries()) await performance.perform(action, actions.slice(i + 1));
    },

    /** @param {Source[]} sources */
    async action_sequence(sources) {
      if (devices) return devices.performAll(sources);
      if (!suitVerbs(sources)) return top.wptAsk({ needsProtocol: true });
      const performance = new Performance();
      performance.hasPointer = sources.some(({ actions }) => actions.some(({ type }) => type.startsWith("pointer")));
      for (let tick = 0; sources.some(({ actions }) => tick < actions.length); tick++) {
        for (const { actions } of sources.filter(({ actions }) => tick < actions.length)) {
          await performance.perform(actions[tick], actions.slice(tick + 1));
        }
      }
    },
  });
})();
