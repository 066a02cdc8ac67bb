/** Returns Intl.Locale. @param {Core} core */
(function ({ load, data, choice, optionsOf, flag }) {
  const { parse, print, baseName, likely, resolve, keywordValue, hourCycle } = load("tags");
  const weekdays = ["", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];

  class Locale {
    /** @type {Tag} */
    #tag;

    /** @param {string | Locale} text @param {Intl.LocaleOptions} [given] */
    constructor(text, given = undefined) {
      if (typeof text !== "string" && Object(text) !== text) throw new TypeError("First argument to Intl.Locale constructor can't be empty or missing");
      const tag = parse(`${text}`), options = optionsOf(given);
      tag.language = choice(options, "language", /^([a-z]{2,3}|[a-z]{5,8})$/i, tag.language);
      tag.script = choice(options, "script", /^[a-z]{4}$/i, tag.script);
      tag.region = choice(options, "region", /^([a-z]{2}|\d{3})$/i, tag.region);
      const keywords = {
        ca: choice(options, "calendar", keywordValue),
        co: choice(options, "collation", keywordValue),
        fw: weekdays[options.firstDayOfWeek || options.firstDayOfWeek === 0 && 7] ?? choice(options, "firstDayOfWeek", keywordValue),
        hc: choice(options, "hourCycle", "h11 h12 h23 h24"),
        kf: choice(options, "caseFirst", "upper lower false"),
        kn: flag(options.numeric)?.toString(),
        nu: choice(options, "numberingSystem", keywordValue),
      };
      for (const key of Object.keys(keywords)) {
        if (keywords[key] !== undefined) tag.keywords[key] = keywords[key];
      }
      this.#tag = parse(print(tag));
    }

    get baseName() { return baseName(this.#tag); }
    get language() { return this.#tag.language; }
    get script() { return this.#tag.script; }
    get region() { return this.#tag.region; }
    get variants() { return this.#tag.variants.join("-") || undefined; }
    get calendar() { return this.#tag.keywords.ca; }
    get caseFirst() { return this.#tag.keywords.kf; }
    get collation() { return this.#tag.keywords.co; }
    get firstDayOfWeek() { return this.#tag.keywords.fw; }
    get hourCycle() { return this.#tag.keywords.hc; }
    get numberingSystem() { return this.#tag.keywords.nu; }
    get numeric() { return this.#tag.keywords.kn === ""; }
    toString() { return print(this.#tag); }

    maximize() {
      const [language, script, region] = likely(this.baseName);
      return region === "ZZ" ? new Locale(this) : new Locale(print({ ...this.#tag, language, script, region }));
    }

    minimize() {
      const full = likely(this.baseName), [language, script, region] = full;
      const isEnough = (subtags) => `${likely(baseName({ ...subtags, variants: [] }))}` === `${full}`;
      const shortest = [{ language }, { language, region }, { language, script }].find(isEnough);
      return new Locale(shortest ? print({ ...this.#tag, script: undefined, region: undefined, ...shortest }) : this);
    }

    getCalendars() { return [...new Set(this.calendar ? [this.calendar] : [data(`${resolve(this, {}).data}/dates`).calendar, "gregory"])]; }
    getCollations() { return this.collation ? [this.collation] : load("collations")[this.language] ?? []; }
    getHourCycles() { return [this.hourCycle ?? hourCycle(this.language, likely(this.baseName)[2])]; }
    getNumberingSystems() { return [this.numberingSystem ?? resolve(this, {}).numberingSystem({})]; }
    getTextInfo() { return { direction: data("regions").rightToLeft.includes(likely(this.baseName)[1]) ? "rtl" : "ltr" }; }

    getTimeZones() {
      return this.region && data("zoneNames").filter(([region]) => region === this.region).map(([, names]) => names.split(" ")[0]).sort();
    }

    getWeekInfo() {
      const regions = data("regions"), region = likely(this.baseName)[2];
      const day = (kind) => weekdays.indexOf(regions[kind][region] ?? regions[kind]["001"]);
      const firstDay = weekdays.includes(this.firstDayOfWeek) ? weekdays.indexOf(this.firstDayOfWeek) : day("firstDay");
      return { firstDay, weekend: [...new Set([day("weekendStart"), day("weekendEnd")])] };
    }
  }

  Object.defineProperty(Locale.prototype, Symbol.toStringTag, { value: "Intl.Locale", configurable: true });
  return Locale;
})
