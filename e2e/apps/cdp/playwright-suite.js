// Runs Playwright's own tests/page over CDP. suite.js has the commands.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { ceiling, edit, install, main, ports } from './suite.js';

// A failure ends the worker, and so the next test has a new browser. After a test that crashes a page, Chromium takes no more clients.
const overCDP = `= browserTest.extend({ browser: [async ({ playwright }, use) => {
  const { startBrowser } = await import(process.env.BROWSERS);
  const started = await startBrowser(process.env.BINARY, JSON.parse(process.env.CEILING));
  process.once('exit', started.kill);
  const browser = await playwright.chromium.connectOverCDP(started.endpoint, { isLocal: true });
  await use(browser);
  await browser.close();
  await started.stop();
}, { scope: 'worker', timeout: 30000 }] });`;

const config = `export default {
  testDir: 'tests/page', workers: 1, timeout: Number(process.env.TIMEOUT ?? 30000), reporter: [['dot'], ['json']],
  snapshotPathTemplate: '{testDir}/{testFileDir}/{testFileName}-snapshots/{arg}-chromium{ext}',
  projects: [{ name: 'chromium-page', use: { browserName: 'chromium' } }],
};`;

/** @param {string} checkout @param {string} work */
function prepare(checkout, work) {
  for (const part of ['page', 'assets', 'config', 'third_party', 'tsconfig.json']) {
    fs.cpSync(`${checkout}/tests/${part}`, `${work}/tests/${part}`, { recursive: true });
  }
  const { version, devDependencies } = JSON.parse(fs.readFileSync(`${checkout}/package.json`, 'utf8'));
  const packages = [`@playwright/test@${version}`, ...['ws', 'mime', 'formidable', 'debug'].map(name => `${name}@${devDependencies[name]}`)];
  install(work, packages);
  fs.mkdirSync(`${work}/packages`);
  fs.symlinkSync('../node_modules/playwright-core', `${work}/packages/playwright-core`);
  const forOtherHosts = /^(import .*\/(android|electron|webview)\/.*|if \(process.env.PWPAGE_IMPL.*\n.*)$/gm;
  edit(`${work}/tests/page/pageTest.ts`, text => text.replace(forOtherHosts, '').replace('= browserTest;', overCDP));
  edit(`${work}/tests/config/serverFixtures.ts`, text => text.replace(/const port = .*/, `const port = ${ports[0]};`));
  fs.writeFileSync(`${work}/playwright.config.js`, config);
}

/** @param {string} work @param {string} program @param {string} report @param {string[]} words */
function run(work, program, report, words) {
  const env = {
    ...process.env, BINARY: program, CEILING: JSON.stringify(ceiling(work)), BROWSERS: new URL('browsers.js', import.meta.url).href,
    SSL_CERT_FILE: `${work}/tests/config/testserver/cert.pem`, TMPDIR: `${work}/tmp`, PWTEST_UNDER_TEST: '1', PLAYWRIGHT_JSON_OUTPUT_FILE: report,
  };
  spawnSync(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', ...words], { cwd: work, env, stdio: 'inherit' });
}

/** @param {object} suite of a report @param {string[]} titles of those around it @returns {import('./suite.js').Outcome[]} */
function outcomes(suite, titles = []) {
  const own = (suite.specs ?? []).map(({ file, title, tests: [{ results: [result] }] }) => (
    { name: [...titles, title].join(' > '), file, passed: result?.status === 'passed', error: result?.error?.message ?? '' }
  ));
  return [...own, ...(suite.suites ?? []).flatMap(inner => outcomes(inner, [...titles, inner.title]))];
}

main({ prepare, run, outcomes });
