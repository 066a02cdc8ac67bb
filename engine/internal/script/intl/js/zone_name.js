/** Returns the function that names a time zone, as "Using Time Zone Names" in Unicode's UTS 35 describes. @param {Core} core */
(function ({ data, fillText }) {
  const halfYear = 184 * 86400000;

  /** @param {object} names @param {number} seconds @param {boolean} isLong @param {(value: number, width: number) => string} number */
  function offsetName(names, seconds, isLong, number) {
    const size = Math.abs(seconds), minutes = Math.floor(size / 60) % 60;
    const [, before, separator, after] = /^([^H]*)H+([^m]*)mm(.*)$/.exec(names.hourFormat.split(";")[seconds < 0 ? 1 : 0]);
    let text = number(Math.floor(size / 3600), isLong ? 2 : 1);
    if (isLong || size % 3600) text += separator + number(minutes, 2);
    if (size % 60) text += separator + number(size % 60, 2);
    return fillText(names.gmtFormat, before + text + (isLong || size % 3600 ? after : ""));
  }

  /** Names a zone after its country if it is the only or the main one there, and else after its city. */
  function placeName(locale, names, { id, region }) {
    if (!region) return undefined;
    const standsForCountry = data("metazones").primary[region] === id || data("zoneNames").filter(([other]) => other === region).length === 1;
    const city = names.zones[id]?.exemplarCity ?? id.split("/").pop().replaceAll("_", " ");
    return fillText(names.regionFormat, standsForCountry ? data(`${locale}/names`).region[region] : city);
  }

  /** @param {string} locale @param {object} zone from zone.js @param {string} run such as "zzzz" @param {number} time @param {Function} number */
  return function zoneName(locale, zone, run, time, number) {
    const names = data(`${locale}/zones`), width = run.length === 4 ? "long" : "short", { id, rules } = zone, minutes = time / 60000;
    const metazone = data("metazones").uses[id]?.find(([, from, to]) => minutes >= (from ?? 0) && minutes < (to ?? Infinity))?.[0];
    const named = (kind) => names.zones[id]?.[width]?.[kind] ?? names.metazones?.[metazone]?.[width]?.[kind];
    let name;
    if (run[0] === "z") name = named(rules.IsSummer(time) ? "daylight" : "standard");
    if (run[0] === "v") {
      const hasSummer = [-halfYear, 0, halfYear].some((shift) => rules.IsSummer(time + shift));
      name = metazone && (!hasSummer && named("standard") || named("generic")) || placeName(locale, names, zone);
    }
    return name ?? offsetName(names, rules.Offset(time), width === "long", number);
  };
})
