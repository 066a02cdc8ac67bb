// The parts of WebAssembly's API that are shorter here than in Go.
(function () {
  const { defineProperty, setPrototypeOf } = Object, { construct } = Reflect, { asUintN } = BigInt, BaseError = Error;

  /**
   * Makes a class that is built as the language's own errors are.
   * @param {string} name
   * @returns {ErrorConstructor}
   */
  function errorClass(name) {
    const made = function (message, options = undefined) {
      return construct(BaseError, [message, options], new.target ?? made);
    };
    const hidden = (value) => ({ value, writable: true, configurable: true });
    defineProperty(setPrototypeOf(made, BaseError), "name", { value: name });
    const prototype = Object.create(BaseError.prototype, { constructor: hidden(made), name: hidden(name), message: hidden("") });
    return defineProperty(made, "prototype", { value: prototype, writable: false });
  }

  return {
    CompileError: errorClass("CompileError"), LinkError: errorClass("LinkError"), RuntimeError: errorClass("RuntimeError"),
    /** @type {(value: unknown) => bigint} */
    toUint64: (value) => asUintN(64, value),
  };
})
