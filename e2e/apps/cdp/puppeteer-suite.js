// Runs Puppeteer's own tests over CDP. suite.js has the commands.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ceiling, edit, install, main, ports } from './suite.js';

/** @param {string} path @returns {object} */
const readJSON = path => JSON.parse(fs.readFileSync(path, 'utf8'));

/** @param {string} work @param {string} from a folder of TypeScript @param {string} to */
function compile(work, from, to) {
  const typescript = createRequire(`${work}/`)('typescript');
  const compilerOptions = { module: 'commonjs', target: 'es2022', esModuleInterop: true };
  fs.cpSync(from, to, { recursive: true });
  for (const name of fs.readdirSync(from, { recursive: true }).filter(file => file.endsWith('.ts'))) {
    const { outputText } = typescript.transpileModule(fs.readFileSync(`${from}/${name}`, 'utf8'), { compilerOptions });
    fs.writeFileSync(`${to}/${name.replace(/ts$/, 'js')}`, outputText);
  }
}

/** @param {string} checkout @param {string} work */
function prepare(checkout, work) {
  fs.cpSync(`${checkout}/test`, `${work}/test`, { recursive: true });
  const { version } = readJSON(`${checkout}/packages/puppeteer-core/package.json`);
  const { devDependencies } = readJSON(`${checkout}/package.json`);
  const tools = ['mocha', 'expect', 'sinon', 'typescript'].map(name => [name, devDependencies[name]]);
  const libraries = ['test', 'packages/testserver'].flatMap(folder => Object.entries(readJSON(`${checkout}/${folder}/package.json`).dependencies));
  install(work, [['puppeteer', version], ...tools, ...libraries].map(pair => pair.join('@')));
  const server = `${work}/node_modules/@pptr/testserver`;
  fs.cpSync(`${checkout}/packages/testserver`, server, { recursive: true });
  edit(`${server}/src/index.ts`, text => ports.reduce((changed, port) => changed.replace('listen(0)', `listen(${port})`), text));
  compile(work, `${server}/src`, `${server}/lib`);
  compile(work, `${work}/test/src`, `${work}/test/build`);
}

/**
 * Each file has a process of its own, so that a hook that fails costs only that file.
 * @param {string} work @param {string} program @param {string} report @param {string[]} words files of tests; without any, all
 */
function run(work, program, report, words) {
  const build = `${work}/test/build`;
  const all = fs.readdirSync(build, { recursive: true }).filter(name => name.endsWith('.spec.js')).sort();
  const env = {
    ...process.env, BINARY: program, CEILING: JSON.stringify(ceiling(work)), HEADLESS: 'shell', TMPDIR: `${work}/tmp`,
    SSL_CERT_FILE: `${work}/node_modules/@pptr/testserver/cert.pem`,
  };
  const launcher = `${dirname(fileURLToPath(import.meta.url))}/puppeteer-launch.js`;
  const part = `${report}.part`;
  const flags = ['--exit', '--timeout', process.env.TIMEOUT ?? '10000', '--reporter', 'json', '--reporter-option', `output=${part}`];
  const tests = [];
  for (const file of words.length > 0 ? words : all) {
    const mocha = ['node_modules/mocha/bin/mocha.js', ...flags, '--require', launcher, '--require', `${build}/mocha-utils.js`, `${build}/${file}`];
    fs.writeFileSync(part, '{"passes": [], "failures": []}');
    spawnSync(process.execPath, mocha, { cwd: work, env, stdio: 'ignore' });
    const { passes, failures } = readJSON(part);
    console.log(`${file}: ${passes.length} passed, ${failures.length} failed`);
    tests.push({ file, passes, failures });
  }
  fs.rmSync(part);
  fs.writeFileSync(report, JSON.stringify(tests));
}

/** @param {{file: string, passes: object[], failures: object[]}[]} report @returns {import('./suite.js').Outcome[]} */
function outcomes(report) {
  return report.flatMap(({ file, passes, failures }) => {
    const describe = passed => test => ({ name: `${basename(file)} > ${test.fullTitle}`, file, passed, error: test.err.message ?? '' });
    // The first entry makes a file count even if none of its tests ran.
    return [{ name: file, file, passed: false, error: '' }, ...passes.map(describe(true)), ...failures.map(describe(false))];
  });
}

main({ prepare, run, outcomes });
