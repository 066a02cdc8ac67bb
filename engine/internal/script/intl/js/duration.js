/** Returns Intl.DurationFormat. @param {Core} core */
(function ({ load, data, choice, within, optionsOf, defined, joined, service }) {
  const units = "years months weeks days hours minutes seconds milliseconds microseconds nanoseconds".split(" ");
  const hours = units.indexOf("hours"), seconds = units.indexOf("seconds");
  /** @param {string} [style] */
  const isFigures = (style) => style === "numeric" || style === "2-digit";

  /** @param {object} options @param {string} overall the style of the whole */
  function unitOptions(options, overall) {
    const settings = {};
    units.forEach((unit, i) => {
      const onClock = i >= hours && i <= seconds, afterFigures = isFigures(settings[units[i - 1]]);
      const own = choice(options, unit, `long short narrow${i >= hours ? " numeric" : ""}${onClock ? " 2-digit" : ""}`);
      let style = own ?? (afterFigures || overall === "digital" && i >= hours ? "numeric" : overall.replace("digital", "short"));
      if (afterFigures && !isFigures(style)) throw new RangeError(`${unit} must be numeric after a unit that is`);
      if (afterFigures && onClock) style = "2-digit";
      const always = isFigures(style) ? onClock : own !== undefined;
      settings[unit] = style;
      settings[`${unit}Display`] = choice(options, `${unit}Display`, "auto always", always ? "always" : "auto");
    });
    return settings;
  }

  /** @param {object} duration @returns {number[]} a count for each unit */
  function countsOf(duration) {
    if (Object(duration) !== duration || units.every((unit) => duration[unit] === undefined)) throw new TypeError("A duration needs a unit such as hours");
    const counts = units.map((unit) => +(duration[unit] ?? 0));
    if (!counts.every(Number.isInteger) || counts.some((n) => n < 0) && counts.some((n) => n > 0)) {
      throw new RangeError("A duration is whole numbers of one sign");
    }
    return counts;
  }

  /** Writes a count with all the smaller units as its fraction. @param {number[]} counts @param {number} at */
  function withFraction(counts, at) {
    const rest = counts.slice(at), places = 3 * (rest.length - 1);
    return `${rest.reduce((sum, count) => sum * 1000n + BigInt(Math.abs(count)), 0n)}e-${places}`;
  }

  return service(class DurationFormat {
    #settings;
    #separator;

    /** @param {Locales} [locales] @param {object} [given] */
    constructor(locales = undefined, given = undefined) {
      const options = optionsOf(given), locale = load("tags").resolve(locales, options), numberingSystem = locale.numberingSystem(options);
      const style = choice(options, "style", "long short narrow digital", "short");
      const fractionalDigits = within(options.fractionalDigits, "fractionalDigits", 0, 9);
      this.#settings = { locale: locale.name, numberingSystem, style, ...unitOptions(options, style), fractionalDigits };
      this.#separator = /h([^hm]+)m/i.exec(data(`${locale.data}/units`).clock)[1];
    }

    /** @param {object} duration */
    format(duration) { return joined(this.#parts(duration)); }
    /** @param {object} duration */
    formatToParts(duration) { return this.#parts(duration); }
    resolvedOptions() { return defined(this.#settings); }

    /** @param {object} duration */
    #parts(duration) {
      const settings = this.#settings, { locale, numberingSystem, fractionalDigits } = settings, counts = countsOf(duration), items = [];
      let sign = counts.some((count) => count < 0) ? "-" : "", onClock = false;
      for (let i = 0; i < units.length; i++) {
        const style = settings[units[i]], unit = units[i].slice(0, -1), isLast = i >= seconds && isFigures(settings[units[i + 1]]);
        const value = isLast ? withFraction(counts, i) : `${Math.abs(counts[i])}`;
        const bridges = onClock && i < seconds && (counts.slice(seconds).some(Boolean) || settings.secondsDisplay === "always");
        if (+value || bridges || settings[`${units[i]}Display`] === "always") {
          const options = {
            numberingSystem,
            ...isFigures(style) ? { useGrouping: false, minimumIntegerDigits: style === "2-digit" ? 2 : 1 } : { style: "unit", unit, unitDisplay: style },
            ...isLast && { minimumFractionDigits: fractionalDigits ?? 0, maximumFractionDigits: fractionalDigits ?? 9, roundingMode: "trunc" },
          };
          const parts = new (load("number"))(locale, options).formatToParts(sign + value).map((part) => ({ ...part, unit }));
          if (onClock) items.at(-1).push({ type: "literal", value: this.#separator }, ...parts);
          else items.push(parts);
          sign = "";
          onClock = isFigures(style);
        }
        if (isLast) break;
      }
      const list = new (load("list"))(locale, { type: "unit", style: settings.style.replace("digital", "short") });
      return list.formatToParts(items.map(joined)).flatMap((part) => part.type === "element" ? items.shift() : part);
    }
  });
})
