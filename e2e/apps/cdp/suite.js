// What the runners of a client's own tests share. Each has three commands:
//
//   prepare CHECKOUT WORK           copies the tests of a release's checkout, and installs that release
//   run WORK BROWSER [ARGUMENT...]  writes WORK/NAME.json, where NAME is that variable or the browser's; the arguments go to the test runner
//   compare CHROMIUM.json H5I.json  prints the table, and the tests that only Chromium passes
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { basename, resolve } from 'node:path';

/** @typedef {{name: string, file: string, passed: boolean, error: string}} Outcome */

/**
 * @typedef {object} Suite
 * @property {(checkout: string, work: string) => void} prepare
 * @property {(work: string, program: string, report: string, words: string[]) => void} run
 * @property {(report: object) => Outcome[]} outcomes
 */

/** @param {string} work @param {string[]} packages */
export function install(work, packages) {
  fs.writeFileSync(`${work}/package.json`, '{}');
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...packages], { cwd: work, stdio: 'inherit' });
}

/** h5i reaches a private address only on a port that is named, so the tests' servers are held to these: HTTP and HTTPS. */
export const ports = [8907, 8908];

/** @param {string} path @param {(text: string) => string} change */
export function edit(path, change) {
  fs.writeFileSync(path, change(fs.readFileSync(path, 'utf8')));
}

/** @param {string} work @returns {string[]} what lets h5i reach the tests' servers and files */
export function ceiling(work) {
  const servers = ['localhost', '127.0.0.1'].flatMap(host => ports.map(port => `${host}:${port}`));
  return ['--allow', servers.join(), '--uploads', work, '--downloads', `${work}/tmp`];
}

/** The tests take fixed ports and name other hosts, so they get a network of their own. @param {string[]} words */
function runInNamespace(words) {
  const inside = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh', process.execPath, process.argv[1], 'inside', ...words];
  process.exitCode = spawnSync('unshare', ['--user', '--map-root-user', '--net', ...inside], { stdio: 'inherit' }).status ?? 1;
}

/** @param {Outcome[]} reference @param {Outcome[]} ours */
function compare(reference, ours) {
  const tried = new Map(ours.map(outcome => [outcome.name, outcome]));
  const files = new Set(ours.map(outcome => outcome.file));
  const rows = new Map();
  for (const { name, file } of reference.filter(outcome => outcome.passed && files.has(outcome.file))) {
    const { passed, error } = tried.get(name) ?? { passed: false, error: 'not run' };
    if (!passed) console.error(`${name}: ${error.replace(/\x1b\[\d+m/g, '').replace(/\s+/g, ' ').slice(0, 300)}`);
    for (const key of [file, 'all']) {
      const [chromium, h5i] = rows.get(key) ?? [0, 0];
      rows.set(key, [chromium + 1, h5i + Number(passed)]);
    }
  }
  console.log('| file | Chromium passes | h5i passes of those | |\n|---|---|---|---|');
  for (const [file, [chromium, h5i]] of [...rows].sort()) console.log(`| ${file} | ${chromium} | ${h5i} | ${Math.floor(100 * h5i / chromium)}% |`);
}

/** @param {Suite} suite */
export function main(suite) {
  const [step, ...words] = process.argv.slice(2);
  if (step === 'prepare' && words.length === 2) {
    suite.prepare(resolve(words[0]), resolve(words[1]));
  } else if (step === 'run' && words.length >= 2) {
    runInNamespace(words);
  } else if (step === 'inside') {
    const [folder, program, ...rest] = words;
    const work = resolve(folder);
    fs.mkdirSync(`${work}/tmp`, { recursive: true });
    suite.run(work, program, `${work}/${process.env.NAME ?? basename(program)}.json`, rest);
  } else if (step === 'compare' && words.length === 2) {
    const [reference, ours] = words.map(path => suite.outcomes(JSON.parse(fs.readFileSync(path, 'utf8'))));
    compare(reference, ours);
  } else {
    console.error('usage: prepare CHECKOUT WORK | run WORK BROWSER [ARGUMENT...] | compare CHROMIUM.json H5I.json');
    process.exitCode = 2;
  }
}
