// Each test must pass whether ENDPOINT is h5i's or Chromium's. FOLDER is one that the browser may read and write.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';

const { ENDPOINT, SITE, FOLDER } = process.env;
const browser = await chromium.connectOverCDP(ENDPOINT);
const shared = await browser.newContext();
shared.setDefaultTimeout(120_000);
const page = await shared.newPage();
after(() => browser.close());
const shows = text => page.getByTestId('out').filter({ hasText: text }).waitFor();

test('locators and waiting', async () => {
  const response = await page.goto(SITE);
  assert.equal(response.status(), 200);
  assert.equal(await page.title(), 'Shop');
  await page.getByRole('listitem').filter({ hasText: 'Apple' }).getByRole('button').click();
  assert.deepEqual(await page.getByRole('listitem').allInnerTexts(), ['Pear Remove']);
  await page.getByRole('button', { name: 'Later' }).click();
  assert.equal(await page.locator('#out b').textContent(), 'late');
  assert.match(await page.locator('body').ariaSnapshot(), /- heading "Shop" \[level=1\]/);
});

test('a form, a redirect and the history', async () => {
  const response = await page.goto(`${SITE}/moved`);
  assert.equal(response.request().redirectedFrom().url(), `${SITE}/moved`);
  await page.getByLabel('Name').fill('Zoë');
  await page.getByLabel('Name').press('x');
  await page.getByLabel('Gift').check();
  await page.getByLabel('Size').selectOption('L');
  const [posted] = await Promise.all([page.waitForResponse('**/echo'), page.getByRole('button').click()]);
  assert.equal(await posted.text(), 'name=Zo%C3%ABx&gift=on&size=L');
  await page.waitForURL('**/echo');
  await page.goBack();
  assert.equal(page.url(), `${SITE}/form`);
});

test('frames', async () => {
  await page.goto(`${SITE}/frames`);
  await page.frameLocator('iframe').getByLabel('Name').fill('inside');
  await page.frameLocator('iframe').getByRole('button').click();
  await page.frame('inner').waitForURL('**/echo');
  assert.equal(await page.frame('inner').innerText('body'), 'name=inside&size=S');
});

test('popups and dialogs', async () => {
  await page.goto(SITE);
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.click('#popup')]);
  await popup.waitForLoadState();
  assert.equal(await popup.title(), 'Popup');
  await Promise.all([popup.waitForEvent('close'), popup.evaluate(() => void setTimeout(() => document.querySelector('button').click()))]);
  await shows('from popup');
  page.once('dialog', dialog => dialog.accept(`${dialog.message()} ${dialog.defaultValue()}`));
  await page.click('#ask');
  await shows('Name? nobody');
});

test('a popup has a size of its own', async () => {
  const size = shown => shown.evaluate(() => `${innerWidth}x${innerHeight}`);
  await page.goto(SITE);
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void open('/', '', 'width=600,height=300'))]);
  await popup.waitForLoadState();
  assert.deepEqual(popup.viewportSize(), { width: 600, height: 300 });
  assert.deepEqual([await size(popup), await size(page)], ['600x300', '1280x720']);
  await popup.setViewportSize({ width: 500, height: 400 });
  const later = await shared.newPage();
  assert.deepEqual([await size(popup), await size(page)], ['500x400', '1280x720']);
  await later.close();
  await popup.close();
});

test('routing', async () => {
  for (const [handle, expected] of [
    [route => route.fulfill({ body: 'made up' }), 'made up'],
    [route => route.abort(), 'failed'],
    [route => route.continue({ url: `${SITE}/echo`, method: 'POST', postData: 'rewritten' }), 'rewritten'],
    [route => route.continue(), 'from the server'],
  ]) {
    await page.route('**/api', handle, { times: 1 });
    await page.click('#load');
    await shows(expected);
  }
});

test('downloads and uploads', async () => {
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#file')]);
  assert.equal(download.suggestedFilename(), 'report.csv');
  await download.saveAs(`${FOLDER}/saved.csv`);
  assert.equal(fs.readFileSync(`${FOLDER}/saved.csv`, 'utf8'), 'a,b\n');
  await page.goto(`${SITE}/upload`);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#file')]);
  await chooser.setFiles(`${FOLDER}/saved.csv`);
  await page.click('#send');
  assert.match(await page.innerText('pre'), /filename="saved.csv"[^]*a,b/);
});

test('dragging', async () => {
  await page.goto(`${SITE}/drag`);
  await page.dragAndDrop('#card', '#bin');
  assert.equal(await page.innerText('#bin'), 'card');
});

test('bindings, init scripts, the console and isolated worlds', async () => {
  await page.exposeFunction('twice', n => 2 * n);
  await page.addInitScript(() => { window.early = document.body; Element.prototype.getAttribute = () => 'spoiled'; });
  await page.goto(SITE);
  assert.deepEqual(await page.evaluate(async () => [await twice(21), early, 1n, new Date(0)]), [42, null, 1n, new Date(0)]);
  assert.equal(await page.getAttribute('#file', 'href'), '/report');
  const [message] = await Promise.all([page.waitForEvent('console'), page.evaluate(() => console.warn('count', 3))]);
  assert.deepEqual([message.type(), message.text()], ['warning', 'count 3']);
  await assert.rejects(page.evaluate(() => { throw new RangeError('too far'); }), /RangeError: too far/);
});

test('screenshots', async () => {
  await page.goto(`${SITE}/green`);
  const png = await page.screenshot({ fullPage: true });
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [1280, 2000]);
  fs.writeFileSync(`${FOLDER}/playwright.png`, png);
});

test('storage state, and what a context emulates', async () => {
  await page.goto(`${SITE}/login`);
  const storageState = await shared.storageState();
  assert.deepEqual(storageState.origins, [{ origin: SITE, localStorage: [{ name: 'theme', value: 'dark' }] }]);
  const other = await browser.newContext({
    storageState, locale: 'de-DE', timezoneId: 'Asia/Tokyo', userAgent: 'tester', colorScheme: 'dark', viewport: { width: 500, height: 400 },
    extraHTTPHeaders: { 'x-extra': 'yes' }, httpCredentials: { username: 'ada', password: 'sesame' },
  });
  other.setDefaultTimeout(120_000);
  const tab = await other.newPage();
  const headers = await (await tab.goto(`${SITE}/headers`)).json();
  assert.deepEqual([headers.cookie, headers['user-agent'], headers['x-extra']], ['user=ada', 'tester', 'yes']);
  assert.deepEqual(
    await tab.evaluate(() => [localStorage.theme, navigator.language, new Date(0).getHours(), innerWidth, matchMedia('(prefers-color-scheme: dark)').matches]),
    ['dark', 'de-DE', 9, 500, true]);
  assert.equal((await tab.goto(`${SITE}/private`)).status(), 200);
  await other.clearCookies();
  assert.deepEqual(await other.cookies(), []);
  assert.equal((await shared.cookies())[0].httpOnly, true);
  await other.close();
});
