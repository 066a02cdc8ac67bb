/** Returns the other orders that golang.org/x/text/collate has for a language. */
(function () {
  return { __proto__: null, de: ["phonebk"], zh: ["stroke"] };
})
