// Fingers and a pen. Each test must pass whether ENDPOINT is h5i's or Chromium's.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';

const { ENDPOINT, SITE } = process.env;
const browser = await chromium.connectOverCDP(ENDPOINT);
const context = await browser.newContext({ hasTouch: true });
context.setDefaultTimeout(120_000);
after(() => browser.close());

/**
 * Opens a page that keeps some events in its `log`.
 * @param {string} markup
 * @param {string} types of the events, with spaces between them
 */
async function open(markup, types) {
  const page = await context.newPage();
  await page.goto(SITE);
  await page.setContent(`<!doctype html><style>body { margin: 0 } div { width: 200px; height: 200px }</style>${markup}`);
  await page.evaluate(async types => {
    window.log = [];
    for (const type of types) addEventListener(type, event => log.push(event), { capture: true, passive: true });
    // Chromium takes input for what it has drawn.
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  }, types.split(' '));
  const session = await context.newCDPSession(page);
  return {
    page, session,
    touch: (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints }),
    /** Waits for an event, and gives all so far as their types and targets. */
    async logUpTo(last) {
      await page.waitForFunction(last => log.some(({ type }) => type === last), last);
      return page.evaluate(() => log.map(({ type, target }) => `${type} ${target.id}`).join(', '));
    },
  };
}

/** Drags a finger from the middle of the first box. */
async function swipe(touch, across, down) {
  await touch('touchStart', { x: 100, y: 100 });
  for (const share of [0.5, 1]) await touch('touchMove', { x: 100 + across * share, y: 100 + down * share });
  await touch('touchEnd');
}

test('only a context that asks for it has a touch screen', async () => {
  const signs = () => ['ontouchstart' in window, navigator.maxTouchPoints, matchMedia('(pointer: coarse) and (hover: none)').matches];
  const plain = await (await browser.newContext()).newPage();
  await plain.goto(SITE);
  assert.deepEqual(await plain.evaluate(signs), [false, 0, false]);
  assert.deepEqual(await (await open('', 'click')).page.evaluate(signs), [true, 1, true]);
});

test('a tap is a pointer, then a touch, then a mouse', async () => {
  const { page, logUpTo } = await open('<input id=a type=checkbox>',
    'pointerdown touchstart gotpointercapture pointerup lostpointercapture pointerout touchend mousemove mousedown focus mouseup click');
  await page.tap('#a');
  assert.equal(await logUpTo('click'), 'pointerdown a, touchstart a, gotpointercapture a, pointerup a, lostpointercapture a, ' +
    'pointerout a, touchend a, mousemove a, mousedown a, focus a, mouseup a, click a');
  assert.deepEqual(await page.evaluate(() => [a.checked, log.at(-1).pointerType]), [true, 'touch']);
});

test('a cancelled touch makes no click', async () => {
  const { page, logUpTo } = await open('<div id=a ontouchstart=event.preventDefault()></div><div id=b></div>', 'touchend click');
  await page.tap('#a');
  await page.tap('#b');
  assert.equal(await logUpTo('click'), 'touchend a, touchend b, click b');
});

test('a swipe scrolls only the way that touch-action allows', async () => {
  const pane = '<div id=a style="overflow: auto; touch-action: pan-y"><p id=b style="margin: 0; width: 900px; height: 900px"></div>';
  const { page, touch, logUpTo } = await open(pane, 'pointerup pointercancel click scrollend');
  await swipe(touch, -80, 0);
  assert.equal(await logUpTo('pointerup'), 'pointerup b');
  await swipe(touch, -20, -80);
  assert.equal(await logUpTo('scrollend'), 'pointerup b, pointercancel b, scrollend a');
  assert.deepEqual(await page.evaluate(() => [a.scrollLeft, a.scrollTop > 50]), [0, true]);
});

test('a swipe moves a slider', async () => {
  const { page, touch, logUpTo } = await open('<input id=a type=range style="margin: 0; width: 200px; height: 200px">', 'change');
  await swipe(touch, 150, 0);
  await logUpTo('change');
  assert.equal(await page.inputValue('#a'), '100');
});

test('two fingers', async () => {
  const { page, touch, logUpTo } = await open('<div id=a></div><div id=b></div>', 'pointerdown touchstart touchend touchcancel');
  const first = { id: 5, x: 10, y: 10 }, second = { id: 6, x: 10, y: 210 };
  await touch('touchStart', first);
  await touch('touchStart', first, second);
  await touch('touchEnd', first);
  await touch('touchCancel');
  assert.equal(await logUpTo('touchcancel'), 'pointerdown a, touchstart a, pointerdown b, touchstart b, touchend a, touchcancel b');
  const lists = await page.evaluate(() => log.map(event => event.isPrimary ??
    [event.touches, event.targetTouches, event.changedTouches].map(list => Array.from(list, each => each.identifier)).join('|')));
  assert.deepEqual(lists, [true, '5|5|5', false, '5,6|6|6', '6||5', '||6']);
});

test('a touch does not lead into a closed shadow tree', async () => {
  const { page, logUpTo } = await open('<div id=a></div>', 'touchend');
  await page.evaluate(() => {
    a.attachShadow({ mode: 'closed' }).innerHTML = '<p id=secret style="margin: 0; height: 200px">';
    addEventListener('touchstart', event => window.seen = event.touches[0].target.id);
  });
  await page.tap('#a');
  await logUpTo('touchend');
  assert.equal(await page.evaluate(() => seen), 'a');
});

test('a pen', async () => {
  const { page, session, logUpTo } = await open('<div id=a></div>', 'pointerdown mousedown click');
  const pen = { pointerType: 'pen', x: 50, y: 50, button: 'left', clickCount: 1, tiltX: 30, twist: 10 };
  await session.send('Input.dispatchMouseEvent', { ...pen, type: 'mousePressed', force: 0.25 });
  await session.send('Input.dispatchMouseEvent', { ...pen, type: 'mouseReleased' });
  assert.equal(await logUpTo('click'), 'pointerdown a, mousedown a, click a');
  assert.deepEqual(await page.evaluate(() => [log[0].pointerType, log[0].pressure, log[0].tiltX, log[0].twist]), ['pen', 0.25, 30, 10]);
});

test('touches that cannot be are refused', async () => {
  const { touch } = await open('', 'click');
  await assert.rejects(touch('touchStart'), /at least one touch point/);
  await assert.rejects(touch('touchStart', { x: 1, y: 1, force: 2 }), /force/);
  await assert.rejects(touch('touchStart', ...Array.from({ length: 17 }, (_, id) => ({ id, x: id, y: 1 }))), /maximum touch points/);
});
