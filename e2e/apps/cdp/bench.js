// Runs one Playwright script on each browser in turn: node bench.js FOLDER PAGES ROUNDS BROWSER...
// It visits the first PAGES files of FOLDER/library, and reads each one's heading with a locator.
import fs from 'node:fs';
import http from 'node:http';
import { once } from 'node:events';
import { chromium } from 'playwright-core';
import { startBrowser } from './browsers.js';

const [folder, count, rounds, ...programs] = process.argv.slice(2);
const pages = fs.readdirSync(`${folder}/library`).filter(name => name.endsWith('.html')).sort().slice(0, Number(count));
const types = { html: 'text/html', css: 'text/css', js: 'text/javascript', svg: 'image/svg+xml', png: 'image/png' };
const server = http.createServer((request, response) => {
  const path = new URL(request.url, 'http://site').pathname;
  fs.readFile(folder + path, (error, content) => {
    response.writeHead(error ? 404 : 200, { 'content-type': types[path.split('.').pop()] ?? 'text/plain', 'cache-control': 'max-age=600' }).end(content);
  });
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const host = `127.0.0.1:${server.address().port}`;

/** @param {string} path @returns {string} nothing, of a process that has gone */
function read(path) {
  try { return fs.readFileSync(path, 'utf8'); } catch { return ''; }
}

/** @param {number|string} pid @returns {{megabytes: number, cpu: number}} the PSS and CPU seconds of a process and all below it */
function measure(pid) {
  const times = read(`/proc/${pid}/stat`).split(') ').pop().split(' ').slice(11, 15);
  const total = { megabytes: (read(`/proc/${pid}/smaps_rollup`).match(/^Pss: +(\d+)/m)?.[1] ?? 0) / 1024, cpu: times.reduce((sum, ticks) => sum + ticks / 100, 0) };
  let tasks = [];
  try { tasks = fs.readdirSync(`/proc/${pid}/task`); } catch { /* it has gone */ }
  for (const child of tasks.flatMap(task => read(`/proc/${pid}/task/${task}/children`).split(' ').filter(Boolean))) {
    const below = measure(child);
    total.megabytes += below.megabytes;
    total.cpu += below.cpu;
  }
  return total;
}

console.log('| browser | seconds | its CPU seconds | peak MB |\n|---|---|---|---|');
let expected;
for (let round = 0; round < Number(rounds); round++) {
  for (const program of programs) {
    const started = await startBrowser(program, ['--allow', host]);
    let peak = 0;
    const sampling = setInterval(() => { peak = Math.max(peak, measure(started.pid).megabytes); }, 200);
    const began = performance.now();
    const browser = await chromium.connectOverCDP(started.endpoint);
    const page = browser.contexts()[0].pages()[0];
    page.setDefaultTimeout(120_000);
    await page.setViewportSize({ width: 1280, height: 720 });
    const headings = [];
    for (const name of pages) {
      await page.goto(`http://${host}/library/${name}`);
      headings.push(await page.locator('h1').first().textContent());
    }
    const seconds = (performance.now() - began) / 1000;
    clearInterval(sampling);
    console.log(`| ${program} | ${seconds.toFixed(1)} | ${measure(started.pid).cpu.toFixed(1)} | ${peak.toFixed(0)} |`);
    await browser.close();
    await started.stop();
    expected ??= headings.join('\n');
    if (headings.join('\n') !== expected) throw new Error('the browsers read different headings');
  }
}
server.close();
