/**
 * The Intl object. Each of its classes is a script of this folder, which gets the Core and is compiled when first used.
 * @typedef {{type: string, value: string}} Part
 * @typedef {string | string[] | Intl.Locale | undefined} Locales
 * @typedef {typeof core} Core
 * @param {object} native the Native of intl.go
 */
(function (native) {
  const { parse, stringify } = JSON;

  /** @template K, T @param {(key: K) => T} make @returns {(key: K) => T} */
  function cached(make) {
    const made = new Map();
    return (key) => {
      if (made.size > 2000) made.clear(); // a page chooses some of the keys
      if (!made.has(key)) made.set(key, make(key));
      return made.get(key);
    };
  }

  /** Applies a locale's differences, where null removes, to its parent's data. */
  function overlay(parent, own) {
    if (own === undefined) return parent;
    if (!parent || typeof own !== "object" || own === null || Array.isArray(own)) return own ?? undefined;
    const merged = { ...parent };
    for (const key of Object.keys(own)) {
      if (own[key] === null) delete merged[key];
      else merged[key] = overlay(parent[key], own[key]);
    }
    return merged;
  }

  const core = {
    native,
    cached,
    /** Gives what a script of this folder returns. */
    load: cached((name) => native.Load(name)(core)),
    /** Gives a section of cldr/generate.mjs, such as "plurals" or "de-AT/dates". */
    data: cached((name) => {
      const text = native.Section(name), own = text ? parse(text) : undefined;
      const [locale, section] = name.split("/"), parent = section && core.data("locales")[locale];
      return parent ? overlay(core.data(`${parent}/${section}`), own) : own;
    }),

    /** @param {unknown} options @returns {object} */
    optionsOf(options) {
      if (options === null) throw new TypeError("The options must be an object");
      return options === undefined ? Object.create(null) : Object(options);
    },
    /** Reads an option that is text. @param {object} options @param {string} name @param {string | RegExp} allowed @param {string} [fallback] */
    choice(options, name, allowed, fallback) {
      const given = options[name];
      if (given === undefined) return fallback;
      const value = `${given}`;
      if (typeof allowed === "string" ? allowed.split(" ").includes(value) : allowed.test(value)) return value;
      throw new RangeError(`Value ${value} out of range for Intl options property ${name}`);
    },
    /** Checks an option that is a number. @param {unknown} given @param {string} name @param {number} least @param {number} most */
    within(given, name, least, most) {
      if (given === undefined) return undefined;
      const value = +given;
      if (value >= least && value <= most) return Math.floor(value);
      throw new RangeError(`${name} value is out of range.`);
    },
    /** @param {unknown} given */
    flag: (given) => given === undefined ? undefined : !!given,
    /** @param {object} settings */
    defined: (settings) => Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)),

    /** @param {Part[]} parts */
    joined(parts) {
      let text = "";
      for (let i = 0; i < parts.length; i++) text += parts[i].value;
      return text;
    },
    /** Puts parts in the place of {0} and {1}. @param {string} pattern @param {...Part[]} values @returns {Part[]} */
    fill: (pattern, ...values) => pattern.split(/\{(\d)\}/).flatMap((value, i) => i % 2 ? values[value] : value ? { type: "literal", value } : []),
    /** @param {string} pattern @param {...string} values */
    fillText: (pattern, ...values) => pattern.replace(/\{(\d)\}/g, (_, i) => values[i]),
    /** Makes one of each run of literals. @param {Part[]} parts */
    tidy(parts) {
      const result = [];
      for (const part of parts) {
        const last = result[result.length - 1];
        if (part.type === "literal" && last?.type === "literal" && last.source === part.source) last.value += part.value;
        else result.push({ ...part });
      }
      return result;
    },

    /** Gives a class what all of Intl's have. @param {Function} Class */
    service(Class) {
      const { supportedLocalesOf } = { supportedLocalesOf: (locales) => core.load("tags").supported(locales) };
      Object.defineProperty(Class, "supportedLocalesOf", { value: supportedLocalesOf, writable: true, configurable: true });
      Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: `Intl.${Class.name}`, configurable: true });
      return Class;
    },
  };

  /** @type {Record<string, () => unknown>} */
  const members = {
    getCanonicalLocales: () => core.load("tags").getCanonicalLocales,
    supportedValuesOf: () => core.load("supported"),
    Collator: () => callable(core.load("collator")),
    DateTimeFormat: () => callable(core.load("date")),
    DisplayNames: () => core.load("names"),
    DurationFormat: () => core.load("duration"),
    ListFormat: () => core.load("list"),
    Locale: () => core.load("locale"),
    NumberFormat: () => callable(core.load("number")),
    PluralRules: () => core.load("plural"),
    RelativeTimeFormat: () => core.load("relative"),
    Segmenter: () => core.load("segmenter"),
  };

  /** The three oldest classes can be called without new. @param {Function} Class */
  function callable(Class) {
    const { [Class.name]: constructor } = {
      [Class.name]: function (locales = undefined, options = undefined) { return Reflect.construct(Class, [locales, options], new.target ?? Class); },
    };
    Object.defineProperty(constructor, "prototype", { value: Class.prototype, writable: false });
    Object.defineProperty(constructor, "supportedLocalesOf", Object.getOwnPropertyDescriptor(Class, "supportedLocalesOf"));
    return Class.prototype.constructor = constructor;
  }

  const Intl = Object.defineProperty({}, Symbol.toStringTag, { value: "Intl", configurable: true });
  const member = cached((name) => members[name]());
  for (const name of Object.keys(members)) {
    const set = (value) => Reflect.defineProperty(Intl, name, { value, writable: true });
    const get = () => {
      set(member(name));
      return member(name);
    };
    Object.defineProperty(Intl, name, { get, set, configurable: true });
  }

  // Applications call toLocaleString and localeCompare in loops.
  const recent = new Map();
  /** @param {string} script @param {Locales} locales @param {object} [options] @param {string} [required] @param {string} [defaults] */
  function shared(script, locales, options, required, defaults) {
    const make = () => new (core.load(script))(locales, options, required, defaults);
    if (options !== undefined && (options === null || Object.getPrototypeOf(options) !== Object.prototype)) return make();
    const key = `${script} ${required} ${typeof locales} ${locales} ${options && stringify(options)}`;
    if (recent.size > 100) recent.clear();
    if (!recent.has(key)) recent.set(key, make());
    return recent.get(key);
  }
  let plainCompare;

  return {
    Intl,
    compare(a, b, locales, options) {
      if (locales !== undefined || options !== undefined) return shared("collator", locales, options).compare(a, b);
      return (plainCompare ??= shared("collator").compare)(a, b);
    },
    formatNumber: (value, locales, options) => shared("number", locales, options).format(value),
    formatDate: (date, locales, options, required, defaults) =>
      Number.isNaN(date.getTime()) ? "Invalid Date" : shared("date", locales, options, required, defaults).format(date),
    changeCase: (text, locales, upper) => native.ChangeCase(text, core.load("tags").getCanonicalLocales(locales)[0] ?? native.Locale, upper),
  };
})
