/** Returns Intl.supportedValuesOf. @param {Core} core */
(function ({ load, data, choice }) {
  /** @type {Record<string, () => string[]>} */
  const values = {
    calendar: () => ["buddhist", "gregory", "iso8601", "persian"],
    collation: () => Object.values(load("collations")).flat(),
    currency: () => Object.keys(data("en/currencies")),
    numberingSystem: () => Object.keys(data("digits").systems),
    timeZone: () => data("zoneNames").filter(([region]) => region).map(([, names]) => names.split(" ")[0]),
    unit: () => [...data("units")],
  };

  /** @param {string} key */
  return function supportedValuesOf(key) {
    return values[choice({ key: `${key}` }, "key", Object.keys(values).join(" "))]().sort();
  };
})
