/**
 * Finds a locale's pattern for a set of date fields, as "Matching Skeletons" in Unicode's UTS 35 describes.
 * A skeleton is held as the letters for each field, such as { month: "MMM", day: "d" }.
 * @typedef {Record<string, string>} Skeleton
 * @param {Core} core
 */
(function ({ fillText }) {
  const letters = {
    era: "G", year: "yY", month: "ML", weekday: "Ec", day: "d",
    dayPeriod: "abB", hour: "hHKk", minute: "m", second: "s", fractionalSecond: "S", timeZoneName: "vzO",
  };
  const fields = Object.keys(letters), dateFields = fields.slice(0, 5), timeFields = fields.slice(5);
  const fieldOf = Object.fromEntries(fields.flatMap((field) => [...letters[field]].map((letter) => [letter, field])));
  const appendKeys = { era: "Era", year: "Year", month: "Month", weekday: "Day-Of-Week", day: "Day", hour: "Hour", minute: "Minute", second: "Second" };
  const token = /'[^']*'|G+|y+|Y+|M+|L+|E+|c+|d+|a+|b+|B+|h+|H+|K+|k+|m+|s+|S+|v+|z+|O+/g, keptToken = new RegExp(`(${token.source})`);

  /** @param {string} pattern @param {(run: string, field: string) => string} change */
  const mapFields = (pattern, change) => pattern.replace(token, (run) => run[0] === "'" ? run : change(run, fieldOf[run[0]]));

  /** @param {string} text a pattern, or the key of one @returns {Skeleton} */
  function skeletonOf(text) {
    const skeleton = {};
    for (const run of text.match(token) ?? []) {
      if (run[0] !== "'") skeleton[fieldOf[run[0]]] = run;
    }
    if (skeleton.hour && "hK".includes(skeleton.hour[0])) skeleton.dayPeriod ??= "a";
    else if (skeleton.hour) delete skeleton.dayPeriod;
    return skeleton;
  }

  /** @param {string} run */
  const isNumeric = (run) => "ML".includes(run[0]) ? run.length < 3 : "yYdhHKkmsS".includes(run[0]);

  /** Places a field's form on a line, where numbers lie far from words, and one letter from another. @param {string} run */
  function position(run) {
    const variant = 16 * "yYMLEcabBhKHkvzO".indexOf(run[0]);
    return isNumeric(run) ? 1000 + variant + run.length : -variant - ({ 4: 4, 5: 1 }[run.length] ?? 3);
  }

  /** @param {Skeleton} wanted @param {Skeleton} offered a field too few is bad, and one too many is never taken */
  function distance(wanted, offered) {
    let sum = 0;
    for (const field in offered) {
      if (!wanted[field]) return Infinity;
      if (wanted[field] !== offered[field]) sum += Math.abs(position(wanted[field]) - position(offered[field]));
    }
    for (const field in wanted) sum += offered[field] ? 0 : 10000 - fields.indexOf(field) / 100;
    return sum;
  }

  /** @template {{skeleton: Skeleton}} T @param {Skeleton} wanted @param {T[]} offers @returns {T | undefined} */
  function nearest(wanted, offers) {
    let best, least = Infinity;
    for (const offer of offers) {
      const far = distance(wanted, offer.skeleton);
      if (far < least || far === 0 && offer.isKeyed) [best, least] = [offer, far];
    }
    return best;
  }

  // Applications make the same formatter over and over.
  const offersByCalendar = new Map(), found = new Map();

  /** @param {object} calendar @returns {{skeleton: Skeleton, pattern: string, isKeyed?: boolean}[]} */
  function offersOf(calendar) {
    if (!offersByCalendar.has(calendar)) {
      const keyed = Object.entries(calendar.skeletons).map(([key, pattern]) => ({ skeleton: skeletonOf(key), pattern, isKeyed: true }));
      const unkeyed = (patterns) => patterns.map((pattern) => ({ skeleton: skeletonOf(pattern), pattern }));
      // Of two that are as near, the earlier is taken.
      offersByCalendar.set(calendar, [...unkeyed(Object.values(calendar.time)), ...keyed, ...unkeyed([..."GyMEdaHmsSv"])]);
    }
    return offersByCalendar.get(calendar);
  }

  /** Gives a pattern's fields the widths that are wanted, unless the locale chose otherwise for just that request. */
  function adjust({ skeleton, pattern, isKeyed }, wanted) {
    return mapFields(pattern, (run, field) => {
      const asked = wanted[field], key = skeleton[field];
      if (!asked) return run;
      const width = field === "weekday" ? Math.max(3, asked.length) : asked.length;
      const chosen = isKeyed && key && (key.length === width || isNumeric(key) !== isNumeric(run));
      const letter = ["year", "month", "weekday", "hour"].includes(field) ? run[0] : asked[0];
      return letter.repeat(chosen || field === "minute" || field === "second" ? run.length : width);
    });
  }

  /** @param {Skeleton} skeleton @param {string[]} kept @returns {Skeleton} */
  const only = (skeleton, kept) => Object.fromEntries(kept.filter((field) => skeleton[field]).map((field) => [field, skeleton[field]]));

  /** @typedef {{name: string, calendar: object, decimal: string, fieldName: (key: string) => string}} Conventions */

  /** Takes the nearest pattern, and appends the fields that it lacks. @param {Conventions} conventions @param {Skeleton} wanted */
  function assemble({ calendar, decimal, fieldName }, wanted) {
    let pattern = "";
    for (let missing = Object.keys(wanted); missing.length;) {
      if (pattern && wanted.second && missing.includes("fractionalSecond")) {
        pattern = mapFields(pattern, (run, field) => field === "second" ? run + decimal + wanted.fractionalSecond : run);
        missing = missing.filter((field) => field !== "fractionalSecond");
        continue;
      }
      const offer = nearest(only(wanted, missing), offersOf(calendar)), text = adjust(offer, wanted);
      const key = appendKeys[missing.findLast((field) => offer.skeleton[field])], joiner = calendar.append[key ?? "Timezone"];
      pattern = pattern ? fillText(joiner, pattern, text, joiner.includes("{2}") && `'${fieldName(key.toLowerCase())}'`) : text;
      missing = missing.filter((field) => !offer.skeleton[field]);
    }
    return pattern;
  }

  /** @param {Conventions} conventions @param {Skeleton} wanted @returns {string} */
  function bestPattern(conventions, wanted) {
    const key = `${conventions.name} ${Object.values(wanted)}`;
    if (!found.has(key)) found.set(key, search(conventions, wanted));
    return found.get(key);
  }

  /** @param {Conventions} conventions @param {Skeleton} wanted @returns {string} */
  function search(conventions, wanted) {
    const { calendar } = conventions, offer = nearest(wanted, offersOf(calendar));
    if (Object.keys(wanted).every((field) => offer.skeleton[field])) return adjust(offer, wanted);
    const date = assemble(conventions, only(wanted, dateFields)), time = assemble(conventions, only(wanted, timeFields));
    const style = { 4: wanted.weekday ? "full" : "long", 3: "medium" }[wanted.month?.length] ?? "short";
    return date && time ? fillText(calendar.joinedAt[style], time, date) : date || time;
  }

  /** @param {string} pattern @returns {({field: string, run: string} | {text: string})[]} */
  function compile(pattern) {
    const pieces = pattern.split(keptToken);
    return pieces.flatMap((piece, i) => {
      if (i % 2 && piece[0] !== "'") return { field: fieldOf[piece[0]], run: piece };
      const isApostrophe = i % 2 && (piece === "''" || i > 1 && !pieces[i - 1] && pieces[i - 2][0] === "'");
      const text = i % 2 ? (isApostrophe ? "'" : "") + piece.slice(1, -1) : piece;
      return text ? { text } : [];
    });
  }

  return { dateFields, timeFields, mapFields, skeletonOf, isNumeric, nearest, only, bestPattern, compile };
})
