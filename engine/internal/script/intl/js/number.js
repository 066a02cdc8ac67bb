/** Returns Intl.NumberFormat: its options and ranges. numeral.js writes the numbers. @param {Core} core */
(function ({ load, data, choice, optionsOf, defined, joined, fill, tidy, service }) {
  const { resolve } = load("tags"), { decimalOf, digitOptions } = load("decimal"), Numerals = load("numeral");

  /** @param {object} options */
  function styleOptions(options) {
    const style = choice(options, "style", "decimal percent currency unit", "decimal");
    const ofCurrency = {
      currency: choice(options, "currency", /^[a-z]{3}$/i)?.toUpperCase(),
      currencyDisplay: choice(options, "currencyDisplay", "code symbol narrowSymbol name", "symbol"),
      currencySign: choice(options, "currencySign", "standard accounting", "standard"),
    };
    if (style === "currency" && !ofCurrency.currency) throw new TypeError("Currency code is required with currency style.");
    const isUnit = (unit) => unit.split("-per-").length <= 2 && unit.split("-per-").every((simple) => data("units").includes(simple));
    const ofUnit = { unit: choice(options, "unit", { test: isUnit }), unitDisplay: choice(options, "unitDisplay", "short narrow long", "short") };
    if (style === "unit" && !ofUnit.unit) throw new TypeError("Unit is required with unit style.");
    return { style, ...style === "currency" && ofCurrency, ...style === "unit" && ofUnit };
  }

  /** @param {object} options @param {string} notation */
  function grouping({ useGrouping }, notation) {
    if (useGrouping === undefined || useGrouping === "true" || useGrouping === "false") return notation === "compact" ? "min2" : "auto";
    return useGrouping === true ? "always" : !!useGrouping && choice({ useGrouping }, "useGrouping", "min2 auto always");
  }

  /** @param {unknown} value */
  const exactly = (value) => decimalOf(typeof value === "object" && value !== null ? value.valueOf() : value);

  return service(class NumberFormat {
    #settings;
    #numerals;
    #format;

    /** @param {Locales} [locales] @param {Intl.NumberFormatOptions} [given] */
    constructor(locales = undefined, given = undefined) {
      const options = optionsOf(given), locale = resolve(locales, options), numberingSystem = locale.numberingSystem(options);
      const styled = styleOptions(options), notation = choice(options, "notation", "standard scientific engineering compact", "standard");
      const cents = styled.currency && notation === "standard" ? data("digits").currencies[styled.currency] ?? 2 : undefined;
      const { counts, rounding } = digitOptions(options, cents ?? 0, cents ?? (styled.style === "percent" ? 0 : 3), notation);
      const compactDisplay = choice(options, "compactDisplay", "short long", "short");
      this.#settings = {
        locale: locale.name, numberingSystem, ...styled, ...counts,
        useGrouping: grouping(options, notation),
        notation,
        compactDisplay: notation === "compact" ? compactDisplay : undefined,
        signDisplay: choice(options, "signDisplay", "auto never always exceptZero negative", "auto"),
        ...rounding,
      };
      this.#numerals = new Numerals(locale.data, this.#settings);
    }

    get format() { return this.#format ??= (value) => joined(this.#numerals.write(exactly(value))); }
    /** @param {number | bigint | string} value */
    formatToParts(value) { return tidy(this.#numerals.write(exactly(value))); }
    /** @param {number} from @param {number} to */
    formatRange(from, to) { return joined(this.#range(from, to)); }
    /** @param {number} from @param {number} to */
    formatRangeToParts(from, to) { return this.#range(from, to); }
    resolvedOptions() { return defined(this.#settings); }

    /** @param {number} from @param {number} to */
    #range(from, to) {
      if (from === undefined || to === undefined) throw new TypeError("A range needs a start and an end");
      const numerals = this.#numerals, decimals = [exactly(from), exactly(to)];
      if (decimals.some(({ special }) => special === "nan")) throw new RangeError("A range cannot start or end at NaN");
      const ends = decimals.map((decimal) => numerals.body(decimal)), withSource = (source) => (part) => ({ source, ...part });
      const sourced = (parts) => tidy(parts.map(({ type, value, source = "shared" }) => ({ type, value, source })));
      const [first, last] = ends.map((end) => numerals.withAffixes(end, end.parts));
      if (joined(first) === joined(last)) return sourced(numerals.withName(ends[0].count(), numerals.withAffixes(ends[0], ends[0].parts, true)));

      // Signs and symbols are written once if both ends have the same, unless that is a single character.
      const [firstAffixes, lastAffixes] = ends.map((end) => joined(numerals.withAffixes(end, [])));
      const once = firstAffixes === lastAffixes && firstAffixes.length > 1;
      const [start, end] = once ? ends.map(({ parts }) => parts) : [first, last];
      const spaced = !once && firstAffixes || ends[0].parts.some(({ type }) => type === "compact" || type === "exponentSeparator");
      const pattern = spaced ? numerals.range.replace(/\}\s?(.*?)\s?\{/, "} $1 {") : numerals.range;
      const both = fill(pattern, start.map(withSource("startRange")), end.map(withSource("endRange")));
      const count = load("categories").ofRange(this.#settings.locale, ends[0].count(), ends[1].count());
      return sourced(numerals.withName(count, once ? numerals.withAffixes(ends[0], both) : both));
    }
  });
})
