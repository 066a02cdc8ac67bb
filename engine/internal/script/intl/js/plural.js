/** Returns Intl.PluralRules. @param {Core} core */
(function ({ load, choice, optionsOf, service }) {
  const { resolve } = load("tags"), { decimalOf, round, digitOptions } = load("decimal"), { rulesOf, category, ofRange } = load("categories");

  return service(class PluralRules {
    #settings;
    #rules;

    /** @param {Locales} [locales] @param {Intl.PluralRulesOptions} [given] */
    constructor(locales = undefined, given = undefined) {
      const options = optionsOf(given), locale = resolve(locales, options);
      const type = choice(options, "type", "cardinal ordinal", "cardinal");
      const { counts, rounding } = digitOptions(options, 0, 3, "standard");
      const name = locale.data === "pt-PT" ? locale.data : locale.language; // the one region with rules of its own
      this.#rules = rulesOf(name, type);
      this.#settings = { locale: name, type, notation: "standard", ...counts, pluralCategories: [...Object.keys(this.#rules), "other"], ...rounding };
    }

    /** @param {number} count */
    select(count) {
      const decimal = decimalOf(+count);
      return decimal.special ? "other" : category(this.#rules, round(decimal, this.#settings));
    }

    /** @param {number} from @param {number} to */
    selectRange(from, to) {
      if (from === undefined || to === undefined) throw new TypeError("A range needs a start and an end");
      if (Number.isNaN(+from) || Number.isNaN(+to)) throw new RangeError("A range cannot start or end at NaN");
      return ofRange(this.#settings.locale, this.select(from), this.select(to));
    }

    resolvedOptions() { return { ...this.#settings, pluralCategories: [...this.#settings.pluralCategories] }; }
  });
})
