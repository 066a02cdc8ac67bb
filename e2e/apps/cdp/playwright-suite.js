// Runs Playwright's own tests/page over CDP. It is run in a network namespace, since those tests take fixed ports and name other hosts.
//
//   node playwright-suite.js prepare CHECKOUT WORK          copies the tests of a release's checkout, and installs that release
//   node playwright-suite.js run WORK BROWSER [ARGUMENT...]  writes WORK/NAME.json; the arguments go to playwright test
//   node playwright-suite.js compare CHROMIUM.json H5I.json  prints the table, and the tests that only Chromium passes
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { basename, resolve } from 'node:path';
import { startBrowser } from './browsers.js';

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
  fs.writeFileSync(`${work}/package.json`, '{}');
  const packages = [`@playwright/test@${version}`, ...['ws', 'mime', 'formidable', 'debug'].map(name => `${name}@${devDependencies[name]}`)];
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...packages], { cwd: work, stdio: 'inherit' });
  fs.mkdirSync(`${work}/packages`);
  fs.symlinkSync('../node_modules/playwright-core', `${work}/packages/playwright-core`);
  const fixtures = `${work}/tests/page/pageTest.ts`;
  const forOtherHosts = /^(import .*\/(android|electron|webview)\/.*|if \(process.env.PWPAGE_IMPL.*\n.*)$/gm;
  fs.writeFileSync(fixtures, fs.readFileSync(fixtures, 'utf8').replace(forOtherHosts, '').replace('= browserTest;', overCDP));
  fs.writeFileSync(`${work}/playwright.config.js`, config);
}

/** @param {string[]} words those of run */
function run(...words) {
  const inside = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh', process.execPath, process.argv[1], 'inside', ...words];
  process.exitCode = spawnSync('unshare', ['--user', '--map-root-user', '--net', ...inside], { stdio: 'inherit' }).status ?? 1;
}

/** @param {string} folder @param {string} program @param {string[]} rest */
async function inside(folder, program, ...rest) {
  const work = resolve(folder);
  fs.mkdirSync(`${work}/tmp`, { recursive: true });
  process.env.SSL_CERT_FILE = `${work}/tests/config/testserver/cert.pem`;
  const browser = await startBrowser(program, ['--allow', 'localhost,127.0.0.1', '--uploads', work, '--downloads', `${work}/tmp`]);
  const env = {
    ...process.env, ENDPOINT: browser.endpoint, TMPDIR: `${work}/tmp`, PWTEST_UNDER_TEST: '1',
    PLAYWRIGHT_JSON_OUTPUT_FILE: `${work}/${process.env.NAME ?? basename(program)}.json`,
  };
  spawnSync(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', ...rest], { cwd: work, env, stdio: 'inherit' });
  await browser.stop();
}

/** @param {string} path of a report @returns {Map<string, {file: string, passed: boolean, error: string}>} */
function outcomes(path) {
  const found = new Map();
  const visit = (suite, titles) => {
    for (const { file, title, tests: [test] } of suite.specs) {
      const [result] = test.results;
      const error = result?.error?.message?.replace(/\x1b\[\d+m/g, '').replace(/\s+/g, ' ').slice(0, 300) ?? '';
      found.set([...titles, title].join(' > '), { file, passed: result?.status === 'passed', error });
    }
    for (const inner of suite.suites ?? []) visit(inner, [...titles, inner.title]);
  };
  for (const suite of JSON.parse(fs.readFileSync(path, 'utf8')).suites) visit(suite, [suite.title]);
  return found;
}

/** @param {string} reference @param {string} ours */
function compare(reference, ours) {
  const tried = outcomes(ours);
  const rows = new Map();
  for (const [name, { file, passed }] of outcomes(reference)) {
    if (!passed || !tried.has(name)) continue;
    if (!tried.get(name).passed) console.error(`${name}: ${tried.get(name).error}`);
    for (const key of [file, 'all']) {
      const [chromium, h5i] = rows.get(key) ?? [0, 0];
      rows.set(key, [chromium + 1, h5i + Number(tried.get(name).passed)]);
    }
  }
  console.log('| file | Chromium passes | h5i passes of those | |\n|---|---|---|---|');
  for (const [file, [chromium, h5i]] of [...rows].sort()) console.log(`| ${file} | ${chromium} | ${h5i} | ${Math.floor(100 * h5i / chromium)}% |`);
}

const [step, ...words] = process.argv.slice(2);
await { prepare, run, inside, compare }[step](...words);
