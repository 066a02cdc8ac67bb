/**
 * The default streams of https://streams.spec.whatwg.org. A byte stream is read
 * like any other; there are no BYOB readers.
 * @param {typeof globalThis.AbortController} AbortController
 * @param {typeof globalThis.TextEncoder} TextEncoder
 * @param {typeof globalThis.TextDecoder} TextDecoder
 * @param {(format: string, compress: boolean, input: Uint8Array) => Uint8Array} codec
 */
(function (AbortController, TextEncoder, TextDecoder, codec) {
  const ignore = () => {};

  /** @returns {PromiseWithResolvers<any>} one whose rejection needs no handler */
  function deferred() {
    const made = Promise.withResolvers();
    made.promise.catch(ignore);
    return made;
  }

  /** The state behind a ReadableStream. */
  class Source {
    state = "readable";
    /** @type {{chunk: unknown, size: number}[]} */ queue = [];
    /** @type {PromiseWithResolvers<ReadableStreamReadResult<unknown>>[]} */ reads = [];
    closed = deferred();
    queued = 0;
    pulling = true;

    /** @param {UnderlyingSource} underlying @param {QueuingStrategy} strategy */
    constructor(underlying, strategy) {
      this.underlying = underlying;
      this.limit = strategy.highWaterMark ?? (underlying.type === "bytes" ? 0 : 1);
      this.sizeOf = strategy.size ?? (() => 1);
      this.controller = new ReadableStreamDefaultController(this);
      this.pullAgain = true;
      this.afterPull(Promise.resolve(underlying.start?.(this.controller)));
    }

    /** @param {Promise<unknown>} pulled */
    afterPull(pulled) {
      pulled.then(() => {
        this.pulling = false;
        if (this.pullAgain) this.pull();
      }, (reason) => this.fail(reason));
    }

    pull() {
      if (this.state !== "readable" || this.closing || !this.reads.length && this.queued >= this.limit) return;
      this.pullAgain = this.pulling;
      if (this.pulling) return;
      this.pulling = true;
      this.afterPull(Promise.try(() => this.underlying.pull?.(this.controller)));
    }

    requireOpen() {
      if (this.state !== "readable" || this.closing) throw new TypeError("the stream is closed");
    }

    /** @param {unknown} chunk */
    enqueue(chunk) {
      this.requireOpen();
      if (this.reads.length) {
        this.reads.shift().resolve({ value: chunk, done: false });
      } else {
        const size = this.sizeOf.call(undefined, chunk);
        this.queue.push({ chunk, size });
        this.queued += size;
      }
      this.pull();
    }

    finish() {
      this.state = "closed";
      this.closed.resolve();
      for (const read of this.reads.splice(0)) read.resolve({ value: undefined, done: true });
    }

    /** @param {unknown} reason */
    fail(reason) {
      if (this.state !== "readable") return;
      Object.assign(this, { state: "errored", reason, queue: [] });
      this.closed.reject(reason);
      for (const read of this.reads.splice(0)) read.reject(reason);
    }

    read() {
      const read = Promise.withResolvers();
      this.disturbed = true;
      if (this.state === "errored") {
        read.reject(this.reason);
      } else if (this.state === "closed") {
        read.resolve({ value: undefined, done: true });
      } else if (this.queue.length) {
        const { chunk, size } = this.queue.shift();
        this.queued -= size;
        read.resolve({ value: chunk, done: false });
        if (this.closing && !this.queue.length) this.finish();
      } else {
        this.reads.push(read);
      }
      this.pull();
      return read.promise;
    }

    /** @param {unknown} reason */
    async cancel(reason) {
      this.disturbed = true;
      if (this.state === "errored") throw this.reason;
      if (this.state === "closed") return;
      this.queue = [];
      this.finish();
      await this.underlying.cancel?.(reason);
    }
  }

  class ReadableStreamDefaultController {
    #source;
    /** @param {Source} source */
    constructor(source) { this.#source = source; }
    get desiredSize() { return { readable: this.#source.limit - this.#source.queued, closed: 0, errored: null }[this.#source.state]; }
    /** @param {unknown} chunk */
    enqueue(chunk) { this.#source.enqueue(chunk); }
    /** @param {unknown} reason */
    error(reason) { this.#source.fail(reason); }
    close() {
      this.#source.requireOpen();
      this.#source.closing = true;
      if (!this.#source.queue.length) this.#source.finish();
    }
  }

  /** @type {(stream: ReadableStream) => Source} */
  let sourceOf;
  /** @param {{locked?: boolean}} inside */
  function unlocked(inside) {
    if (inside.locked) throw new TypeError("the stream is locked");
    return inside;
  }
  /** @template T @param {T | undefined} inside @returns {T} */
  function held(inside) {
    if (!inside) throw new TypeError("the lock has been released");
    return inside;
  }

  class ReadableStreamDefaultReader {
    #source;
    #closed;
    /** @param {ReadableStream} stream */
    constructor(stream) {
      this.#source = unlocked(sourceOf(stream));
      this.#source.locked = true;
      this.#closed = this.#source.closed.promise;
    }
    get closed() { return this.#closed; }
    read() { return Promise.try(() => held(this.#source).read()); }
    /** @param {unknown} reason */
    async cancel(reason) { await held(this.#source).cancel(reason); }
    releaseLock() {
      if (!this.#source) return;
      for (const read of this.#source.reads.splice(0)) read.reject(new TypeError("the lock has been released"));
      this.#source.locked = false;
      this.#source = undefined;
    }
  }

  class ReadableStream {
    #source;
    static { sourceOf = (stream) => stream.#source; }
    constructor(underlying = {}, strategy = {}) { this.#source = new Source(underlying, strategy); }
    get locked() { return !!this.#source.locked; }
    /** @param {unknown} reason */
    async cancel(reason) { await unlocked(this.#source).cancel(reason); }
    getReader({ mode } = {}) {
      if (mode !== undefined) throw new TypeError("only default readers are supported");
      return new ReadableStreamDefaultReader(this);
    }

    /** @param {Iterable<unknown> | AsyncIterable<unknown>} iterable */
    static from(iterable) {
      const iterator = (iterable[Symbol.asyncIterator] ?? iterable[Symbol.iterator]).call(iterable);
      return new ReadableStream({
        async pull(controller) {
          const { value, done } = await iterator.next();
          done ? controller.close() : controller.enqueue(await value);
        },
        cancel: (reason) => iterator.return?.(reason),
      }, { highWaterMark: 0 });
    }

    values({ preventCancel } = {}) {
      const reader = this.getReader();
      return {
        [Symbol.asyncIterator]() { return this; },
        async next() {
          const step = await reader.read();
          if (step.done) reader.releaseLock();
          return step;
        },
        async return(value) {
          if (!preventCancel) await reader.cancel(value).catch(ignore);
          reader.releaseLock();
          return { value, done: true };
        },
      };
    }
    [Symbol.asyncIterator](options) { return this.values(options); }

    tee() {
      const reader = this.getReader(), open = new Set();
      let reading;
      const pull = () => reading ??= reader.read().then(({ value, done }) => {
        reading = undefined;
        for (const controller of open) done ? controller.close() : controller.enqueue(value);
        if (done) open.clear();
      }, (reason) => open.forEach((controller) => controller.error(reason)));
      return [0, 1].map(() => {
        let own;
        return new ReadableStream({
          start(controller) { open.add(own = controller); },
          pull,
          cancel(reason) { if (open.delete(own) && !open.size) reader.cancel(reason).catch(ignore); },
        });
      });
    }

    /** @param {WritableStream} destination @param {StreamPipeOptions} options */
    async pipeTo(destination, { preventClose, preventAbort, preventCancel, signal } = {}) {
      const reader = this.getReader(), writer = destination.getWriter(), stopped = deferred();
      this.#source.disturbed = true;
      signal?.addEventListener("abort", () => stopped.reject(signal.reason));
      writer.closed.catch(stopped.reject);
      // The source may end while the destination has no room. A race with reader.closed would keep a reaction for each chunk.
      let hasEnded = false, wake = ignore, lastWrite;
      reader.closed.catch(ignore).then(() => {
        hasEnded = true;
        wake();
      });
      const roomOrEnd = () => new Promise((resolve, reject) => {
        wake = resolve;
        writer.ready.then(resolve, reject);
        if (hasEnded) resolve();
      });
      const copy = async () => {
        try {
          for (;;) {
            await roomOrEnd();
            const { value, done } = await reader.read();
            if (done) break;
            lastWrite = writer.write(value).catch(ignore);
          }
        } finally {
          await lastWrite;
        }
        if (!preventClose) await writer.close();
      };
      try {
        signal?.throwIfAborted();
        await Promise.race([copy(), stopped.promise]);
      } catch (reason) {
        await Promise.allSettled([preventAbort || writer.abort(reason), preventCancel || reader.cancel(reason)]);
        throw reason;
      } finally {
        reader.releaseLock();
        writer.releaseLock();
      }
    }

    /** @param {ReadableWritablePair} pair @param {StreamPipeOptions} [options] */
    pipeThrough({ readable, writable }, options) {
      unlocked(this.#source);
      this.pipeTo(writable, options).catch(ignore);
      return readable;
    }
  }

  /** The state behind a WritableStream. Its operations run one after another. */
  class Sink {
    state = "writable";
    closed = deferred();
    aborter = new AbortController();
    queued = 0;
    /** @type {PromiseWithResolvers<void> | undefined} for a writer that waits for room in the queue */ room;

    /** @param {UnderlyingSink} underlying @param {QueuingStrategy} strategy */
    constructor(underlying, strategy) {
      this.underlying = underlying;
      this.limit = strategy.highWaterMark ?? 1;
      this.sizeOf = strategy.size ?? (() => 1);
      this.controller = { signal: this.aborter.signal, error: (reason) => this.fail(reason) };
      this.idle = Promise.resolve(underlying.start?.(this.controller)).catch((reason) => this.fail(reason));
    }

    /** @param {unknown} reason */
    fail(reason) {
      if (this.state === "errored" || this.state === "closed") return;
      Object.assign(this, { state: "errored", reason });
      this.closed.reject(reason);
      this.room?.reject(reason);
    }

    ready() {
      if (this.state === "errored") {
        const failed = deferred();
        failed.reject(this.reason);
        return failed.promise;
      }
      if (this.state !== "writable" || this.queued < this.limit) return Promise.resolve();
      this.room ??= deferred();
      return this.room.promise;
    }

    makeRoom() {
      this.room?.resolve();
      this.room = undefined;
    }

    /** @param {() => unknown} operation */
    inTurn(operation) {
      if (this.state !== "writable") return Promise.reject(this.state === "errored" ? this.reason : new TypeError("the stream is closed"));
      const done = this.idle.then(() => {
        if (this.state === "errored") throw this.reason;
        return operation();
      }).then(ignore);
      this.idle = done.catch((reason) => this.fail(reason));
      return done;
    }

    /** @param {unknown} chunk */
    write(chunk) {
      const size = this.sizeOf.call(undefined, chunk);
      this.queued += size;
      return this.inTurn(async () => {
        await this.underlying.write?.(chunk, this.controller);
        this.queued -= size;
        if (this.queued < this.limit) this.makeRoom();
      });
    }

    close() {
      const done = this.inTurn(async () => {
        await this.underlying.close?.();
        this.state = "closed";
        this.closed.resolve();
      });
      if (this.state === "writable") this.state = "closing";
      this.makeRoom();
      return done;
    }

    /** @param {unknown} reason */
    async abort(reason) {
      if (this.state === "errored" || this.state === "closed") return;
      this.aborter.abort(reason);
      this.fail(reason);
      await this.underlying.abort?.(reason);
    }
  }

  /** @type {(stream: WritableStream) => Sink} */
  let sinkOf;

  class WritableStreamDefaultWriter {
    #sink;
    /** @param {WritableStream} stream */
    constructor(stream) {
      this.#sink = unlocked(sinkOf(stream));
      this.#sink.locked = true;
    }
    get closed() { return held(this.#sink).closed.promise; }
    get desiredSize() { return held(this.#sink).state === "errored" ? null : this.#sink.limit - this.#sink.queued; }
    get ready() { return held(this.#sink).ready(); }
    /** @param {unknown} chunk */
    async write(chunk) { await held(this.#sink).write(chunk); }
    async close() { await held(this.#sink).close(); }
    /** @param {unknown} reason */
    async abort(reason) { await held(this.#sink).abort(reason); }
    releaseLock() {
      if (this.#sink) this.#sink.locked = false;
      this.#sink = undefined;
    }
  }

  class WritableStream {
    #sink;
    static { sinkOf = (stream) => stream.#sink; }
    constructor(underlying = {}, strategy = {}) { this.#sink = new Sink(underlying, strategy); }
    get locked() { return !!this.#sink.locked; }
    getWriter() { return new WritableStreamDefaultWriter(this); }
    async close() { await unlocked(this.#sink).close(); }
    /** @param {unknown} reason */
    async abort(reason) { await unlocked(this.#sink).abort(reason); }
  }

  class TransformStream {
    #readable;
    #writable;
    get readable() { return this.#readable; }
    get writable() { return this.#writable; }

    /** @param {Transformer} transformer */
    constructor(transformer = {}, writableStrategy = {}, readableStrategy = {}) {
      let output, wanted = deferred();
      const stopWriting = (reason) => { sinkOf(this.#writable).fail(reason); wanted.resolve(); };
      const controller = {
        get desiredSize() { return output.desiredSize; },
        enqueue(chunk) { output.enqueue(chunk); },
        error(reason) { output.error(reason); stopWriting(reason); },
        terminate() { output.close(); stopWriting(new TypeError("the stream was terminated")); },
      };
      const guarded = (step) => Promise.try(step).catch((reason) => { controller.error(reason); throw reason; });
      this.#readable = new ReadableStream({
        start(own) { output = own; },
        pull() { wanted.resolve(); },
        cancel(reason) { stopWriting(reason); return transformer.cancel?.(reason); },
      }, { highWaterMark: 0, ...readableStrategy });
      const source = sourceOf(this.#readable);
      this.#writable = new WritableStream({
        start: () => transformer.start?.(controller),
        write: (chunk) => guarded(async () => {
          if (!source.reads.length && source.queued >= source.limit) await (wanted = deferred()).promise;
          await (transformer.transform ? transformer.transform(chunk, controller) : controller.enqueue(chunk));
        }),
        close: () => guarded(async () => {
          await transformer.flush?.(controller);
          if (source.state === "readable" && !source.closing) output.close();
        }),
        abort(reason) { controller.error(reason); },
      }, writableStrategy);
    }
  }

  class TextDecoderStream extends TransformStream {
    /** @param {string} [label] @param {TextDecoderOptions} [options] */
    constructor(label, options) {
      const decoder = new TextDecoder(label, options);
      const pass = (text, controller) => { if (text) controller.enqueue(text); };
      super({
        transform: (chunk, controller) => pass(decoder.decode(chunk, { stream: true }), controller),
        flush: (controller) => pass(decoder.decode(), controller),
      });
      this.encoding = decoder.encoding;
    }
  }

  class TextEncoderStream extends TransformStream {
    encoding = "utf-8";
    constructor() {
      const encoder = new TextEncoder();
      const pass = (text, controller) => { if (text) controller.enqueue(encoder.encode(text)); };
      let lead = ""; // the first half of a surrogate pair, which the next chunk may complete
      super({
        transform(chunk, controller) {
          const text = `${lead}${chunk}`;
          const isCut = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
          lead = isCut ? text.slice(-1) : "";
          pass(isCut ? text.slice(0, -1) : text, controller);
        },
        flush: (controller) => pass(lead, controller),
      });
    }
  }

  class CountQueuingStrategy {
    /** @param {QueuingStrategyInit} init */
    constructor({ highWaterMark }) { this.highWaterMark = highWaterMark; }
    size() { return 1; }
  }

  class ByteLengthQueuingStrategy {
    /** @param {QueuingStrategyInit} init */
    constructor({ highWaterMark }) { this.highWaterMark = highWaterMark; }
    /** @param {ArrayBufferView} chunk */
    size(chunk) { return chunk.byteLength; }
  }

  /** @param {ArrayBufferView[]} chunks */
  function join(chunks) {
    const all = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.byteLength, 0));
    chunks.reduce((at, chunk) => (all.set(chunk, at), at + chunk.byteLength), 0);
    return all;
  }

  /**
   * Converts its input when that has ended.
   * @param {string} format @param {boolean} compress @returns {Transformer}
   */
  function converter(format, compress) {
    if (!["gzip", "deflate", "deflate-raw"].includes(format)) throw new TypeError(`'${format}' is not a compression format`);
    const chunks = [];
    return {
      transform(chunk) {
        if (!ArrayBuffer.isView(chunk) && !(chunk instanceof ArrayBuffer)) throw new TypeError("the chunk is not bytes");
        chunks.push(new Uint8Array(chunk.buffer ?? chunk, chunk.byteOffset ?? 0, chunk.byteLength).slice());
      },
      flush(controller) {
        const output = codec(format, compress, join(chunks));
        if (output.length) controller.enqueue(output);
      },
    };
  }

  class CompressionStream extends TransformStream {
    /** @param {string} format */
    constructor(format) { super(converter(`${format}`, true)); }
  }

  class DecompressionStream extends TransformStream {
    /** @param {string} format */
    constructor(format) { super(converter(`${format}`, false)); }
  }

  const classes = {
    CompressionStream, DecompressionStream,
    ReadableStream, ReadableStreamDefaultReader, ReadableStreamDefaultController, WritableStream, WritableStreamDefaultWriter,
    TransformStream, TextDecoderStream, TextEncoderStream, CountQueuingStrategy, ByteLengthQueuingStrategy,
  };
  for (const name in classes) Object.defineProperty(classes[name].prototype, Symbol.toStringTag, { value: name, configurable: true });

  return {
    ...classes,
    /** Returns a stream that Go writes to. @param {() => void} cancel */
    feed(cancel) {
      let input;
      const stream = new ReadableStream({ start(controller) { input = controller; }, cancel });
      return { stream, write: (chunk) => input.enqueue(chunk), end: (failure) => failure ? input.error(failure) : input.close() };
    },
    /** @param {ReadableStream} stream */
    isDisturbed: (stream) => sourceOf(stream).disturbed,
    /** @param {ReadableStream} stream */
    async readAll(stream) {
      const reader = stream.getReader(), chunks = [];
      for (let step; !(step = await reader.read()).done; chunks.push(step.value)) {
        if (!ArrayBuffer.isView(step.value) || step.value[Symbol.toStringTag] !== "Uint8Array") {
          throw new TypeError("a chunk of the body is not a Uint8Array");
        }
      }
      return join(chunks);
    },
    /** Leaves a stream as one that has been read. @param {ReadableStream} stream */
    spend(stream) { Object.assign(sourceOf(stream), { locked: true, disturbed: true }); },
    /** Returns a stream that reads another, which is then no one else's. @param {ReadableStream} stream */
    proxy(stream) {
      const reader = stream.getReader();
      return new ReadableStream({
        pull: (controller) => reader.read().then(({ value, done }) => done ? controller.close() : controller.enqueue(value)),
        cancel: (reason) => reader.cancel(reason),
      }, { highWaterMark: 0 });
    },
  };
})
