/** Returns Intl.Collator. @param {Core} core */
(function ({ native, load, choice, optionsOf, flag, service }) {
  const { resolve, keywordValue } = load("tags");

  return service(class Collator {
    #settings;
    #compare;

    /** @param {Locales} [locales] @param {Intl.CollatorOptions} [given] */
    constructor(locales = undefined, given = undefined) {
      const options = optionsOf(given), locale = resolve(locales, options);
      const collation = locale.keyword("co", choice(options, "collation", keywordValue), (name) => load("collations")[locale.language]?.includes(name));
      const numeric = locale.keyword("kn", { true: "", false: "false" }[flag(options.numeric)], (value) => value === "" || value === "false");
      const caseFirst = locale.keyword("kf", choice(options, "caseFirst", "upper lower false"), (value) => /^(upper|lower|false)$/.test(value));
      this.#settings = {
        locale: locale.name,
        usage: choice(options, "usage", "sort search", "sort"),
        sensitivity: choice(options, "sensitivity", "base accent case variant", "variant"),
        ignorePunctuation: flag(options.ignorePunctuation) ?? locale.language === "th",
        collation: collation ?? "default",
        numeric: numeric === "",
        caseFirst: caseFirst ?? (locale.language === "da" ? "upper" : "false"),
      };
    }

    get compare() {
      if (this.#compare) return this.#compare;
      const { locale, collation, sensitivity, numeric, caseFirst, ignorePunctuation } = this.#settings;
      const tag = locale.split("-u-")[0] + (collation === "default" ? "" : `-u-co-${collation}`);
      return this.#compare = native.Comparer(tag, sensitivity, numeric, caseFirst === "upper", ignorePunctuation);
    }

    resolvedOptions() { return { ...this.#settings }; }
  });
})
