/** The plural categories of numbers, by the rules of Unicode's UTS 35. @param {Core} core */
(function ({ data }) {
  /** @param {string} locale @param {"cardinal" | "ordinal" | "ranges"} type */
  function rulesOf(locale, type) {
    const all = data("plurals")[type];
    return all[locale] ?? all[locale.split("-")[0]] ?? {};
  }

  /** @param {object} rules @param {Rounded} number @param {number} exponent of a compact number, such as 6 in 1.2M */
  function category(rules, { whole, fraction }, exponent = 0) {
    whole += fraction.padEnd(exponent, "0").slice(0, exponent);
    fraction = fraction.slice(exponent);
    // No rule looks further than the last digits, and a number would lose them.
    const i = whole.length > 12 ? +`1${whole.slice(-12)}` : +whole, trimmed = fraction.replace(/0+$/, "");
    const operands = { n: +`${i}.${fraction}`, i, v: fraction.length, w: trimmed.length, f: +fraction, t: +trimmed, c: exponent, e: exponent };
    const holds = ([operand, modulus, isEqual, ranges]) => {
      const value = modulus ? operands[operand] % modulus : operands[operand];
      return isEqual === (Number.isInteger(value) && ranges.some(([from, to = from]) => from <= value && value <= to));
    };
    return Object.keys(rules).find((name) => rules[name].some((conditions) => conditions.every(holds))) ?? "other";
  }

  /** @param {string} locale @param {string} from @param {string} to categories */
  const ofRange = (locale, from, to) => rulesOf(locale, "ranges")[`${from}-end-${to}`] ?? "other";

  return { rulesOf, category, ofRange };
})
