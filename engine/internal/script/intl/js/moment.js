/** Returns the class that writes a time in a date pattern. @param {Core} core */
(function ({ load, data, cached }) {
  const compile = cached(load("skeleton").compile), dayLength = 86400000;

  /** The Persian calendar, by its cycle of 33 years. @param {number} days since 1970 */
  function persian(days) {
    const startOf = (year) => 365 * (year - 1) + Math.floor((8 * year + 21) / 33), sinceEpoch = days + 492268;
    const year = 1 + Math.floor((33 * sinceEpoch + 3) / 12053), dayOfYear = sinceEpoch - startOf(year);
    const month = Math.floor(dayOfYear < 186 ? dayOfYear / 31 : (dayOfYear - 6) / 30);
    return { era: 0, year, month, day: dayOfYear - 30 * month - Math.min(month, 6) + 1 };
  }

  /** @param {string} run */
  const widthOf = (run) => run.length === 4 ? "wide" : run.length === 5 ? "narrow" : "abbreviated";

  return class Moments {
    #locale;
    #names;
    #calendar;
    #zone;
    #digits;

    /** @param {{data: string, language: string}} locale @param {object} names a calendar's data @param {object} settings @param {object} zone from zone.js */
    constructor(locale, names, { calendar, numberingSystem }, zone) {
      this.#locale = locale;
      this.#names = names;
      this.#calendar = calendar;
      this.#zone = zone;
      this.#digits = numberingSystem === "latn" ? undefined : [...data("digits").systems[numberingSystem]];
    }

    /** @param {number} time @returns {Record<string, number>} what the calendar and the clock show */
    read(time) {
      const local = new Date(Math.min(Math.max(time + 1000 * this.#zone.rules.Offset(time), -8.64e15), 8.64e15)), year = local.getUTCFullYear();
      const shown = {
        time,
        era: year > 0 ? 1 : 0,
        year: year > 0 ? year : 1 - year,
        month: local.getUTCMonth(),
        day: local.getUTCDate(),
        weekday: local.getUTCDay(),
        dayPeriod: local.getUTCHours() < 12 ? 0 : 1,
        hour: local.getUTCHours(),
        minute: local.getUTCMinutes(),
        second: local.getUTCSeconds(),
        fractionalSecond: local.getUTCMilliseconds(),
      };
      if (this.#calendar === "buddhist") return { ...shown, era: 0, year: year + 543 };
      return this.#calendar === "persian" ? { ...shown, ...persian(Math.floor(local / dayLength)) } : shown;
    }

    /** @param {string} pattern @param {number} time @returns {Part[]} */
    write(pattern, time) { return this.writeTokens(compile(pattern), time); }

    /** @param {({field: string, run: string} | {text: string})[]} tokens @param {number} time @returns {Part[]} */
    writeTokens(tokens, time) {
      const shown = this.read(time);
      return tokens.map(({ field, run, text }) => field ? { type: field, value: this.#field(field, run, shown, tokens) } : { type: "literal", value: text });
    }

    /** @param {number | string} value @param {number} width */
    #number(value, width) {
      const text = `${value}`.padStart(width, "0");
      return this.#digits ? text.replace(/\d/g, (digit) => this.#digits[digit]) : text;
    }

    /** @param {string} field @param {string} run @param {Record<string, number>} shown @param {{field?: string}[]} tokens */
    #field(field, run, shown, tokens) {
      const value = shown[field], names = this.#names, context = run[0] === "L" || run[0] === "c" ? "stand-alone" : "format";
      switch (field) {
        case "era": return names.eras[widthOf(run)][value];
        case "year": return this.#number(run.length === 2 ? value % 100 : value, run.length);
        case "month": return run.length < 3 ? this.#number(value + 1, run.length) : names.months[context][widthOf(run)][value];
        case "weekday": return names.days[context][widthOf(run)][value];
        case "dayPeriod": return run[0] === "B" && this.#partOfDay(run, shown, tokens) || names.periods[widthOf(run)][value ? "pm" : "am"];
        case "hour": return this.#number({ h: value % 12 || 12, K: value % 12, H: value, k: value || 24 }[run[0]], run.length);
        case "fractionalSecond": return this.#number(`${value}`.padStart(3, "0").slice(0, run.length), 0);
        case "timeZoneName": return load("zone_name")(this.#locale.data, this.#zone, run, shown.time, (number, width) => this.#number(number, width));
        default: return this.#number(value, run.length);
      }
    }

    /** Gives such words as "in the morning". @param {string} run @param {Record<string, number>} shown @param {{field?: string}[]} tokens */
    #partOfDay(run, shown, tokens) {
      const rules = data("periods")[this.#locale.language] ?? {}, names = this.#names.periods[widthOf(run)], { hour } = shown;
      const isOnTheHour = tokens.every(({ field }) => field !== "minute" && field !== "second" || shown[field] === 0);
      if (hour === 12 && isOnTheHour && rules.noon && names.noon) return names.noon;
      const covers = ([from, before]) => before !== null && (from < before ? from <= hour && hour < before : from <= hour || hour < before);
      return names[Object.keys(rules).find((period) => covers(rules[period]))];
    }
  };
})
