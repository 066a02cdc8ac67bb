/** Finds time zones by name. @param {Core} core */
(function ({ native, data, cached }) {
  /** @type {Map<string, {spelling: string, id: string, region: string}>} by each name in lower case */
  let known;

  /** @param {string} name */
  function describe(name) {
    known ??= new Map(data("zoneNames").flatMap(([region, names]) => {
      const spellings = names.split(" ");
      return spellings.map((spelling) => [spelling.toLowerCase(), { spelling, id: spellings[0], region }]);
    }));
    return known.get(name.toLowerCase());
  }

  /** @type {(name: string) => {name: string, id: string, region?: string, rules: object}} id is CLDR's name, and rules a Zone of intl.go */
  const find = cached((given) => {
    if (given === "UTC") return { name: given, id: "Etc/UTC", rules: native.Zone(given) };
    const offset = /^([-+])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(given);
    const spelling = offset ? `${offset[1]}${offset[2]}:${offset[3] ?? "00"}`.replace("-00:00", "+00:00") : describe(given)?.spelling ?? given;
    const { id = spelling, region } = describe(given) ?? {}, rules = native.Zone(spelling) ?? native.Zone(id);
    if (!rules) throw new RangeError(`Invalid time zone specified: ${given}`);
    return { name: /^Etc\/(UTC|GMT)$/.test(id) ? "UTC" : id, id, region, rules };
  });

  return { find };
})
