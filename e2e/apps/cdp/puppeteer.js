// Each test must pass whether ENDPOINT is h5i's or Chromium's. FOLDER is one that the browser may read and write.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import puppeteer from 'puppeteer-core';

const { ENDPOINT, SITE, FOLDER } = process.env;
const browser = await puppeteer.connect({ browserWSEndpoint: ENDPOINT });
const context = await browser.createBrowserContext({ downloadBehavior: { policy: 'allow', downloadPath: `${FOLDER}/puppeteer` } });
const page = await context.newPage();
page.setDefaultTimeout(120_000);
after(async () => { await context.close(); await browser.disconnect(); });
const shows = text => page.waitForFunction(wanted => document.querySelector('#out').textContent === wanted, {}, text);
const next = event => new Promise(resolve => page.once(event, resolve));
const text = where => where.$eval('body', body => body.innerText);

test('locators and waiting', async () => {
  assert.equal((await page.goto(SITE, { waitUntil: 'networkidle0' })).status(), 200);
  await page.locator('::-p-aria([name="Later"][role="button"])').click();
  await page.waitForSelector('#out b', { visible: true });
  await page.locator('li::-p-text(Apple) button').click();
  assert.deepEqual(await page.$$eval('li', items => items.map(item => item.innerText)), ['Pear Remove']);
  const tree = await page.accessibility.snapshot();
  assert.deepEqual([tree.name, tree.children[0].role, tree.children[0].name], ['Shop', 'heading', 'Shop']);
});

test('a form, a redirect and the history', async () => {
  assert.equal((await page.goto(`${SITE}/moved`)).request().redirectChain().length, 1);
  await page.type('#name', 'Zoë!');
  await page.keyboard.press('Backspace');
  await page.click('#gift');
  await page.select('#size', 'L');
  const [response] = await Promise.all([page.waitForNavigation(), page.click('#send')]);
  assert.equal(await response.text(), 'name=Zo%C3%AB&gift=on&size=L');
  await page.goBack();
  assert.equal(await page.title(), 'Order');
});

test('frames', async () => {
  await page.goto(`${SITE}/frames`);
  const frame = await (await page.$('iframe')).contentFrame();
  await frame.type('#name', 'inside');
  await Promise.all([frame.waitForNavigation(), frame.click('#send')]);
  assert.equal(await text(frame), 'name=inside&size=S');
});

test('a page frames itself once', async () => {
  await page.goto(`${SITE}/green`);
  await page.evaluate(() => new Promise(onload => document.body.append(Object.assign(document.createElement('iframe'), { src: location.href, onload }))));
  assert.deepEqual(page.frames().map(frame => frame.url()), [`${SITE}/green`, `${SITE}/green`]);
});

test('an empty page shares its origin with the frames that it writes', async () => {
  await page.goto('about:blank');
  await page.setContent('<iframe srcdoc="<script>top.reached = true</script>"></iframe>');
  assert.equal(await page.evaluate(() => window.reached), true);
});

test('a click scrolls to what is below the viewport', async () => {
  await page.setContent('<!doctype html><button style="margin:3000px 0" aria-keyshortcuts=b onclick="this.textContent = `hit`">far</button>');
  await page.click('button');
  assert.equal(await text(page), 'hit');
  assert.equal((await page.accessibility.snapshot()).children[0].keyshortcuts, 'b');
});

test('a custom element has the ARIA defaults that it set', async () => {
  await page.setContent('<!doctype html><save-button>save</save-button>');
  await page.evaluate(() => customElements.define('save-button', class extends HTMLElement {
    constructor() {
      super();
      Object.assign(this.attachInternals(), { role: 'button', ariaKeyShortcuts: 's' });
    }
  }));
  assert.equal((await page.accessibility.snapshot()).children[0].keyshortcuts, 's');
});

test('an error has its own message, without the stack', async () => {
  await assert.rejects(page.evaluate(() => (function inner() { throw new Error('two\nlines'); })()), { message: 'two\nlines' });
});

test('waiting for a target gives the page', async () => {
  const [target] = await Promise.all([context.waitForTarget(candidate => candidate.url() === `${SITE}/form`), page.goto(`${SITE}/form`)]);
  assert.equal(await target.page(), page);
});

test('a reload asks whether the page has changed, unless the cache is off', async () => {
  await page.goto(`${SITE}/kept`);
  const confirmed = await page.reload();
  assert.deepEqual([confirmed.status(), confirmed.fromCache()], [304, false]);
  await page.setCacheEnabled(false);
  assert.equal((await page.reload()).status(), 200);
  await page.setCacheEnabled(true);
});

test('popups and dialogs', async () => {
  await page.goto(SITE);
  const [popup] = await Promise.all([next('popup'), page.click('#popup')]);
  await popup.waitForSelector('button');
  await popup.evaluate(() => void setTimeout(() => document.querySelector('button').click()));
  await shows('from popup');
  page.once('dialog', dialog => dialog.accept(`${dialog.message()} ${dialog.defaultValue()}`));
  await page.click('#ask');
  await shows('Name? nobody');
});

test('routing', async () => {
  await page.setRequestInterception(true);
  for (const [handle, expected] of [
    [request => request.respond({ body: 'made up' }), 'made up'],
    [request => request.abort(), 'failed'],
    [request => request.continue({ url: `${SITE}/echo`, method: 'POST', postData: 'rewritten' }), 'rewritten'],
  ]) {
    page.removeAllListeners('request').on('request', request => request.url().endsWith('/api') ? handle(request) : request.continue());
    await page.click('#load');
    await shows(expected);
  }
  page.removeAllListeners('request');
  await page.setRequestInterception(false);
});

test('downloads and uploads', async () => {
  await page.click('#file');
  const saved = `${FOLDER}/puppeteer/report.csv`;
  while (!fs.existsSync(saved) || fs.readFileSync(saved, 'utf8') !== 'a,b\n') await new Promise(resolve => setTimeout(resolve, 20));
  await page.goto(`${SITE}/upload`);
  await (await page.$('#file')).uploadFile(saved);
  await Promise.all([page.waitForNavigation(), page.click('#send')]);
  assert.match(await text(page), /filename="report.csv"[^]*a,b/);
});

test('cookies, bindings and a password', async () => {
  await page.goto(`${SITE}/login`);
  await context.setCookie({ name: 'lang', value: 'de', domain: '127.0.0.1' });
  assert.deepEqual((await context.cookies()).map(cookie => cookie.name).sort(), ['lang', 'user']);
  await page.exposeFunction('twice', n => 2 * n);
  assert.deepEqual(await page.evaluate(async () => [document.cookie, localStorage.theme, await twice(21)]), ['lang=de', 'dark', 42]);
  await page.authenticate({ username: 'ada', password: 'sesame' });
  await page.goto(`${SITE}/private`);
  assert.equal(await text(page), 'welcome');
});

test('screenshots, the screencast and a snapshot of the DOM', async () => {
  await page.goto(`${SITE}/green`);
  await page.screenshot({ path: `${FOLDER}/puppeteer.png` });
  const session = await page.createCDPSession();
  const frame = new Promise(resolve => session.once('Page.screencastFrame', resolve));
  await session.send('Page.startScreencast', { format: 'png' });
  assert.equal(Buffer.from((await frame).data, 'base64').toString('latin1', 1, 4), 'PNG');
  const { documents, strings } = await session.send('DOMSnapshot.captureSnapshot', { computedStyles: ['background-color'] });
  assert.ok(documents[0].layout.styles.some(([color]) => strings[color] === 'rgb(0, 255, 0)'));
});
