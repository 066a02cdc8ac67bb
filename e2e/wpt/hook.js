// Stands in for testharnessreport.js. The runner calls wptNext, which gives a request for input or the report.
setup({ output: false, explicit_timeout: true });
{
  /** @type {{message: object, answer?: PromiseWithResolvers<void>}[]} */
  const outbox = [];
  let wake, running;
  const send = (message, answer) => { outbox.push({ message, answer }); wake?.(); return answer?.promise; };

  // The harness's own limit would count what a verb takes: two processes, and up to a second of skipped page time.
  // So the same limit is kept here, on a clock that a verb advances by a fixed step.
  const { setTimeout, clearTimeout, timeout, document } = window, now = performance.now.bind(performance), verbStep = 50;
  let spent = 0, since, timer, verbsOut = 0;
  function runClock() {
    const limit = document.querySelector('meta[name="timeout"][content="long"]') ? 60000 : 10000;
    since = now();
    timer = setTimeout(timeout, limit - spent);
  }
  runClock();

  /** @param {{verb: string[]} | {command: {method: string, params: object}} | {needsProtocol: true}} request */
  window.wptAsk = (request) => {
    if (verbsOut++ === 0) {
      clearTimeout(timer);
      spent += now() - since;
    }
    if (request.verb) spent += verbStep;
    return send(request, Promise.withResolvers()).finally(() => --verbsOut || runClock());
  };

  /** @param {string} failure of the request that it last gave, or "" */
  window.wptNext = async (failure) => {
    failure ? running?.answer.reject(new Error(failure)) : running?.answer.resolve();
    if (!outbox.length) await new Promise((resolve) => { wake = resolve; });
    return (running = outbox.shift()).message;
  };

  add_completion_callback((tests, harness) => {
    const subtests = tests.map((test) => ({
      name: `${test.name}`,
      failure: test.status === test.PASS ? undefined : `${test.message || test.format_status()}`.slice(0, 200),
    }));
    const problem = harness.status === harness.OK ? "" : `${["", "error", "timeout", "precondition"][harness.status]}: ${harness.message}`;
    clearTimeout(timer);
    send({ problem, subtests });
  });
}
