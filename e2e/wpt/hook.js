// Stands in for testharnessreport.js. The runner calls wptNext, which gives a verb to run or the report.
setup({ output: false });
{
  /** @type {{message: object, answer?: PromiseWithResolvers<void>}[]} */
  const outbox = [];
  let wake, running;
  const send = (message, answer) => { outbox.push({ message, answer }); wake?.(); return answer?.promise; };

  /** @param {string[]} verb */
  window.wptRun = (verb) => send({ verb }, Promise.withResolvers());

  /** @param {string} failure of the verb that it last gave, or "" */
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
    send({ problem, subtests });
  });
}
