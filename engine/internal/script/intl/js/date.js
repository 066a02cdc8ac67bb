/** Returns Intl.DateTimeFormat: from its options to a pattern, which moment.js fills in. @param {Core} core */
(function ({ native, load, data, choice, within, flag, optionsOf, defined, joined, tidy, fillText, service }) {
  const tags = load("tags"), { mapFields, skeletonOf, bestPattern } = load("skeleton"), Moments = load("moment");

  /** @param {string} letter */
  const words = (letter) => ({ narrow: letter.repeat(5), short: letter.repeat(3), long: letter.repeat(4) });
  /** @param {string} letter */
  const figures = (letter) => ({ "2-digit": letter.repeat(2), numeric: letter });
  /** The letters of a skeleton for each value of each option. */
  const components = {
    weekday: { ...words("E"), short: "E" },
    era: { ...words("G"), short: "G" },
    year: figures("y"),
    month: { ...figures("M"), ...words("M") },
    day: figures("d"),
    dayPeriod: { ...words("B"), short: "B" },
    hour: figures("h"),
    minute: figures("m"),
    second: figures("s"),
    fractionalSecondDigits: { 1: "S", 2: "SS", 3: "SSS" },
    timeZoneName: { short: "z", long: "zzzz", shortOffset: "O", longOffset: "OOOO", shortGeneric: "v", longGeneric: "vvvv" },
  };
  const hourLetters = { h11: "K", h12: "h", h23: "H", h24: "k" };

  /** @param {object} options @returns {Record<string, string | number>} those of components that are given */
  function readComponents(options) {
    const asked = {};
    for (const name of Object.keys(components)) {
      if (options[name] === undefined) continue;
      asked[name] = name === "fractionalSecondDigits" ? within(options[name], name, 1, 3) : choice(options, name, Object.keys(components[name]).join(" "));
    }
    return asked;
  }

  /** @param {object} asked @param {string} required @param {string} defaults */
  function withDefaults(asked, required, defaults) {
    const hasDate = asked.weekday || asked.year || asked.month || asked.day;
    const hasTime = asked.dayPeriod || asked.hour || asked.minute || asked.second || asked.fractionalSecondDigits;
    if (required !== "time" && hasDate || required !== "date" && hasTime) return asked;
    const date = { year: "numeric", month: "numeric", day: "numeric" }, time = { hour: "numeric", minute: "numeric", second: "numeric" };
    return { ...asked, ...defaults !== "time" && date, ...defaults !== "date" && time };
  }

  /** Reads back the options that a pattern fulfils. @param {string} pattern */
  function componentsOf(pattern) {
    const skeleton = skeletonOf(pattern);
    skeleton.fractionalSecondDigits = skeleton.fractionalSecond;
    const valueOf = (name, run) => {
      if (name === "fractionalSecondDigits") return run.length;
      const forms = components[name], keepsLetter = name === "timeZoneName" || name === "dayPeriod";
      if (keepsLetter) return Object.keys(forms).find((value) => forms[value] === run);
      return Object.keys(forms).find((value) => forms[value].length === run.length) ?? (forms.short ? "short" : "numeric");
    };
    return Object.fromEntries(Object.keys(components).filter((name) => skeleton[name]).map((name) => [name, valueOf(name, skeleton[name])]));
  }

  /** @param {Conventions} conventions @param {string} [dateStyle] @param {string} [timeStyle] @param {string} hour its letter */
  function stylePattern(conventions, dateStyle, timeStyle, hour) {
    const { date, time, joinedAt } = conventions.calendar;
    if (!timeStyle) return date[dateStyle];
    const pattern = dateStyle ? fillText(joinedAt[dateStyle], time[timeStyle], date[dateStyle]) : time[timeStyle];
    if ("hK".includes(skeletonOf(pattern).hour[0]) === "hK".includes(hour)) return pattern;
    const recounted = (run, field) => field === "dayPeriod" ? "" : field === "hour" ? hour.repeat(run.length) : run;
    return bestPattern(conventions, skeletonOf(mapFields(pattern, recounted)));
  }

  /** @param {unknown} date */
  function timeOf(date) {
    const time = date === undefined ? Date.now() : Math.trunc(+date);
    if (!(Math.abs(time) <= 8.64e15)) throw new RangeError("Invalid time value");
    return time;
  }

  return service(class DateTimeFormat {
    #settings;
    #conventions;
    #pattern;
    #moments;
    #format;

    /**
     * @param {Locales} [locales] @param {Intl.DateTimeFormatOptions} [given]
     * @param {string} required @param {string} defaults as in ECMA-402's CreateDateTimeFormat
     */
    constructor(locales = undefined, given = undefined, required = "any", defaults = "date") {
      const options = optionsOf(given), locale = tags.resolve(locales, options), dates = data(`${locale.data}/dates`);
      const isCalendar = (name) => name === "iso8601" || Object.hasOwn(dates.calendars, name);
      const calendar = locale.keyword("ca", choice(options, "calendar", tags.keywordValue), isCalendar) ?? dates.calendar;
      const numberingSystem = locale.numberingSystem(options), hour12 = flag(options.hour12);
      let hourCycle = choice(options, "hourCycle", "h11 h12 h23 h24");
      if (hour12 === undefined) hourCycle = locale.keyword("hc", hourCycle, (name) => name in hourLetters) ?? tags.hourCycle(locale.language, locale.region);
      else hourCycle = hour12 ? "h12" : "h23";
      const zone = load("zone").find(options.timeZone === undefined ? native.TimeZone || "UTC" : `${options.timeZone}`);

      const asked = readComponents(options), hour = hourLetters[hourCycle];
      const dateStyle = choice(options, "dateStyle", "full long medium short"), timeStyle = choice(options, "timeStyle", "full long medium short");
      const isStyled = dateStyle || timeStyle;
      if (isStyled && Object.keys(asked).length) throw new TypeError(`Can't set option ${Object.keys(asked)[0]} when dateStyle or timeStyle is used`);
      if (required === "date" && timeStyle || required === "time" && dateStyle) throw new TypeError(`Invalid option : ${timeStyle ? "timeStyle" : "dateStyle"}`);

      const { systems } = data(`${locale.data}/numbers`);
      const conventions = {
        name: `${locale.data} ${calendar} ${numberingSystem}`,
        calendar: dates.calendars[calendar] ?? dates.calendars.gregory,
        decimal: (systems[numberingSystem] ?? systems.latn).symbols.decimal,
        fieldName: (key) => data(`${locale.data}/fields`)[key].name,
        withHourCycle: (pattern) => mapFields(pattern, (run, field) => field === "hour" ? hour.repeat(run.length) : run),
      };
      let pattern;
      if (isStyled) {
        pattern = stylePattern(conventions, dateStyle, timeStyle, hour);
      } else {
        const wanted = withDefaults(asked, required, defaults);
        if (wanted.minute && wanted.fractionalSecondDigits) wanted.second ??= "numeric";
        const runs = Object.keys(components).map((name) => components[name][wanted[name]] ?? "");
        pattern = bestPattern(conventions, skeletonOf(conventions.withHourCycle(runs.join(""))));
      }
      this.#pattern = conventions.withHourCycle(pattern);
      this.#conventions = conventions;
      this.#settings = { locale: locale.name, calendar, numberingSystem, timeZone: zone.name, hourCycle, dateStyle, timeStyle };
      this.#moments = new Moments(locale, conventions.calendar, this.#settings, zone);
    }

    get format() { return this.#format ??= (date) => joined(this.#moments.write(this.#pattern, timeOf(date))); }
    /** @param {Date | number} [date] */
    formatToParts(date) { return tidy(this.#moments.write(this.#pattern, timeOf(date))); }
    /** @param {Date | number} from @param {Date | number} to */
    formatRange(from, to) { return joined(this.#range(from, to)); }
    /** @param {Date | number} from @param {Date | number} to */
    formatRangeToParts(from, to) { return this.#range(from, to); }

    resolvedOptions() {
      const { hourCycle, dateStyle, timeStyle, ...first } = this.#settings, shown = componentsOf(this.#pattern);
      const clock = shown.hour && { hourCycle, hour12: hourCycle.startsWith("h1") };
      return defined({ ...first, ...clock, ...dateStyle || timeStyle ? { dateStyle, timeStyle } : shown });
    }

    /** @param {Date | number} from @param {Date | number} to */
    #range(from, to) {
      if (from === undefined || to === undefined) throw new TypeError("A range needs a start and an end");
      const parts = load("interval")(this.#conventions, this.#moments, this.#pattern, timeOf(from), timeOf(to));
      return tidy((parts ?? this.formatToParts(from)).map((part) => ({ ...part, source: part.source ?? "shared" })));
    }
  });
})
