/**
 * Async generators. Package lower has made each a plain generator that yields what it awaits,
 * and says through yielding and delegating when it means something else. This drives it.
 * @param {object} syncPrototype that of generator functions
 * @param {(keyword: string, name: string, prototype: object) => void} defineConstructor
 */
(function (syncPrototype, defineConstructor) {
  const { apply, ownKeys } = Reflect;
  const { create, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, setPrototypeOf } = Object;
  const { isPrototypeOf } = Object.prototype, { toString: textOf } = Function.prototype;
  const OriginalPromise = Promise, { withResolvers, resolve: resolved } = Promise, { then } = Promise.prototype;
  const { next, throw: raise, return: finish } = syncPrototype.prototype;
  const resume = { next, throw: raise, return: finish };

  /** @typedef {"next" | "throw" | "return"} Kind */
  /** @typedef {{kind: Kind, value: unknown, resolve: Function, reject: Function, later?: Request}} Request */
  /** @typedef {{iterator: object, next: Function}} Source */

  /** @param {unknown} value */
  const isObject = (value) => typeof value === "object" ? value !== null : typeof value === "function";

  /** @param {unknown} result */
  function checked(result) {
    if (!isObject(result)) throw new TypeError(`Iterator result ${String(result)} is not an object`);
    return result;
  }

  /** @param {object} object @param {PropertyKey} key @returns {Function | undefined} */
  function methodOf(object, key) {
    const method = object[key] ?? undefined;
    if (method !== undefined && typeof method !== "function") throw new TypeError(`${String(key)} is not a function`);
    return method;
  }

  /** https://tc39.es/ecma262/#sec-async-from-sync-iterator-objects */
  class FromSync {
    /** @param {object} iterator */
    constructor(iterator) {
      this.iterator = iterator;
      this.step = iterator.next;
    }

    /** @param {Kind} kind @param {unknown[]} values */
    send(kind, values) {
      return new OriginalPromise((resolve, reject) => {
        const method = kind === "next" ? this.step : methodOf(this.iterator, kind);
        if (method === undefined && kind === "return") return resolve({ value: values[0], done: true });
        if (method === undefined && kind === "throw") {
          this.close();
          throw new TypeError("The iterator does not have a throw method");
        }
        const result = checked(apply(method, this.iterator, values));
        const done = Boolean(result.done), { value } = result;
        const fail = (error) => {
          try {
            if (!done && kind !== "return") this.close();
          } catch {} // the first error wins
          reject(error);
        };
        try {
          apply(then, apply(resolved, OriginalPromise, [value]), [(value) => resolve({ value, done }), fail]);
        } catch (error) {
          fail(error);
        }
      });
    }

    close() {
      const method = methodOf(this.iterator, "return");
      if (method) checked(apply(method, this.iterator, []));
    }

    next(...values) { return this.send("next", values); }
    throw(...values) { return this.send("throw", values); }
    return(...values) { return this.send("return", values); }
  }

  /** https://tc39.es/ecma262/#sec-getiterator @param {unknown} items @returns {Source} */
  function sourceOf(items) {
    const own = methodOf(items, Symbol.asyncIterator), method = own ?? methodOf(items, Symbol.iterator);
    if (!method) throw new TypeError("The value is not async iterable");
    const made = checked(apply(method, items, []));
    const iterator = own ? made : new FromSync(made);
    return { iterator, next: iterator.next };
  }

  /** One run of a for await. To the plain for inside, it is an iterator of the present item alone. */
  class Loop {
    item = undefined;
    hasItem = false;
    isOpen = false; // the source has given an item, and is owed a return if it is not asked for another
    isLeft = false;

    /** @param {unknown} items */
    constructor(items) { this.source = sourceOf(items); }

    *advance() {
      if (this.isLeft) return false;
      this.isOpen = false;
      const result = checked(yield apply(this.source.next, this.source.iterator, []));
      if (result.done) return false;
      this.item = result.value;
      return this.hasItem = this.isOpen = true;
    }

    *close() {
      if (!this.isOpen) return;
      this.isOpen = false;
      const method = methodOf(this.source.iterator, "return");
      if (method) checked(yield apply(method, this.source.iterator, []));
    }

    *abort() {
      try {
        yield* this.close();
      } catch {} // the body's error wins
    }

    [Symbol.iterator]() { return this; }

    next() {
      const done = !this.hasItem;
      this.hasItem = false;
      return { value: this.item, done };
    }

    return() {
      this.isLeft = true;
      return {};
    }
  }

  /** @type {"await" | "yield" | "delegate"} what the generator that has just paused meant by it */
  let meaning = "await";

  class OnGenerator {
    /** @param {object} generator */
    constructor(generator) { return generator; }
  }

  /** The state of a generator, as its private fields. */
  class Driver extends OnGenerator {
    /** @type {Request | undefined} the one that is being served */
    #first;
    /** @type {Request | undefined} */
    #last;
    /** @type {Source | undefined} that of a yield* */
    #delegate;

    /** @param {unknown} generator @param {Kind} kind @param {unknown} value */
    static request(generator, kind, value) {
      const { promise, resolve, reject } = apply(withResolvers, OriginalPromise, []);
      const request = { kind, value, resolve, reject, later: undefined };
      if (!apply(isPrototypeOf, generatorPrototype, [generator])) {
        reject(new TypeError(`${kind} was called on what is not an async generator`));
        return promise;
      }
      if (!(#first in generator)) new Driver(generator);
      if (generator.#first) {
        generator.#last = generator.#last.later = request;
      } else {
        generator.#first = generator.#last = request;
        Driver.#serve(generator);
      }
      return promise;
    }

    /** Answers the requests in turn. Every await is here, since a helper's would take extra ticks. @param {Driver} generator */
    static async #serve(generator) {
      for (let request; request = generator.#first; generator.#first = request.later) {
        let { kind, value } = request;
        if (kind === "return") {
          try {
            value = await value;
          } catch (error) {
            kind = "throw";
            value = error;
          }
        }
        for (;;) {
          const delegate = generator.#delegate;
          if (delegate) {
            try {
              const method = kind === "next" ? delegate.next : methodOf(delegate.iterator, kind);
              if (method === undefined && kind === "throw") {
                const close = methodOf(delegate.iterator, "return");
                if (close) checked(await apply(close, delegate.iterator, []));
                throw new TypeError("The iterator does not have a throw method");
              }
              if (method === undefined && kind === "return") {
                value = await value;
              } else {
                const result = checked(await apply(method, delegate.iterator, [value]));
                if (!result.done) {
                  request.resolve({ value: result.value, done: false });
                  break;
                }
                value = result.value;
                kind = kind === "return" ? kind : "next";
              }
            } catch (error) {
              kind = "throw";
              value = error;
            }
            generator.#delegate = undefined;
          }

          let step;
          try {
            step = apply(resume[kind], generator, [value]);
          } catch (error) {
            request.reject(error);
            break;
          }
          const meant = meaning;
          meaning = "await";
          if (step.done || meant === "yield") {
            request.resolve(step);
            break;
          }
          kind = "next";
          value = undefined;
          try {
            if (meant === "delegate") generator.#delegate = sourceOf(step.value);
            else value = await step.value;
          } catch (error) {
            kind = "throw";
            value = error;
          }
        }
      }
    }
  }

  /** @param {object} home @param {object} members @param {boolean} writable */
  function install(home, members, writable) {
    // This runs on first use, when a page may have changed how arrays iterate.
    const keys = ownKeys(members);
    for (let i = 0; i < keys.length; i++) defineProperty(home, keys[i], { value: members[keys[i]], writable, configurable: true });
    return home;
  }

  const iteratorPrototype = install({}, {
    [Symbol.asyncIterator]() { return this; },
    async [Symbol.asyncDispose]() {
      const method = methodOf(this, "return");
      if (method) await apply(method, this, []);
    },
  }, true);
  const generatorPrototype = install(create(iteratorPrototype), {
    next(value) { return Driver.request(this, "next", value); },
    return(value) { return Driver.request(this, "return", value); },
    throw(error) { return Driver.request(this, "throw", error); },
  }, true);
  const functionPrototype = create(getPrototypeOf(syncPrototype));
  install(generatorPrototype, { constructor: functionPrototype, [Symbol.toStringTag]: "AsyncGenerator" }, false);
  install(functionPrototype, { prototype: generatorPrototype, [Symbol.toStringTag]: "AsyncGeneratorFunction" }, false);
  defineConstructor("async function*", "AsyncGeneratorFunction", functionPrototype);

  // The text of a function is the page's, or that which lower has printed for eval.
  const asyncText = /^(async|(function)?\*\/\*async\*\/)/, { exec } = RegExp.prototype;

  /** Makes an async generator of a value, if the page wrote it as one. @param {unknown} value @param {string} [name] */
  function adopt(value, name) {
    if (typeof value === "function" && getPrototypeOf(value) === syncPrototype && apply(exec, asyncText, [apply(textOf, value, [])])) {
      setPrototypeOf(value, functionPrototype);
      setPrototypeOf(value.prototype, generatorPrototype);
      if (name) defineProperty(value, "name", { value: name });
    }
    return value;
  }

  return {
    adopt,
    /** @param {object} object */
    adoptMembers(object) {
      const keys = ownKeys(object);
      for (let i = 0; i < keys.length; i++) adopt(getOwnPropertyDescriptor(object, keys[i]).value);
      return object;
    },
    /** @param {unknown} value */
    yielding(value) {
      meaning = "yield";
      return value;
    },
    /** @param {unknown} items */
    delegating(items) {
      meaning = "delegate";
      return items;
    },
    /** @param {unknown} items */
    loop: (items) => new Loop(items),
  };
})
