/** Returns Intl.ListFormat. @param {Core} core */
(function ({ load, data, choice, optionsOf, joined, fill, service }) {
  /** In two languages the word before the last item depends on how that starts. @param {string} language @param {string} pattern @param {string} next */
  function beforeLast(language, pattern, next) {
    if (language === "es" && /^(i|hi(?![ae]))/i.test(next)) return pattern.replace(" y ", " e ");
    if (language === "es" && /^(h?o|8|11(\s|$))/i.test(next)) return pattern.replace(" o ", " u ");
    if (language === "he" && /^[^\u0590-\u05ff]/.test(next)) return pattern.replace("\u05d5{1}", "\u05d5-{1}");
    return pattern;
  }

  return service(class ListFormat {
    #settings;
    #patterns;

    /** @param {Locales} [locales] @param {Intl.ListFormatOptions} [given] */
    constructor(locales = undefined, given = undefined) {
      const options = optionsOf(given), locale = load("tags").resolve(locales, options);
      const type = choice(options, "type", "conjunction disjunction unit", "conjunction"), style = choice(options, "style", "long short narrow", "long");
      const kind = { conjunction: "standard", disjunction: "or", unit: "unit" }[type];
      this.#patterns = data(`${locale.data}/lists`)[style === "long" ? kind : `${kind}-${style}`];
      this.#settings = { locale: locale.name, type, style };
    }

    /** @param {Iterable<string>} list */
    format(list) { return joined(this.#parts(list)); }
    /** @param {Iterable<string>} list */
    formatToParts(list) { return this.#parts(list); }
    resolvedOptions() { return { ...this.#settings }; }

    /** @param {Iterable<string>} list */
    #parts(list = []) {
      const items = [...list], { start, middle, end, 2: two } = this.#patterns, parts = [], closing = [];
      if (items.some((item) => typeof item !== "string")) throw new TypeError("A list can hold only strings");
      const element = (value) => ({ type: "element", value });
      items.slice(0, -1).forEach((item, i) => {
        let pattern = i === 0 ? start : middle;
        if (i === items.length - 2) pattern = beforeLast(this.#settings.locale.split("-")[0], i === 0 ? two : end, items[i + 1]);
        const [before, after] = pattern.split("{1}");
        parts.push(...fill(before, [element(item)]));
        closing.push(...fill(after));
      });
      return parts.concat(items.slice(-1).map(element), closing.reverse());
    }
  });
})
