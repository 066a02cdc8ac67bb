/**
 * Returns the class that writes numbers in a locale's patterns, as Unicode's UTS 35 describes them.
 * @typedef {{parts: Part[], sign: "" | "-" | "+", count: () => string, pattern?: string}} Body
 *   A number without its sign, symbol or unit. Count gives its plural category, and pattern replaces the usual one.
 * @param {Core} core
 */
(function ({ load, data, cached, fill, fillText }) {
  const { round } = load("decimal");

  const isSign = /[$¢-¥֏؋৳฿៛\u20a0-\u20cf＄￥￦]/;
  const splitPadding = cached((text) => /^([\s\u200e\u200f\u061c]*)([^]*?)([\s\u200e\u200f\u061c]*)$/.exec(text));

  /** Sets apart the spaces and direction marks around a symbol. @param {string} type @param {string} text @returns {Part[]} */
  function labelled(type, text) {
    const [, before, value, after] = splitPadding(text);
    return [{ type: "literal", value: before }, { type, value }, { type: "literal", value: after }].filter((part) => part.value);
  }

  /** @param {string} locale @param {string} width @param {string} unit @param {string} count @returns {string} a pattern */
  function unitPattern(locale, width, unit, count) {
    const { units, per } = data(`${locale}/units`)[width], form = (name, category) => units[name][category] ?? units[name].other;
    if (units[unit]) return form(unit, count);
    const [above, below] = unit.split("-per-");
    return fillText(units[below].per ?? per, form(above, count), form(below, "one").replace("{0}", "").trim());
  }

  return class Numerals {
    #locale;
    #settings;
    #formats;
    #symbols;
    #digits;
    #currency;
    #pattern;
    #groups;
    #affixes = cached((key) => this.#parseAffixes(key));

    /** @param {string} locale @param {Intl.ResolvedNumberFormatOptions} settings */
    constructor(locale, settings) {
      const { style, currency, currencyDisplay, currencySign, numberingSystem, useGrouping, unit, unitDisplay, notation } = settings;
      const { systems, minimumGrouping } = data(`${locale}/numbers`);
      const formats = systems[numberingSystem] ?? systems.latn, symbols = { ...formats.symbols };
      if (!systems[numberingSystem] && numberingSystem.startsWith("arab")) {
        Object.assign(symbols, data("ar/numbers").systems.arab.symbols, { nan: symbols.nan, exponential: symbols.exponential });
      }
      this.#pattern = style === "percent" ? formats.percent : formats.decimal;
      if (unit === "percent" && unitDisplay !== "long" && notation !== "compact") this.#pattern = formats.percent;
      if (currency) {
        const own = data(`${locale}/currencies`)[currency] ?? {};
        const symbol = { symbol: own.symbol, narrowSymbol: own.narrow ?? own.symbol }[currencyDisplay] ?? currency;
        this.#currency = { ...own, symbol };
        symbols.decimal = own.decimal ?? symbols.currencyDecimal ?? symbols.decimal;
        symbols.group = own.group ?? symbols.currencyGroup ?? symbols.group;
        if (currencyDisplay !== "name") this.#pattern = own.pattern ?? formats.currency[currencySign];
      }
      const [last = "", secondLast = last] = /[#0,]+/.exec(this.#pattern)[0].split(",").slice(1).reverse();
      const least = { always: 1, auto: minimumGrouping, min2: 2 }[useGrouping] ?? Infinity;
      this.#groups = { first: last.length || 3, others: secondLast.length || 3, least };
      this.#digits = numberingSystem === "latn" ? undefined : [...data("digits").systems[numberingSystem]];
      this.#locale = locale;
      this.#settings = settings;
      this.#formats = formats;
      this.#symbols = symbols;
    }

    get range() { return this.#formats.range; }

    /** @param {Decimal} decimal @returns {Part[]} */
    write(decimal) {
      const body = this.body(decimal), parts = this.withAffixes(body, body.parts);
      return this.#settings.unit || this.#settings.currencyDisplay === "name" ? this.withName(body.count(), parts) : parts;
    }

    /** @param {Decimal} decimal @returns {Body} */
    body(decimal) {
      const { special, negative } = decimal, { style, notation } = this.#settings;
      if (special) return { parts: [{ type: special, value: this.#symbols[special] }], sign: this.#sign(negative, special === "nan"), count: () => "other" };
      const point = decimal.point + (style === "percent" && decimal.digits ? 2 : 0);
      const scaled = (exponent) => round({ negative, digits: decimal.digits, point: point - exponent }, this.#settings);
      let magnitude = point - 1, exponent = this.#exponent(magnitude), rounded = scaled(exponent);
      if (notation !== "standard" && rounded.whole.length > Math.max(1, point - exponent)) { // 999,999 rounds up to 1M
        exponent = this.#exponent(++magnitude);
        rounded = scaled(exponent);
      }
      const count = (shift = Math.max(0, exponent)) => {
        const { rulesOf, category } = load("categories");
        return category(rulesOf(this.#locale, "cardinal"), rounded, shift);
      };
      const body = { parts: this.#figures(rounded), sign: this.#sign(negative, +rounded.whole === 0 && +rounded.fraction === 0), count };
      if (notation === "compact" && exponent) {
        const forms = this.#compactForms(magnitude);
        this.#compact(body, !rounded.fraction && !negative && forms[rounded.whole] || (forms[count(0)] ?? forms.other));
      } else if (notation === "scientific" || notation === "engineering") {
        body.parts.push({ type: "exponentSeparator", value: this.#symbols.exponential });
        if (exponent < 0) body.parts.push(...labelled("exponentMinusSign", this.#symbols.minusSign));
        body.parts.push({ type: "exponentInteger", value: this.#inOwnDigits(`${Math.abs(exponent)}`) });
      }
      return body;
    }

    /** Adds the sign, and the symbol of a currency or of per cent. @param {Body} body @param {Part[]} parts */
    withAffixes({ sign, pattern }, parts, approximate = false) {
      const [before, after] = this.#affixes(`${approximate ? "~" : " "}${sign || " "}${pattern ?? this.#pattern}`);
      return before.length || after.length ? before.concat(parts, after) : parts;
    }

    /** Adds the name of a unit or currency. @param {string} count @param {Part[]} parts */
    withName(count, parts) {
      const { unit, unitDisplay, currency, currencyDisplay } = this.#settings;
      if (currencyDisplay === "name") {
        const { names = {}, name = currency } = this.#currency, patterns = this.#formats.currencyName;
        return fill(patterns[count] ?? patterns.other ?? "{0} {1}", parts, [{ type: "currency", value: names[count] ?? names.other ?? name }]);
      }
      if (!unit || this.#pattern === this.#formats.percent) return parts;
      return unitPattern(this.#locale, unitDisplay, unit, count).split(/(\{0\})/).flatMap((text) => text === "{0}" ? parts : labelled("unit", text));
    }

    /** @param {boolean} negative @param {boolean} isZero */
    #sign(negative, isZero) {
      const { signDisplay } = this.#settings;
      if (signDisplay === "never" || isZero && (signDisplay === "exceptZero" || signDisplay === "negative")) return "";
      if (negative) return "-";
      return signDisplay === "always" || signDisplay === "exceptZero" ? "+" : "";
    }

    /** @param {number} magnitude @returns {Record<string, string> | undefined} */
    #compactForms(magnitude) {
      const { currency, currencyDisplay, compactDisplay } = this.#settings, kind = currency && currencyDisplay !== "name" ? "shortCurrency" : compactDisplay;
      const table = this.#formats[kind][3] ? this.#formats[kind] : data(`${this.#locale}/numbers`).systems.latn[kind];
      const power = Math.min(magnitude, +Object.keys(table).pop());
      return table[power] && { ...table[power], power };
    }

    /** @param {number} magnitude @returns {number} the power of ten that the notation takes out */
    #exponent(magnitude) {
      const { notation } = this.#settings;
      if (notation === "standard") return 0;
      if (notation !== "compact") return notation === "scientific" ? magnitude : Math.floor(magnitude / 3) * 3;
      const forms = this.#compactForms(magnitude);
      return !forms || forms.other === "0" ? 0 : forms.power - /0+/.exec(forms.other)[0].length + 1;
    }

    /** @param {Body} body @param {string} pattern */
    #compact(body, pattern) {
      if (pattern.includes("¤")) {
        body.pattern = pattern;
        return;
      }
      const pieces = pattern.split(";")[0].replaceAll("'", "").split(/(0+)/);
      body.parts = pieces.flatMap((text, i) => i % 2 ? body.parts : labelled("compact", text));
    }

    /** @param {string} digits */
    #inOwnDigits(digits) { return this.#digits ? digits.replace(/\d/g, (digit) => this.#digits[digit]) : digits; }

    /** @param {Rounded} rounded */
    #figures({ whole, fraction }) {
      const { first, others, least } = this.#groups, parts = [];
      whole = whole.padStart(this.#settings.minimumIntegerDigits, "0");
      let start = 0;
      if (whole.length >= first + least) {
        for (let end = (whole.length - first) % others || others; end <= whole.length - first; end += others) {
          parts.push({ type: "integer", value: this.#inOwnDigits(whole.slice(start, end)) }, { type: "group", value: this.#symbols.group });
          start = end;
        }
      }
      parts.push({ type: "integer", value: this.#inOwnDigits(whole.slice(start)) });
      if (fraction) parts.push({ type: "decimal", value: this.#symbols.decimal }, { type: "fraction", value: this.#inOwnDigits(fraction) });
      return parts;
    }

    /** @param {string} key "~" or a space, the sign or a space, and a pattern @returns {Part[][]} what goes before and after the digits */
    #parseAffixes(key) {
      const signs = key.slice(0, 2).replaceAll(" ", ""), [positive, negative = `-${positive}`] = key.slice(2).split(";");
      let pattern = positive;
      if (signs) pattern = negative.includes("-") ? negative.replace("-", signs) : signs.replace("-", "") + (signs.includes("-") ? negative : positive);
      const symbols = this.#symbols, symbol = this.#currency?.symbol;
      const tokens = {
        "-": ["minusSign", symbols.minusSign],
        "+": ["plusSign", symbols.plusSign],
        "~": ["approximatelySign", symbols.approximatelySign],
        "%": [this.#settings.unit ? "unit" : "percentSign", symbols.percentSign],
        "¤": ["currency", symbol],
      };
      const partsOf = (text, i) => i % 2 ? labelled(...tokens[text]) : labelled(/[()]/.test(text) ? "literal" : "compact", text);
      const [before, after] = pattern.split(/[#0][#0,.]*/).map((affix) => affix.replaceAll("'", "").split(/([-+~%¤])/).flatMap(partsOf));
      // A symbol that is a word keeps its distance from the digits.
      const space = { type: "literal", value: "\u00a0" };
      if (before.at(-1)?.type === "currency" && !isSign.test(symbol.at(-1))) before.push(space);
      if (after[0]?.type === "currency" && !isSign.test(symbol[0])) after.unshift(space);
      return [before, after];
    }
  };
})
