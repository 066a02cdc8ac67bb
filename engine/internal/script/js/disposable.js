/** What goes with `using`: https://tc39.es/proposal-explicit-resource-management/. */
(function () {
  const { apply, construct } = Reflect, { defineProperty, setPrototypeOf } = Object;
  const { dispose, asyncDispose, toStringTag } = Symbol, OriginalError = Error;

  /** @param {object} home @param {PropertyKey} key @param {unknown} value */
  const install = (home, key, value) => defineProperty(home, key, { value, writable: true, configurable: true });

  /** @param {unknown} error @param {unknown} suppressed @param {string} [message] */
  function SuppressedError(error, suppressed, message) {
    const made = construct(OriginalError, [message], new.target ?? SuppressedError);
    install(made, "error", error);
    return install(made, "suppressed", suppressed);
  }
  setPrototypeOf(SuppressedError, Error);
  setPrototypeOf(SuppressedError.prototype, Error.prototype);
  defineProperty(SuppressedError, "prototype", { writable: false });
  install(SuppressedError.prototype, "name", "SuppressedError");
  install(SuppressedError.prototype, "message", "");

  /** @param {unknown} method @returns {Function} */
  function callable(method) {
    if (typeof method !== "function") throw new TypeError("The value cannot be disposed of");
    return method;
  }

  /** @param {unknown} value @param {symbol} key */
  function methodOf(value, key) {
    if (Object(value) !== value) throw new TypeError("Only an object can be disposed of");
    return value[key];
  }

  /** The inside of either kind of stack. */
  class Steps {
    /** @type {(() => unknown)[] | undefined} undefined once they have been taken */
    list = [];
    /** @type {{error: unknown} | undefined} */
    failure = undefined;

    pending() {
      if (!this.list) throw new ReferenceError("The stack has already been disposed of");
      return this.list;
    }

    take() {
      const list = this.list ?? [];
      this.list = this.failure = undefined;
      return list;
    }

    /** @param {unknown} value @param {unknown} method @param {unknown[]} values */
    add(value, method, values) {
      const list = this.pending();
      callable(method);
      list.push(() => apply(method, value, values));
    }

    /** @param {Steps} other */
    moveTo(other) {
      other.list = this.pending();
      this.list = undefined;
    }

    /** @param {unknown} error */
    fail(error) { this.failure = { error: this.failure ? new SuppressedError(error, this.failure.error) : error }; }
  }

  class DisposableStack {
    #steps = new Steps();
    get disposed() { return !this.#steps.list; }
    use(value) {
      this.#steps.pending();
      if (value !== null && value !== undefined) this.#steps.add(value, methodOf(value, dispose), []);
      return value;
    }
    adopt(value, onDispose) {
      this.#steps.add(undefined, onDispose, [value]);
      return value;
    }
    defer(onDispose) { this.#steps.add(undefined, onDispose, []); }
    move() {
      const moved = new DisposableStack();
      this.#steps.moveTo(moved.#steps);
      return moved;
    }
    dispose() {
      const steps = this.#steps;
      if (!steps.list) return;
      for (const step of steps.take().reverse()) {
        try {
          step();
        } catch (error) {
          steps.fail(error);
        }
      }
      if (steps.failure) throw steps.failure.error;
    }
  }

  class AsyncDisposableStack {
    #steps = new Steps();
    get disposed() { return !this.#steps.list; }
    use(value) {
      const list = this.#steps.pending();
      if (value === null || value === undefined) {
        list.push(() => {}); // it is still awaited
        return value;
      }
      const method = methodOf(value, asyncDispose) ?? undefined;
      if (method !== undefined) {
        this.#steps.add(value, method, []);
      } else {
        const atOnce = callable(value[dispose]);
        list.push(async () => { apply(atOnce, value, []); });
      }
      return value;
    }
    adopt(value, onDisposeAsync) {
      this.#steps.add(undefined, onDisposeAsync, [value]);
      return value;
    }
    defer(onDisposeAsync) { this.#steps.add(undefined, onDisposeAsync, []); }
    move() {
      const moved = new AsyncDisposableStack();
      this.#steps.moveTo(moved.#steps);
      return moved;
    }
    async disposeAsync() {
      const steps = this.#steps;
      if (!steps.list) return;
      for (const step of steps.take().reverse()) {
        try {
          await step();
        } catch (error) {
          steps.fail(error);
        }
      }
      if (steps.failure) throw steps.failure.error;
    }
  }

  install(DisposableStack.prototype, dispose, DisposableStack.prototype.dispose);
  install(AsyncDisposableStack.prototype, asyncDispose, AsyncDisposableStack.prototype.disposeAsync);
  for (const { prototype, name } of [DisposableStack, AsyncDisposableStack]) {
    defineProperty(prototype, toStringTag, { value: name, configurable: true });
  }
  return { SuppressedError, DisposableStack, AsyncDisposableStack };
})
