// Packs what Intl needs of Unicode's CLDR into cldr.bin. README.md says how to run it.
import { readFileSync, writeFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";

const languages = `af am ar bg bn ca cs da de el en es et fa fi fil fr gu he hi hr hu id it ja kn ko lt lv ml mr ms nb nl no pl pt ro ru
  sk sl sr sv sw ta te th tr uk ur vi zh`.split(/\s+/);

/** The units that ECMA-402 sanctions. */
const units = `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram hectare hour inch
  kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian milliliter millimeter millisecond
  minute month nanosecond ounce percent petabyte pound second stone terabit terabyte week yard year`.split(/\s+/);

/** The languages whose usual calendar is not the Gregorian. */
const calendars = { th: "buddhist", fa: "persian" };

/** @typedef {Record<string, any>} Tree a part of CLDR's JSON */

/** @param {string} path @returns {Tree} */
const read = (path) => JSON.parse(readFileSync(`${process.argv[2] ?? "node_modules"}/cldr-${path}.json`, "utf8"));
/** @param {string} name */
const supplement = (name) => read(`core/supplemental/${name}`).supplemental;
/** @param {string} area @param {string} locale @param {string} file */
const main = (area, locale, file) => read(`${area}-full/main/${locale}/${file}`).main[locale];

/** Keeps the entries whose key matches, under the match's first group if it has one. @param {Tree} tree @param {RegExp} pattern */
function select(tree, pattern, change = (value, _key) => value) {
  const matching = Object.entries(tree ?? {}).filter(([key]) => pattern.test(key));
  return Object.fromEntries(matching.map(([key, value]) => [pattern.exec(key)[1] ?? key, change(value, key)]));
}
/** @param {Tree} tree @param {(value: any, key: string) => any} change */
const mapValues = (tree, change) => select(tree, /^/, change);
/** @param {Tree} tree */
const withoutAlternatives = (tree) => select(tree, /^(?!.*-alt-)/);
/** Collects the plural forms under a prefix, leaving out those that "other" stands for. @param {Tree} tree @param {string} prefix */
function plural(tree, prefix) {
  const forms = select(tree, new RegExp(`^${prefix}-count-(\\w+)$`));
  return Object.fromEntries(Object.entries(forms).filter(([count, form]) => count === "other" || /\d/.test(count) || form !== forms.other));
}

/** Turns a tree of zones into one level of full names. @param {Tree} tree @param {(node: Tree) => boolean} isZone */
function flatZones(tree, isZone, prefix = "") {
  const below = ([name, node]) => isZone(node) ? { [prefix + name]: node } : flatZones(node, isZone, `${prefix}${name}/`);
  return Object.assign({}, ...Object.entries(tree ?? {}).map(below));
}

/** @param {Tree} source a calendar */
function calendar(source) {
  const patterns = (tree) => select(tree, /^(full|long|medium|short)$/, (pattern) => pattern._value ?? pattern);
  const names = (tree) => mapValues(tree, (widths) => select(widths, /abbreviated|narrow|wide/, (list) => Object.values(list)));
  const { availableFormats, appendItems, intervalFormats } = source.dateTimeFormats;
  const skeleton = /^[GyMEdBhHmsv]+$/;
  return {
    months: names(source.months),
    days: names(source.days),
    periods: mapValues(source.dayPeriods.format, withoutAlternatives),
    eras: { wide: source.eras.eraNames, abbreviated: source.eras.eraAbbr, narrow: source.eras.eraNarrow },
    date: patterns(source.dateFormats),
    time: patterns(source.timeFormats),
    joined: patterns(source.dateTimeFormats),
    joinedAt: patterns(source["dateTimeFormats-atTime"]?.standard ?? source.dateTimeFormats),
    skeletons: select(availableFormats, skeleton, (pattern) => pattern._value ?? pattern),
    append: appendItems,
    intervals: select(intervalFormats, skeleton, withoutAlternatives),
    anyInterval: intervalFormats.intervalFormatFallback,
  };
}

/** @param {Tree} formats @returns {Tree} the plural forms for each power of ten */
function compact(formats, suffix = "") {
  const powers = new Set(Object.keys(formats ?? {}).map((key) => key.split("-")[0]));
  const own = select(formats, new RegExp(`^(\\d+-count-\\w+)${suffix}$`));
  return Object.fromEntries([...powers].map((power) => [power.length - 1, plural(own, power)]));
}

/** Each section is decoded by itself, so that a page pays only for what it formats. @type {Record<string, (locale: string) => Tree>} */
const sections = {
  numbers(locale) {
    const source = main("numbers", locale, "numbers").numbers;
    const systems = select(source, /^symbols-numberSystem-(\w+)$/, (symbols, key) => {
      const formats = (kind) => source[key.replace("symbols", kind)];
      return {
        symbols,
        decimal: formats("decimalFormats").standard,
        percent: formats("percentFormats").standard,
        currency: select(formats("currencyFormats"), /^(?:standard|accounting)(?:-noCurrency)?$/),
        currencyName: plural(formats("currencyFormats"), "unitPattern"),
        short: compact(formats("decimalFormats").short?.decimalFormat),
        long: compact(formats("decimalFormats").long?.decimalFormat),
        shortCurrency: compact(formats("currencyFormats").short?.standard),
        range: formats("miscPatterns").range,
      };
    });
    return { system: source.defaultNumberingSystem, minimumGrouping: +source.minimumGroupingDigits, systems };
  },
  currencies: (locale) => mapValues(main("numbers", locale, "currencies").numbers.currencies, (currency, code) => ({
    symbol: currency.symbol === code ? undefined : currency.symbol,
    narrow: currency["symbol-alt-narrow"],
    name: currency.displayName,
    names: plural(currency, "displayName"),
    ...select(currency, /^(?:pattern|decimal|group)$/),
  })),
  units(locale) {
    const source = main("units", locale, "units").units;
    const wanted = new RegExp(`^[a-z]+-((?:${units.join("|")})(?:-per-(?:${units.join("|")}))?)$`);
    const widths = select(source, /^(?:long|short|narrow)$/, (width) => ({
      per: width.per.compoundUnitPattern,
      units: select(width, wanted, (unit) => ({ ...plural(unit, "unitPattern"), per: unit.perUnitPattern })),
    }));
    return { ...widths, clock: source["durationUnit-type-hms"].durationUnitPattern };
  },
  dates(locale) {
    const usual = calendars[locale.split("-")[0]];
    const all = { gregory: calendar(main("dates", locale, "ca-gregorian").dates.calendars.gregorian) };
    if (usual) all[usual] = calendar(main(`cal-${usual}`, locale, `ca-${usual}`).dates.calendars[usual]);
    if (usual) Object.assign(all[usual], { joined: all.gregory.joined, joinedAt: all.gregory.joinedAt });
    // Browsers write plain spaces where CLDR has thin ones, since pages parse the dates that they format.
    return { calendar: usual ?? "gregory", calendars: JSON.parse(JSON.stringify(all).replace(/[\u202f\u2009]/g, " ")) };
  },
  zones(locale) {
    const source = main("dates", locale, "timeZoneNames").dates.timeZoneNames;
    const zones = flatZones(source.zone, (node) => node._type === "zone");
    return {
      ...select(source, /^(?:hour|gmt|gmtZero|region)Format$/),
      zones: mapValues(zones, (zone) => select(zone, /^(?:long|short|exemplarCity)$/)),
      metazones: source.metazone,
    };
  },
  fields: (locale) => select(main("dates", locale, "dateFields").dates.fields, /^(?!.*Of|sun|mon\b|tue|wed|thu|fri|sat)/, (field) => ({
    name: field.displayName,
    phrases: select(field, /^relative-type-(-?\d)$/),
    future: plural(field["relativeTime-type-future"], "relativeTimePattern"),
    past: plural(field["relativeTime-type-past"], "relativeTimePattern"),
  })),
  lists: (locale) => select(main("misc", locale, "listPatterns").listPatterns, /^listPattern-type-(.*)/),
  names(locale) {
    const source = (file) => main("localenames", locale, file).localeDisplayNames;
    const names = (file) => select(source(file)[file], /^(?!.*-(?:alt-(?!short)|menu))/);
    const { localeDisplayPattern, types } = source("localeDisplayNames");
    const region = names("territories");
    for (const code of ["HK", "MO", "PS"]) region[code] = region[`${code}-alt-short`] ?? region[code]; // as browsers do
    return { language: names("languages"), region, script: names("scripts"), calendar: types.calendar, ...localeDisplayPattern };
  },
};

/** Parses a plural rule: alternatives, each of conditions [operand, modulus, is equal, ranges]. @param {string} rule */
function pluralRule(rule) {
  return rule.split("@")[0].trim().split(" or ").map((alternative) => alternative.split(" and ").map((condition) => {
    const [, operand, modulus = 0, relation, ranges] = /^(\w)(?: % (\d+))? (!?=) (.*)$/.exec(condition);
    return [operand, +modulus, relation === "=", ranges.split(",").map((range) => range.split("..").map(Number))];
  }));
}

/** The sections that are of no one locale. @returns {Record<string, Tree>} */
function commonSections() {
  const rules = (all) => mapValues(all, (counts) => select(counts, /^pluralRule-count-(?!other)(\w+)$/, pluralRule));
  const ofOurs = new RegExp(`^(?:${languages.join("|")})(?:-|$)`);
  const { alias } = supplement("aliases").metadata;
  const minutes = (time) => time && Date.parse(`${time}Z`) / 60000;
  const hour = (time) => time && parseInt(time, 10);
  const uses = flatZones(supplement("metaZones").metaZones.metazoneInfo.timezone, Array.isArray);
  const zones = Object.entries(read("bcp47/bcp47/timezone").keyword.u.tz).filter(([key, zone]) => zone._alias && key !== "unk");
  const { fractions } = supplement("currencyData").currencyData;
  return {
    plurals: {
      cardinal: rules(supplement("plurals")["plurals-type-cardinal"]),
      ordinal: rules(supplement("ordinals")["plurals-type-ordinal"]),
      ranges: mapValues(supplement("pluralRanges").plurals, (ranges) => select(ranges, /^pluralRange-start-(.*)/)),
    },
    aliases: {
      language: select(alias.languageAlias, /^[a-z]{2,3}$/, (entry) => entry._replacement),
      region: select(alias.territoryAlias, /^(?:[A-Z]{2}|\d{3})$/, (entry) => entry._replacement.split(" ")[0]),
    },
    digits: {
      systems: mapValues(supplement("numberingSystems").numberingSystems, (system) => system._digits),
      currencies: mapValues(fractions, (currency) => +currency._digits),
    },
    hours: mapValues(supplement("timeData").timeData, (hours) => hours._preferred),
    periods: select(supplement("dayPeriods").dayPeriodRuleSet, ofOurs, (periods) => mapValues(periods, (p) => [hour(p._at ?? p._from), hour(p._before)])),
    regions: {
      ...select(supplement("weekData").weekData, /^(?:firstDay|weekendStart|weekendEnd)$/, withoutAlternatives),
      rightToLeft: Object.entries(read("core/scriptMetadata").scriptMetadata).filter(([, script]) => script.rtl === "YES").map(([code]) => code),
    },
    // Each is a zone's region, and its names, of which CLDR uses the first.
    zoneNames: zones.map(([key, zone]) => [zone._region ?? (/^(?:Etc\/|[A-Z0-9]+\b(?!\/))/.test(zone._alias) ? "" : key.slice(0, 2).toUpperCase()), zone._alias]),
    metazones: {
      uses: mapValues(uses, (list) => list.map(({ usesMetazone: use }) => [use._mzone, minutes(use._from), minutes(use._to)])),
      primary: supplement("primaryZones").primaryZones,
    },
    units,
  };
}

/** @returns {any} what turns one tree into another, with null for what goes, or undefined if they are the same. */
function difference(from, to) {
  if (JSON.stringify(from) === JSON.stringify(to)) return undefined;
  if (!from || typeof to !== "object" || Array.isArray(to)) return to ?? null;
  return mapValues({ ...from, ...to }, (_, key) => difference(from[key], to[key]));
}

const isOurs = (locale) => languages.includes(locale.split("-")[0]) && !/-(?!Hans|Hant|Latn|Cyrl)[A-Za-z]{4,}|^(?!sr).*-Latn/.test(locale);
const locales = read("core/availableLocales").availableLocales.full.filter(isOurs);
const { parentLocale } = supplement("parentLocales").parentLocales;
/** @param {string} locale */
const parentOf = (locale) => [parentLocale[locale], locale.replace(/-?[^-]+$/, "")].find((parent) => locales.includes(parent)) ?? "";

const records = [];
/** @param {string} name @param {Tree | undefined} tree */
function add(name, tree) {
  if (tree === undefined) return;
  const packed = deflateRawSync(JSON.stringify(tree), { level: 9 });
  records.push(Buffer.from(`${name} ${packed.length}\n`), packed);
}

// A locale such as de-DE is its parent's default content, and has no data of its own.
const defaults = read("core/defaultContent").defaultContent.filter(isOurs);
add("locales", Object.fromEntries([...locales, ...defaults].map((locale) => [locale, parentOf(locale)])));
Object.entries(commonSections()).forEach(([name, tree]) => add(name, tree));
for (const [name, section] of Object.entries(sections)) {
  const trees = Object.fromEntries(locales.map((locale) => [locale, section(locale)]));
  locales.forEach((locale) => add(`${locale}/${name}`, difference(trees[parentOf(locale)], trees[locale])));
}
writeFileSync(new URL("cldr.bin", import.meta.url), Buffer.concat(records));
