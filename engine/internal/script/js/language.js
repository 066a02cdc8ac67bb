/**
 * Fills the gaps that goja leaves in the language, and returns the built-ins
 * that the bindings use, before a page can replace them.
 * @param {object} native
 * @param {symbol} native.handleKey
 * @param {typeof JSON.parse} native.parseJSON
 * @param {(pattern: string, flags: string) => RegExp} native.plainRegExp
 * @param {(source: unknown) => unknown} native.eval
 * @param {(keyword: string, parameters: string, body: string) => Function} native.makeFunction
 * @param {() => {extend: Function}} native.regExpSupport
 * @param {() => object} native.intl
 */
(function (native) {
  const { apply, construct, get, ownKeys } = Reflect;
  const { defineProperty, defineProperties, getOwnPropertySymbols, getPrototypeOf, hasOwn, setPrototypeOf } = Object;
  const OriginalPromise = Promise, { then } = Promise.prototype, { withResolvers, resolve } = Promise;
  const { parse, stringify } = JSON, { flat, shift, unshift, splice } = Array.prototype, { isArray } = Array;
  const { toString: tagOf } = Object.prototype;
  const { bind } = Function.prototype, { includes } = String.prototype;
  const settled = Promise.resolve();

  /** @param {object} home @param {object} methods */
  function install(home, methods) {
    for (const name of Object.keys(methods)) {
      defineProperty(home, name, { value: methods[name], writable: true, configurable: true });
    }
  }

  /**
   * Makes a function stand for a built-in constructor. It is bound so that it still reads as native code, which pages test for.
   * @param {Function} replacement @param {string} name @param {number} length @param {object} [prototype]
   */
  function asBuiltIn(replacement, name, length, prototype) {
    const bound = defineProperties(apply(bind, replacement, []), { length: { value: length }, name: { value: name } });
    if (prototype) {
      replacement.prototype = prototype;
      defineProperty(bound, "prototype", { value: prototype });
      defineProperty(prototype, "constructor", { value: bound, configurable: true });
    }
    return bound;
  }

  /** @param {unknown} key */
  const isPublic = (key) => key !== native.handleKey;
  install(Object, { getOwnPropertySymbols: (object) => getOwnPropertySymbols(object).filter(isPublic) });
  install(Reflect, { ownKeys: (object) => ownKeys(object).filter(isPublic) });

  install(JSON, { parse: defineProperty(native.parseJSON, "length", { value: 2 }) });
  // It recurses in Go, where too much depth would end the process.
  install(Array.prototype, { flat(depth) { return apply(flat, this, [depth > 10000 ? 10000 : depth]); } });

  // goja moves the items one by one for these two, and all at once for splice.
  install(Array.prototype, {
    shift() { return isArray(this) && this.length > 24 ? apply(splice, this, [0, 1])[0] : apply(shift, this, []); },
    unshift(item) {
      if (arguments.length !== 1 || !isArray(this) || this.length <= 24) return apply(unshift, this, arguments);
      apply(splice, this, [0, 0, item]);
      return this.length;
    },
  });

  install(Error, {
    stackTraceLimit: 10,
    captureStackTrace(target) {
      const frames = new Error().stack.split("\n").slice(2).join("\n");
      install(target, { stack: `${Error.prototype.toString.call(target)}\n${frames}` });
    },
  });
  install(Array, {
    async fromAsync(items, map = undefined, receiver = undefined) {
      if (map !== undefined && typeof map !== "function") throw new TypeError("The map function is not callable");
      const isClass = isConstructor(this);
      let all, length = 0;
      const add = (value) => defineProperty(all, length++, { value, writable: true, enumerable: true, configurable: true });
      const asyncMethod = items[Symbol.asyncIterator] ?? undefined, method = asyncMethod ?? items[Symbol.iterator] ?? undefined;
      if (method === undefined) {
        const count = Math.min(Math.max(Math.trunc(+items.length) || 0, 0), Number.MAX_SAFE_INTEGER);
        all = isClass ? new this(count) : new Array(count);
        while (length < count) {
          const value = await items[length];
          add(map ? await apply(map, receiver, [value, length]) : value);
        }
      } else {
        all = isClass ? new this() : [];
        // The method has been read once already, which a getter would notice.
        for await (const value of { [asyncMethod ? Symbol.asyncIterator : Symbol.iterator]: () => apply(method, items, []) }) {
          add(map ? await apply(map, receiver, [value, length]) : value);
        }
      }
      all.length = length;
      return all;
    },
  });
  /** @param {unknown} value */
  function isConstructor(value) {
    try {
      return Boolean(new (new OriginalProxy(value, { construct: () => ({}) }))());
    } catch {
      return false;
    }
  }
  for (const name of ["dispose", "asyncDispose"]) {
    if (!Symbol[name]) defineProperty(Symbol, name, { value: Symbol.for(`Symbol.${name}`) });
  }

  // goja's own eval and constructors of functions would compile source without package lower.
  const originalEval = eval, generatorPrototype = getPrototypeOf(function* () {});
  /** @param {string} keyword @param {string} name @param {object} prototype that of the functions that it makes */
  function defineConstructor(keyword, name, prototype) {
    const bound = asBuiltIn(function constructor(...parts) {
      let parameters = "";
      for (let i = 0; i < parts.length - 1; i++) parameters += `${i > 0 ? "," : ""}${parts[i]}`;
      const made = native.makeFunction(keyword, parameters, parts.length > 0 ? `${parts[parts.length - 1]}` : "");
      const wanted = new.target?.prototype;
      return wanted !== prototype && Object(wanted) === wanted ? setPrototypeOf(made, wanted) : made;
    }, name, 1, prototype);
    return keyword === "function" ? bound : setPrototypeOf(bound, LoweringFunction);
  }
  const LoweringFunction = defineConstructor("function", "Function", Function.prototype);
  defineConstructor("function*", "GeneratorFunction", generatorPrototype);
  defineConstructor("async function", "AsyncFunction", getPrototypeOf(async function () {}));

  // goja lacks the flags d and v.
  const OriginalRegExp = RegExp, { match } = Symbol;
  const ExtendedRegExp = asBuiltIn(function constructor(pattern, flags) {
    if (typeof pattern === "object" && pattern !== null) {
      if (!new.target && flags === undefined && pattern[match] && pattern.constructor === ExtendedRegExp) return pattern;
      // One with those flags has a source and flags of its own, which goja would not look at.
      if (hasOwn(pattern, "flags") && pattern[match]) {
        const { source } = pattern;
        if (flags === undefined) flags = pattern.flags;
        pattern = source;
      }
    }
    if (flags !== undefined) {
      if (typeof flags !== "string") flags = `${flags}`;
      if (apply(includes, flags, ["d"]) || apply(includes, flags, ["v"])) {
        return native.regExpSupport().extend(pattern, flags, new.target ?? constructor);
      }
    }
    if (typeof pattern === "string" && (new.target ?? constructor) === constructor) return native.plainRegExp(pattern, flags ?? "");
    return construct(OriginalRegExp, [pattern, flags], new.target ?? constructor);
  }, "RegExp", 2, RegExp.prototype);
  install(ExtendedRegExp, { escape: RegExp.escape });
  /** @param {object} home @param {object} getters */
  function installGetters(home, getters) {
    for (const key of ownKeys(getters)) {
      defineProperty(home, key, { get: Reflect.getOwnPropertyDescriptor(getters, key).get, configurable: true });
    }
  }
  // With any other species than its own, goja compiles the pattern again for each split.
  installGetters(ExtendedRegExp, { get [Symbol.species]() { return this === ExtendedRegExp ? OriginalRegExp : this; } });
  // goja's getter checks the receiver, and gives undefined for the prototype.
  const isSticky = Reflect.getOwnPropertyDescriptor(RegExp.prototype, "sticky").get;
  installGetters(RegExp.prototype, {
    get hasIndices() { return apply(isSticky, this, []) && false; },
    get unicodeSets() { return apply(isSticky, this, []) && false; },
  });

  // goja throws when the right side of instanceof is a proxy, so a proxy of a function offers another test.
  const OriginalProxy = Proxy, { revocable } = Proxy, { hasInstance } = Symbol;
  const functionPrototype = Function.prototype, { [hasInstance]: ordinaryTest } = functionPrototype;
  const { isPrototypeOf } = Object.prototype;
  /** @this {Function} @param {unknown} instance */
  function testThroughProxy(instance) {
    if (Object(instance) !== instance) return false;
    const { prototype } = this;
    if (Object(prototype) !== prototype) throw new TypeError("Function has non-object prototype in instanceof check");
    return apply(isPrototypeOf, prototype, [instance]);
  }
  /** @param {unknown} target @param {ProxyHandler<Function>} handler */
  function withInstanceTest(target, handler) {
    if (typeof target !== "function" || target === functionPrototype || Object(handler) !== handler) return handler;
    /** @type {ProxyHandler<Function>["get"]} */
    const getTrap = (target, key, receiver) => {
      const trap = handler.get ?? undefined;
      const value = trap === undefined ? get(target, key, receiver) : apply(trap, handler, [target, key, receiver]);
      return key === hasInstance && (value ?? ordinaryTest) === ordinaryTest ? testThroughProxy : value;
    };
    // Traps are looked up at each use, since a page may change its handler.
    return new OriginalProxy({}, { get: (_, name) => name === "get" ? getTrap : bindTo(handler[name], handler) });
  }
  /** @param {unknown} method @param {unknown} receiver */
  function bindTo(method, receiver) {
    return typeof method === "function" ? (...values) => apply(method, receiver, values) : method;
  }
  const TestableProxy = asBuiltIn(function (target, handler) {
    if (!new.target) throw new TypeError("Constructor Proxy requires 'new'");
    return new OriginalProxy(target, withInstanceTest(target, handler));
  }, "Proxy", 2);
  install(TestableProxy, { revocable: (target, handler) => revocable(target, withInstanceTest(target, handler)) });

  install(globalThis, { eval: native.eval, Function: LoweringFunction, RegExp: ExtendedRegExp, Proxy: TestableProxy });

  const { intl } = native;
  /** @param {string} required @param {string} defaults */
  const dateMethod = (required, defaults) => function (locales = undefined, options = undefined) {
    return intl().formatDate(this, locales, options, required, defaults);
  };
  for (const { prototype } of [Number, BigInt]) {
    install(prototype, { toLocaleString(locales = undefined, options = undefined) { return intl().formatNumber(this.valueOf(), locales, options); } });
  }
  install(Date.prototype, {
    toLocaleString: dateMethod("any", "all"),
    toLocaleDateString: dateMethod("date", "date"),
    toLocaleTimeString: dateMethod("time", "time"),
  });
  const { concat, toLowerCase, toUpperCase } = String.prototype;
  install(String.prototype, {
    localeCompare(other, locales = undefined, options = undefined) { return intl().compare(concat.call(this), `${other}`, locales, options); },
    toLocaleLowerCase(locales = undefined) { return locales === undefined ? toLowerCase.call(this) : intl().changeCase(concat.call(this), locales, false); },
    toLocaleUpperCase(locales = undefined) { return locales === undefined ? toUpperCase.call(this) : intl().changeCase(concat.call(this), locales, true); },
  });
  install(Array.prototype, {
    toLocaleString(locales = undefined, options = undefined) {
      return Array.prototype.map.call(this, (item) => item === null || item === undefined ? "" : `${item.toLocaleString(locales, options)}`).join();
    },
  });

  return {
    eval: originalEval, RegExp: ExtendedRegExp, OriginalRegExp, generatorPrototype, defineConstructor, bind: bindTo,
    resume: { next: generatorPrototype.prototype.next, throw: generatorPrototype.prototype.throw },
    Error, TypeError, RangeError, SyntaxError, Date, Uint8Array, Uint8ClampedArray, Map, Set, parse, stringify,
    arrayPrototype: { values: [].values, keys: [].keys, entries: [].entries, forEach: [].forEach },
    iteratorPrototype: Object.getPrototypeOf(Object.getPrototypeOf([].values())),
    get: Reflect.get, set: Reflect.set, has: Reflect.has, define: Reflect.defineProperty,
    describe: Reflect.getOwnPropertyDescriptor, symbols: getOwnPropertySymbols, freeze: Object.freeze,
    isView: ArrayBuffer.isView, isArray,
    attributesOf(object) {
      const attributes = {};
      for (const name in object) if (typeof object[name] !== "function" && !/^[A-Z]/.test(name)) attributes[name] = object[name];
      return attributes;
    },
    // Script on the stack keeps goja from running promise jobs before the Go code is done.
    trampoline: (work) => { work?.(); },
    enqueue: (work) => { apply(then, settled, [() => { work(); }]); },
    // The steps of structured cloning that are shorter here than in Go.
    kindOf: (value) => apply(tagOf, value, []).slice(8, -1),
    partsOf(object, kind) {
      if (kind === "Map") return [...object].flat();
      if (kind === "Set") return [...object];
      if (kind === "RegExp") return [object.source, object.flags];
      if (kind === "Error" || kind === "DOMException") return [object.message, object.name, object.stack];
      if (kind === "DOMRect" || kind === "DOMRectReadOnly") return [object.x, object.y, object.width, object.height];
      if (kind === "ImageData") return [object.data, object.width, object.height];
      if (["Date", "Number", "String", "Boolean", "BigInt"].includes(kind)) return [object.valueOf()];
      return ArrayBuffer.isView(object) ? [object.buffer, object.byteOffset, object.length ?? object.byteLength] : undefined;
    },
    fromParts(kind, parts) {
      if (kind === "BigInt") return Object(parts[0]);
      if (kind !== "Error") return new globalThis[kind](...parts);
      const standard = /^(Eval|Range|Reference|Syntax|Type|URI)Error$/.test(parts[1]);
      return defineProperty(new globalThis[standard ? parts[1] : kind](parts[0]), "stack", { value: parts[2] });
    },
    emptyOf(kind, text) {
      if (kind === "Object") return {};
      if (kind === "Array") return new Array(+text);
      if (kind === "BigInt") return BigInt(text);
      return kind === "Number" ? +text : { Boolean: text === "true", Null: null }[kind];
    },
    fill(collection, items) {
      for (let i = 0; i < items.length; i++) collection.set ? collection.set(items[i], items[++i]) : collection.add(items[i]);
    },
    blankFunction: () => function () {}.bind(),
    all: (promises) => OriginalPromise.all(promises),
    withResolvers: () => apply(withResolvers, OriginalPromise, []),
    then: (value, fulfilled, rejected) => {
      apply(then, apply(resolve, OriginalPromise, [value]), [(result) => { fulfilled(result); }, (reason) => { rejected(reason); }]);
    },
  };
})
