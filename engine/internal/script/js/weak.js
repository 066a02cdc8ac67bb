/**
 * WeakMap and WeakSet. goja's own take time in proportion to all the keys ever
 * stored, and never free a value that refers to its key. Here a value is a
 * private field of its key, which neither script nor a proxy can notice.
 */
(function () {
  const absent = Symbol(), Strong = Map;

  class OnKey {
    /** @param {object} key */
    constructor(key) { return key; }
  }

  /** Each evaluation of a class has private names of its own. */
  const newStore = () => class Field extends OnKey {
    #value;
    /** @type {Map<unknown, unknown> | undefined} symbols, frozen objects and goja's dynamic objects take no field */
    static #others;

    /** @param {unknown} key */
    static read(key) {
      if (typeof key === "object" ? key !== null : typeof key === "function") {
        try { if (#value in key) return key.#value; } catch {}
      }
      return Field.#others?.has(key) ? Field.#others.get(key) : absent;
    }

    /** @param {unknown} key @param {unknown} value */
    static write(key, value) {
      if (typeof key === "object" ? key !== null : typeof key === "function") {
        try {
          (#value in key ? key : new Field(key)).#value = value;
          return;
        } catch {}
      } else if (typeof key !== "symbol" || Symbol.keyFor(key) !== undefined) {
        throw new TypeError(`${String(key)} cannot be held weakly`);
      }
      (Field.#others ??= new Strong()).set(key, value);
    }

    /** @param {unknown} key */
    static remove(key) {
      if (Field.read(key) === absent) return false;
      Field.write(key, absent);
      return true;
    }
  };

  const empty = newStore();

  class WeakMap {
    #store = empty;
    /** @param {Iterable<[object, unknown]>} [entries] */
    constructor(entries = undefined) {
      for (const entry of entries ?? []) this.set(entry[0], entry[1]);
    }
    get(key) {
      const value = this.#store.read(key);
      return value === absent ? undefined : value;
    }
    set(key, value) {
      this.#write(key, value);
      return this;
    }
    has(key) { return this.#store.read(key) !== absent; }
    delete(key) { return this.#store.remove(key); }
    getOrInsert(key, value) {
      const present = this.#store.read(key);
      if (present !== absent) return present;
      this.#write(key, value);
      return value;
    }
    getOrInsertComputed(key, compute) {
      const present = this.#store.read(key);
      if (typeof compute !== "function") throw new TypeError("The callback is not a function");
      if (present !== absent) return present;
      this.#write(key, absent); // a key that cannot be held is refused before the call
      const value = compute(key);
      this.#write(key, value);
      return value;
    }
    #write(key, value) { (this.#store === empty ? this.#store = newStore() : this.#store).write(key, value); }
  }

  class WeakSet {
    #store = empty;
    /** @param {Iterable<object>} [keys] */
    constructor(keys = undefined) {
      for (const key of keys ?? []) this.add(key);
    }
    add(key) {
      (this.#store === empty ? this.#store = newStore() : this.#store).write(key, true);
      return this;
    }
    has(key) { return this.#store.read(key) !== absent; }
    delete(key) { return this.#store.remove(key); }
  }

  for (const { prototype, name } of [WeakMap, WeakSet]) {
    Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  }
  return { WeakMap, WeakSet };
})
