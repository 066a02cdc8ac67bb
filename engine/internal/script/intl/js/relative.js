/** Returns Intl.RelativeTimeFormat. @param {Core} core */
(function ({ load, data, choice, optionsOf, joined, fill, service }) {
  const { decimalOf, digitOptions } = load("decimal"), Numerals = load("numeral");

  return service(class RelativeTimeFormat {
    #settings;
    #fields;
    #numerals;

    /** @param {Locales} [locales] @param {Intl.RelativeTimeFormatOptions} [given] */
    constructor(locales = undefined, given = undefined) {
      const options = optionsOf(given), locale = load("tags").resolve(locales, options), numberingSystem = locale.numberingSystem(options);
      const style = choice(options, "style", "long short narrow", "long"), numeric = choice(options, "numeric", "always auto", "always");
      const { counts, rounding } = digitOptions({}, 0, 3, "standard");
      this.#settings = { locale: locale.name, style, numeric, numberingSystem };
      this.#fields = data(`${locale.data}/fields`);
      this.#numerals = new Numerals(locale.data, { numberingSystem, notation: "standard", useGrouping: "auto", ...counts, ...rounding });
    }

    /** @param {number} count @param {string} unit */
    format(count, unit) { return joined(this.#parts(+count, `${unit}`)); }
    /** @param {number} count @param {string} unit */
    formatToParts(count, unit) { return this.#parts(+count, `${unit}`); }
    resolvedOptions() { return { ...this.#settings }; }

    /** @param {number} count @param {string} units */
    #parts(count, units) {
      const unit = /^(second|minute|hour|day|week|month|quarter|year)s?$/.exec(units)?.[1], { style, numeric } = this.#settings;
      if (!Number.isFinite(count)) throw new RangeError(`Invalid relative time: ${count}`);
      if (!unit) throw new RangeError(`Invalid unit argument '${units}'`);
      const field = this.#fields[style === "long" ? unit : `${unit}-${style}`];
      if (numeric === "auto" && field.phrases[count]) return [{ type: "literal", value: field.phrases[count] }];
      const decimal = decimalOf(count), forms = decimal.negative ? field.past : field.future, body = this.#numerals.body(decimal);
      return fill(forms[body.count()] ?? forms.other, body.parts.map((part) => ({ ...part, unit })));
    }
  });
})
