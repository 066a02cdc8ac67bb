/** Returns Intl.Segmenter. It has no dictionary, so a run of Chinese or Thai is one word. @param {Core} core */
(function ({ load, choice, optionsOf, service }) {
  const patterns = {
    grapheme: /\r\n|[\u{1F1E6}-\u{1F1FF}]{2}|[^](?:[\p{M}\u{1F3FB}-\u{1F3FF}\u{E0020}-\u{E007F}]|\u200D[^]?)*/gu,
    word: /[\p{L}\p{M}\p{N}_]+(?:['’.][\p{L}\p{N}]+)*| +|[^]/gu,
    sentence: /[^]+?(?:[.!?]+["')]*\s+|[。！？\n]|$)/gu,
  };

  return service(class Segmenter {
    #settings;

    /** @param {Locales} [locales] @param {Intl.SegmenterOptions} [given] */
    constructor(locales = undefined, given = undefined) {
      const options = optionsOf(given), locale = load("tags").resolve(locales, options);
      this.#settings = { locale: locale.name, granularity: choice(options, "granularity", "grapheme word sentence", "grapheme") };
    }

    /** @param {string} text */
    segment(text) {
      const { granularity } = this.#settings, input = `${text}`;
      const segments = [...input.matchAll(patterns[granularity])].map(({ 0: segment, index }) =>
        ({ segment, index, input, ...granularity === "word" && { isWordLike: /[\p{L}\p{N}]/u.test(segment) } }));
      return {
        [Symbol.iterator]: () => segments.values(),
        containing: (at = 0) => segments.find(({ index, segment }) => index <= at && at < index + segment.length),
      };
    }

    resolvedOptions() { return { ...this.#settings }; }
  });
})
