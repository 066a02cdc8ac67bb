/**
 * The parts of RegExp that goja lacks. Replacing exec takes every match off
 * goja's fast path, so they are added only for a script that uses them.
 * @param {RegExpConstructor} OriginalRegExp goja's own
 * @param {RegExpConstructor} RegExp the one that pages see
 * @param {(source: string, flags: string, input: string, at: number) => ([number, number] | undefined)[]} findIndices
 */
(function (OriginalRegExp, RegExp, findIndices) {
  const { exec } = RegExp.prototype;
  let last;

  /** Writes a class of the v flag without nesting or set operations. @param {string[]} tokens those after its "[" */
  function convertClass(tokens) {
    const negated = tokens[0] === "^" && tokens.shift();
    const operands = [[]], operators = [];
    for (let token, plain = ""; ;) {
      token = tokens.shift();
      const ends = token === undefined || token === "]", splits = token === "--" || token === "&&";
      if (!ends && !splits && token !== "[" && !token.startsWith("\\q")) {
        plain += /^\\[&!#%,:;<=>@`~]/.test(token) ? token[1] : token;
        continue;
      }
      if (plain) operands.at(-1).push(`[${plain.replace(/^\^/, "\\^")}]`);
      plain = "";
      if (ends) break;
      if (splits) operators.push(token), operands.push([]);
      else operands.at(-1).push(token === "[" ? convertClass(tokens) : token.slice(3, -1));
    }
    const [first, ...rest] = operands.map((union) => `(?:${union.join("|") || "[]"})`);
    const set = rest.map((operand, i) => `(?${operators[i] === "--" ? "!" : "="}${operand})`).join("") + first;
    return negated ? `(?:(?!${set})[^])` : `(?:${set})`;
  }

  /** @param {string} source */
  function withoutSets(source) {
    const tokens = source.match(/\\[pPqu]\{[^}]*\}|\\.|--|&&|./gsu) ?? [];
    let converted = "";
    for (let token; (token = tokens.shift()) !== undefined;) converted += token === "[" ? convertClass(tokens) : token;
    return converted;
  }

  /** @param {RegExpExecArray} match @param {RegExp} plain the expression that goja has */
  function addIndices(match, plain) {
    const found = findIndices(plain.source, plain.flags, match.input, match.index);
    const groups = match.groups && Object.create(null);
    for (const name in match.groups) groups[name] = found[name];
    const property = { writable: true, enumerable: true, configurable: true };
    const indices = Object.defineProperty(Array.from(found), "groups", { value: groups, ...property });
    return Object.defineProperty(match, "indices", { value: indices, ...property });
  }

  /**
   * Makes an expression with the flag d or v: one of goja's without, whose own properties make up the difference.
   * @param {unknown} pattern @param {string} flags @param {Function} newTarget
   */
  function extend(pattern, flags, newTarget) {
    if (new Set(flags.replace("v", "u")).size < flags.length || flags.split("v").length > 2) {
      throw new SyntaxError(`Invalid flags supplied to RegExp constructor '${flags}'`);
    }
    const source = pattern?.[Symbol.match] ? pattern.source : `${pattern === undefined ? "" : pattern}`;
    const hasIndices = flags.includes("d"), unicodeSets = flags.includes("v");
    const plain = new OriginalRegExp(unicodeSets ? withoutSets(source) : source, flags.replace("d", "").replace("v", "u"));
    const members = {
      source: unicodeSets ? source || "(?:)" : plain.source,
      flags: [...flags].sort().join(""),
      hasIndices,
      unicodeSets,
      [Symbol.split]: (input, limit) => plain[Symbol.split](input, limit),
      [Symbol.matchAll](input) {
        // goja would make the copy with its own constructor, which refuses the flags.
        const copy = extend(source, flags, newTarget);
        const constructor = { [Symbol.species]: function () { return copy; } };
        return plain[Symbol.matchAll].call({ flags: plain.flags, lastIndex: this.lastIndex, constructor }, input);
      },
    };
    if (hasIndices) {
      members.exec = function (input) {
        const match = RegExp.prototype.exec.call(this, input);
        return match && addIndices(match, plain);
      };
    }
    const made = Object.setPrototypeOf(new OriginalRegExp(plain), newTarget.prototype);
    for (const key of Reflect.ownKeys(members)) {
      Object.defineProperty(made, key, { value: members[key], writable: typeof members[key] === "function", configurable: true });
    }
    return made;
  }

  /**
   * Splits with one search for each separator. Once exec is replaced, goja's own searches the rest of the input from every position.
   * @param {RegExp} separator @param {string} input which is not empty
   */
  function splitBySearching(separator, input) {
    const finder = new RegExp(separator.source, `${separator.flags.replace(/[gy]/g, "")}g`), parts = [];
    let start = 0;
    for (let match; (match = finder.exec(input)) && match.index < input.length;) {
      if (finder.lastIndex === start) {
        finder.lastIndex += finder.unicode && input.codePointAt(start) > 0xffff ? 2 : 1;
        continue;
      }
      parts.push(input.slice(start, match.index));
      for (let group = 1; group < match.length; group++) parts.push(match[group]);
      start = finder.lastIndex;
    }
    parts.push(input.slice(start));
    return parts;
  }

  return {
    extend,

    /** Adds RegExp.$1 and its kin. */
    keepLastMatch() {
      if (last) return;
      last = Object.assign([""], { input: "", index: 0 });
      RegExp.prototype.exec = function (input) {
        const match = exec.call(this, input);
        if (match) last = match;
        return match;
      };
      RegExp.prototype.test = function (input) { return this.exec(input) !== null; };
      const { [Symbol.split]: split } = RegExp.prototype;
      RegExp.prototype[Symbol.split] = function (input, limit) {
        const isPlain = this?.constructor === RegExp && typeof input === "string" && input !== "";
        if (!isPlain || limit !== undefined && typeof limit !== "number") return split.call(this, input, limit);
        return splitBySearching(this, input).slice(0, (limit ?? -1) >>> 0);
      };
      const getters = {
        "input $_": () => last.input,
        "lastMatch $&": () => last[0],
        "lastParen $+": () => last.length > 1 && last.at(-1) || "",
        "leftContext $`": () => last.input.slice(0, last.index),
        "rightContext $'": () => last.input.slice(last.index + last[0].length),
      };
      for (let group = 1; group <= 9; group++) getters[`$${group}`] = () => last[group] ?? "";
      for (const [names, get] of Object.entries(getters)) {
        for (const name of names.split(" ")) Object.defineProperty(RegExp, name, { get, configurable: true });
      }
    },
  };
})
