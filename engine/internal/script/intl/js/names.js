/** Returns Intl.DisplayNames. @param {Core} core */
(function ({ load, data, choice, optionsOf, defined, fillText, service }) {
  const { resolve, parse, baseName, keywordValue } = load("tags");

  /** For each type, checks a code and gives its standard form. @type {Record<string, (code: string) => string | false>} */
  const canonical = {
    language: (code) => !/-\w-/.test(code) && baseName(parse(code)),
    region: (code) => /^([a-z]{2}|\d{3})$/i.test(code) && code.toUpperCase(),
    script: (code) => /^[a-z]{4}$/i.test(code) && code[0].toUpperCase() + code.slice(1).toLowerCase(),
    currency: (code) => /^[a-z]{3}$/i.test(code) && code.toUpperCase(),
    calendar: (code) => keywordValue.test(code) && code.toLowerCase(),
    dateTimeField: (code) => /^(era|year|quarter|month|weekOfYear|weekday|day|dayPeriod|hour|minute|second|timeZoneName)$/.test(code) && code,
  };
  /** Where CLDR's key is not ECMA-402's. */
  const keys = { __proto__: null, gregory: "gregorian", ethioaa: "ethiopic-amete-alem", weekOfYear: "week", dayPeriod: "dayperiod", timeZoneName: "zone" };

  return service(class DisplayNames {
    #settings;
    #locale;

    /** @param {Locales} locales @param {Intl.DisplayNamesOptions} given */
    constructor(locales, given) {
      const options = optionsOf(given), locale = resolve(locales, options);
      const style = choice(options, "style", "narrow short long", "long"), type = choice(options, "type", Object.keys(canonical).join(" "));
      if (!type) throw new TypeError("Intl.DisplayNames needs a type");
      const fallback = choice(options, "fallback", "code none", "code"), languageDisplay = choice(options, "languageDisplay", "dialect standard", "dialect");
      this.#settings = { locale: locale.name, style, type, fallback, languageDisplay: type === "language" ? languageDisplay : undefined };
      this.#locale = locale.data;
    }

    /** @param {string} given */
    of(given) {
      const { type, fallback } = this.#settings, code = canonical[type](`${given}`);
      if (!code) throw new RangeError(`${given} is not a code of the type ${type}`);
      return this.#name(type, code) ?? (fallback === "code" ? code : undefined);
    }

    resolvedOptions() { return defined(this.#settings); }

    /** @param {string} type @param {string} code */
    #name(type, code) {
      const { style } = this.#settings, key = keys[code] ?? code;
      if (type === "language") return this.#language(parse(code));
      if (type === "dateTimeField") return data(`${this.#locale}/fields`)[style === "long" ? key : `${key}-${style}`].name;
      return type === "currency" ? data(`${this.#locale}/currencies`)[code]?.name : this.#listed(type, key);
    }

    /** @param {string} type @param {string} code @returns {string | undefined} */
    #listed(type, code) {
      const names = data(`${this.#locale}/names`)[type];
      return this.#settings.style !== "long" && names[`${code}-alt-short`] || names[code];
    }

    /** @param {Tag} tag */
    #language({ language, script, region, variants }) {
      const dialects = this.#settings.languageDisplay === "dialect" ? [[script, region], [script], [region]] : [];
      const named = (subtags) => this.#listed("language", [language, ...subtags].join("-"));
      const inName = [...dialects, []].find((subtags) => subtags.every(Boolean) && named(subtags));
      if (!inName) return undefined;
      const rest = Object.entries({ script, region }).filter(([, code]) => code && !inName.includes(code));
      const details = rest.map(([type, code]) => this.#listed(type, code) ?? code).concat(variants.map((variant) => variant.toUpperCase()));
      if (!details.length) return named(inName);
      const { localePattern, localeSeparator } = data(`${this.#locale}/names`);
      const inner = details.reduce((list, detail) => fillText(localeSeparator, list, detail));
      return fillText(localePattern, named(inName), inner.replace(/[()（）]/g, (bracket) => "[]［］"["()（）".indexOf(bracket)]));
    }
  });
})
