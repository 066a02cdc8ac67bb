/**
 * Language tags: their syntax, and which locale's data serves one.
 * @typedef {{language: string, script?: string, region?: string, variants: string[], keywords: Record<string, string>, others: string[]}} Tag
 * @param {Core} core
 */
(function ({ native, data, choice, cached }) {
  const syntax = new RegExp("^([a-z]{2,3}|[a-z]{5,8})(?:-([a-z]{4}))?(?:-([a-z]{2}|\\d{3}))?((?:-(?:[a-z\\d]{5,8}|\\d[a-z\\d]{3}))*)" +
    "((?:-[a-wyz\\d](?:-[a-z\\d]{2,8})+)*)(-x(?:-[a-z\\d]{1,8})+)?$");

  /** @param {string} text @returns {Tag} */
  function parse(text) {
    const match = syntax.exec(text.toLowerCase());
    const variants = match?.[4].split("-").slice(1).sort(), extensions = match?.[5].split(/-(?=\w-)/).slice(1);
    const repeats = (list) => new Set(list).size < list.length;
    if (!match || repeats(variants) || repeats(extensions.map((extension) => extension[0]))) {
      throw new RangeError(`Incorrect locale information provided: ${text}`);
    }
    const keywords = {};
    for (const keyword of extensions.find((extension) => extension[0] === "u")?.split(/-(?=\w\w(?:-|$))/).slice(1) ?? []) {
      keywords[keyword.slice(0, 2)] ??= keyword.slice(3).replace(/^(true|yes)$/, "");
    }
    const others = extensions.filter((extension) => extension[0] !== "u").concat(match[6]?.slice(1) ?? []);
    const script = match[2] && match[2][0].toUpperCase() + match[2].slice(1), region = match[3]?.toUpperCase();
    const tag = { language: match[1], script, region, variants, keywords, others };
    return Object.hasOwn(data("locales"), baseName(tag)) ? tag : withoutAliases(tag);
  }

  /** @param {Tag} tag @returns {Tag} */
  function withoutAliases(tag) {
    const aliases = data("aliases"), [language, ...implied] = (aliases.language[tag.language] ?? tag.language).split("-");
    const script = tag.script ?? implied.find((subtag) => subtag.length === 4);
    const region = aliases.region[tag.region] ?? tag.region ?? implied.find((subtag) => subtag.length < 4);
    return { ...tag, language, script, region };
  }

  /** @param {Tag} tag */
  const baseName = ({ language, script, region, variants }) => [language, script, region, ...variants].filter(Boolean).join("-");

  /** @param {Tag} tag */
  function print(tag) {
    const keywords = Object.keys(tag.keywords).sort().map((key) => tag.keywords[key] ? `${key}-${tag.keywords[key]}` : key);
    const extensions = tag.others.concat(keywords.length ? `u-${keywords.join("-")}` : []).sort();
    return [baseName(tag), ...extensions].join("-");
  }

  const canonicalOf = cached((text) => print(parse(text)));

  /** @param {Locales} locales */
  function getCanonicalLocales(locales) {
    if (locales === undefined) return [];
    if (locales === null) throw new TypeError("Incorrect locale information provided: null");
    const isOne = typeof locales === "string" || locales[Symbol.toStringTag] === "Intl.Locale";
    const canonical = new Set();
    Array.prototype.forEach.call(isOne ? [locales] : locales, (tag) => {
      if (typeof tag !== "string" && Object(tag) !== tag) throw new TypeError("Language ID should be string or object.");
      canonical.add(canonicalOf(`${tag}`));
    });
    return [...canonical];
  }

  /** @param {Tag} tag @returns {{name: string, data: string} | undefined} the longest start of a tag that has data, and that data's name */
  function lookUp({ language, script, region }) {
    const locales = data("locales"), has = (name) => Object.hasOwn(locales, name);
    if (script && region && has(`${language}-${script}-${region}`)) return { name: `${language}-${script}-${region}` };
    if (!script && region && has(`${language}-${region}`)) return { name: `${language}-${region}` };
    if (!script && region && has(language)) { // zh-TW has its data under zh-Hant-TW
      const full = native.Likely(`${language}-${region}`).join("-");
      if (has(full)) return { name: `${language}-${region}`, data: full };
    }
    const name = [`${language}-${script}`, language].find(has);
    return name && { name };
  }

  const match = cached((text) => ({ tag: parse(text), found: lookUp(parse(text)) }));
  const likely = cached((name) => [...native.Likely(name)]);

  /**
   * Chooses the first locale that there is data for.
   * @param {Locales} locales @param {object} options
   */
  function resolve(locales, options) {
    const requested = getCanonicalLocales(locales);
    choice(options, "localeMatcher", /^(lookup|best fit)$/);
    const { tag, found } = match(requested.find((text) => match(text).found) ?? (match(native.Locale).found ? native.Locale : "en-US"));
    const used = {};
    return {
      data: found.data ?? found.name,
      language: tag.language,
      get region() { return likely(found.name)[2]; },
      get name() { return Object.keys(used).length ? print({ language: found.name, variants: [], keywords: used, others: [] }) : found.name; },
      /** Settles what both an option and the tag can say. @param {string} key @param {string | undefined} option @param {(value: string) => boolean} isKnown */
      keyword(key, option, isKnown) {
        const value = [option, tag.keywords[key]].find((given) => given !== undefined && isKnown(given));
        if (value !== undefined && value === tag.keywords[key]) used[key] = value;
        return value;
      },
      /** @param {object} from the options */
      numberingSystem(from) {
        const option = choice(from, "numberingSystem", keywordValue);
        return this.keyword("nu", option, (name) => Object.hasOwn(data("digits").systems, name)) ?? data(`${this.data}/numbers`).system;
      },
    };
  }

  const keywordValue = /^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i;

  /** @param {string} language @param {string} region @returns {string} the hour cycle that is usual there */
  function hourCycle(language, region) {
    const hours = data("hours");
    return { h: "h12", H: "h23", K: "h11", k: "h24" }[hours[`${language}-${region}`] ?? hours[region] ?? "H"];
  }

  /** @param {Locales} locales */
  const supported = (locales) => getCanonicalLocales(locales).filter((tag) => match(tag).found);

  return { parse, print, baseName, likely, getCanonicalLocales, resolve, supported, keywordValue, hourCycle };
})
