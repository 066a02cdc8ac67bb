// Runs Playwright's own tests/page over CDP. suite.js has the commands.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { startBrowser } from './browsers.js';
import { ceiling, edit, install, main, ports } from './suite.js';

const overCDP = `= browserTest.extend({ browser: [async ({ playwright }, use) => {
  const browser = await playwright.chromium.connectOverCDP(process.env.ENDPOINT, { isLocal: true });
  await use(browser);
  await browser.close();
}, { scope: 'worker' }] });`;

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
async function run(work, program, report, words) {
  process.env.SSL_CERT_FILE = `${work}/tests/config/testserver/cert.pem`;
  const browser = await startBrowser(program, ceiling(work));
  const env = { ...process.env, ENDPOINT: browser.endpoint, TMPDIR: `${work}/tmp`, PWTEST_UNDER_TEST: '1', PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  spawnSync(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', ...words], { cwd: work, env, stdio: 'inherit' });
  await browser.stop();
}

/** @param {object} suite of a report @param {string[]} titles of those around it @returns {import('./suite.js').Outcome[]} */
function outcomes(suite, titles = []) {
  const own = (suite.specs ?? []).map(({ file, title, tests: [{ results: [result] }] }) => (
    { name: [...titles, title].join(' > '), file, passed: result?.status === 'passed', error: result?.error?.message ?? '' }
  ));
  return [...own, ...(suite.suites ?? []).flatMap(inner => outcomes(inner, [...titles, inner.title]))];
}

await main({ prepare, run, outcomes });
