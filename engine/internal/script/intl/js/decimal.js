/**
 * Exact decimal numbers, and their rounding as the options of NumberFormat and PluralRules ask.
 * @typedef {{negative: boolean, digits: string, point: number, special?: "nan" | "infinity"}} Decimal
 *   Its digits have no zero at either end, and point is how many places of them come before the decimal point.
 * @typedef {{whole: string, fraction: string}} Rounded
 * @param {Core} core
 */
(function ({ choice, within }) {
  /** @param {string} digits */
  function trimZeros(digits) {
    let end = digits.length;
    while (end > 0 && digits[end - 1] === "0") end--;
    return digits.slice(0, end);
  }

  /** @param {unknown} value a number, a bigint, or text, which keeps all its digits @returns {Decimal} */
  function decimalOf(value) {
    const number = Number(value), negative = number < 0 || Object.is(number, -0);
    if (number !== number) return { negative, digits: "", point: 1, special: "nan" };
    if (Math.abs(number) === Infinity && typeof value !== "bigint") return { negative, digits: "", point: 1, special: "infinity" };
    if (number === 0) return { negative, digits: "", point: 1 };
    const written = typeof value === "bigint" || typeof value === "string" ? /^\s*[-+]?(\d*)\.?(\d*)(?:e([-+]?\d+))?\s*$/i.exec(`${value}`) : null;
    if (written) {
      const all = written[1] + written[2], zeros = all.search(/[1-9]/);
      return { negative, digits: trimZeros(all.slice(zeros)), point: written[1].length - zeros + +(written[3] ?? 0) };
    }
    const text = Math.abs(number).toExponential(), e = text.indexOf("e");
    return { negative, digits: text[0] + text.slice(2, e), point: +text.slice(e + 1) + 1 };
  }

  /** @param {Decimal} decimal @param {number} places after the point @param {string} mode a roundingMode @returns {Decimal} */
  function roundAt(decimal, places, mode, increment = 1) {
    const { negative, digits, point } = decimal, kept = point + places;
    if (!digits || digits.length <= kept && increment === 1) return decimal;
    const dropped = Math.max(0, digits.length - kept), step = BigInt(`${increment}${"0".repeat(dropped)}`);
    const exact = BigInt(digits.padEnd(kept, "0")), below = exact / step, twiceRest = 2n * (exact % step);
    const direction = mode.replace("half", "").toLowerCase();
    const tieGoesAway = direction === "even" ? below % 2n === 1n : direction === "expand" || direction === (negative ? "floor" : "ceil");
    const away = twiceRest > 0n && (mode.startsWith("half") && twiceRest !== step ? twiceRest > step : tieGoesAway);
    const result = `${(away ? below + 1n : below) * BigInt(increment)}`;
    return result === "0" ? { negative, digits: "", point: 1 } : { negative, digits: trimZeros(result), point: result.length - places };
  }

  /** @param {Decimal} decimal @param {object} settings from digitOptions @returns {Rounded} */
  function round(decimal, settings) {
    const { maximumSignificantDigits: most, maximumFractionDigits: places, roundingMode } = settings;
    let significant = most !== undefined;
    if (significant && places !== undefined) significant = (most - decimal.point >= places) === (settings.roundingPriority === "morePrecision");
    const { digits, point } = roundAt(decimal, significant ? most - decimal.point : places, roundingMode, settings.roundingIncrement);
    const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0") : "0";
    const fraction = point > 0 ? digits.slice(point) : "0".repeat(-point) + digits;
    if (!fraction && settings.trailingZeroDisplay === "stripIfInteger") return { whole, fraction };
    return { whole, fraction: fraction.padEnd(significant ? settings.minimumSignificantDigits - point : settings.minimumFractionDigits, "0") };
  }

  const increments = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

  /**
   * ECMA-402's SetNumberFormatDigitOptions.
   * @param {object} options @param {number} usualLeast @param {number} usualMost fraction digits @param {string} notation
   */
  function digitOptions(options, usualLeast, usualMost, notation) {
    const read = (name, least, most) => within(options[name], name, least, most);
    const counts = { minimumIntegerDigits: read("minimumIntegerDigits", 1, 21) ?? 1 };
    const least = read("minimumFractionDigits", 0, 100), most = read("maximumFractionDigits", 0, 100);
    const leastSignificant = read("minimumSignificantDigits", 1, 21), mostSignificant = read("maximumSignificantDigits", leastSignificant ?? 1, 21);
    const rounding = {
      roundingIncrement: read("roundingIncrement", 1, 5000) ?? 1,
      roundingMode: choice(options, "roundingMode", "ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven", "halfExpand"),
      roundingPriority: choice(options, "roundingPriority", "auto morePrecision lessPrecision", "auto"),
      trailingZeroDisplay: choice(options, "trailingZeroDisplay", "auto stripIfInteger", "auto"),
    };
    if (!increments.includes(rounding.roundingIncrement)) throw new RangeError("roundingIncrement value is out of range.");
    const hasSignificant = (leastSignificant ?? mostSignificant) !== undefined, both = rounding.roundingPriority !== "auto";
    if (!both && !hasSignificant && (least ?? most) === undefined && notation === "compact") {
      Object.assign(counts, { minimumFractionDigits: 0, maximumFractionDigits: 0, minimumSignificantDigits: 1, maximumSignificantDigits: 2 });
      rounding.roundingPriority = "morePrecision";
    } else if (both || !hasSignificant) {
      counts.minimumFractionDigits = least ?? Math.min(usualLeast, most ?? usualLeast);
      counts.maximumFractionDigits = most ?? Math.max(rounding.roundingIncrement === 1 ? usualMost : usualLeast, counts.minimumFractionDigits);
      if (counts.minimumFractionDigits > counts.maximumFractionDigits) throw new RangeError("maximumFractionDigits value is out of range.");
    }
    if (both || hasSignificant) Object.assign(counts, { minimumSignificantDigits: leastSignificant ?? 1, maximumSignificantDigits: mostSignificant ?? 21 });
    if (rounding.roundingIncrement !== 1) {
      if (counts.maximumSignificantDigits) throw new TypeError("roundingIncrement cannot go with significant digits");
      if (counts.minimumFractionDigits !== counts.maximumFractionDigits) throw new RangeError("maximumFractionDigits value is out of range.");
    }
    return { counts, rounding };
  }

  return { decimalOf, round, digitOptions };
})
