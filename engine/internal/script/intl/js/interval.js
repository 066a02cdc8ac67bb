/** Returns the function behind formatRange, which follows "Interval Formats" in Unicode's UTS 35. @param {Core} core */
(function ({ load, cached, fill }) {
  const { dateFields, timeFields, mapFields, skeletonOf, isNumeric, nearest, only, bestPattern, compile } = load("skeleton");

  /** The fields by size, each with its keys among a skeleton's intervals. */
  const keys = { era: "G", year: "y", month: "M", day: "d", dayPeriod: "aBhH", hour: "hH", minute: "m", second: "", fractionalSecond: "" };
  const bySize = Object.keys(keys);
  const offersOf = cached((calendar) => Object.entries(calendar.intervals).map(([key, patterns]) => ({ skeleton: skeletonOf(key), patterns })));

  /** @param {Conventions} conventions @param {Skeleton} wanted @param {string} differing a field @returns {string | undefined} */
  function intervalPattern({ calendar, withHourCycle }, wanted, differing) {
    const offer = nearest(wanted, offersOf(calendar));
    if (!offer || Object.keys(wanted).some((field) => !offer.skeleton[field])) return undefined;
    if (wanted.month && isNumeric(wanted.month) !== isNumeric(offer.skeleton.month)) return undefined;
    const pattern = [...keys[differing]].map((key) => offer.patterns[key]).find(Boolean);
    return pattern && withHourCycle(mapFields(pattern, (run, field) => {
      if (field === "timeZoneName") return wanted[field];
      const key = offer.skeleton[field], widens = key && (field === "year" || !isNumeric(run) || !isNumeric(wanted.month ?? "M")) && wanted[field].length > key.length && run.length === key.length;
      return widens ? run[0].repeat(wanted[field].length) : run;
    }));
  }

  /** Writes a pattern whose second half starts where a field repeats. @param {object} moments @param {string} pattern @param {number[]} times */
  function writeHalves(moments, pattern, times) {
    const tokens = compile(pattern), fields = tokens.map(({ field }) => field);
    const middle = fields.findIndex((field, i) => field && fields.indexOf(field) < i);
    const halves = middle < 0 ? [tokens] : [tokens.slice(0, middle), tokens.slice(middle)];
    const repeats = ({ type }) => fields.indexOf(type) !== fields.lastIndexOf(type);
    return halves.flatMap((half, which) => {
      const parts = moments.writeTokens(half, times[which]), first = parts.findIndex(repeats), last = parts.findLastIndex(repeats);
      return parts.map((part, i) => i >= first && i <= last ? { ...part, source: which ? "endRange" : "startRange" } : part);
    });
  }

  /**
   * @param {Conventions} conventions @param {object} moments from moment.js @param {string} pattern @param {...number} times
   * @returns {Part[] | undefined} nothing if both ends read the same
   */
  return function interval(conventions, moments, pattern, ...times) {
    const { calendar, withHourCycle } = conventions, [from, to] = times.map((time) => moments.read(time));
    const wanted = skeletonOf(mapFields(pattern, (run) => run.replace(/L/g, "M").replace(/c/g, "E")));
    const differing = bySize.find((field) => from[field] !== to[field]);
    const smallest = bySize.findLastIndex((field) => wanted[field] || field === "day" && wanted.weekday);
    if (!differing || bySize.indexOf(differing) > smallest) return undefined;

    const patternFor = (skeleton) => withHourCycle(bestPattern(conventions, skeleton));
    const inFull = (skeleton) => {
      const ends = times.map((time, which) => moments.write(patternFor(skeleton), time).map((part) => ({ ...part, source: which ? "endRange" : "startRange" })));
      return fill(calendar.anyInterval, ...ends);
    };
    const brief = (skeleton) => {
      const found = intervalPattern(conventions, skeleton, differing);
      return found && writeHalves(moments, found, times);
    };
    const date = only(wanted, dateFields), time = only(wanted, timeFields), hasDate = Object.keys(date).length > 0;
    // The ends must show the field in which they differ, and those between it and the ones asked for.
    const larger = { day: "d", month: "M", year: "y", era: "G" }, needed = bySize.slice(bySize.indexOf(differing), Math.min(smallest + 1, 4));
    const widened = { ...only(larger, needed), ...wanted };
    if (!Object.keys(time).length) return brief(date) ?? (wanted.day && wanted.month ? brief(widened) : undefined) ?? inFull(wanted);
    if (dateFields.includes(differing)) return inFull(hasDate ? widened : { year: "y", month: "M", day: "d", ...time });

    const hours = brief(time) ?? inFull(time);
    if (!hasDate) return hours;
    const joiner = calendar.joined.medium.replaceAll("'", "");
    return fill(joiner, hours, moments.write(patternFor(date), times[0]));
  };
})
