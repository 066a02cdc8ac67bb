// Loaded before Puppeteer's own tests: where they would launch Chrome, they connect to a new browser of the kind in BINARY.
import { createRequire } from 'node:module';
import { startBrowser } from './browsers.js';

const puppeteer = createRequire(`${process.cwd()}/`)('puppeteer').default;

/** @param {object} options of launch; those that connect has too are kept */
puppeteer.launch = async ({ acceptInsecureCerts, defaultViewport, downloadBehavior, protocolTimeout, targetFilter } = {}) => {
  const started = await startBrowser(process.env.BINARY, JSON.parse(process.env.CEILING));
  process.once('exit', started.kill);
  const browser = await puppeteer.connect({
    browserWSEndpoint: started.endpoint, acceptInsecureCerts, defaultViewport, downloadBehavior, protocolTimeout, targetFilter,
  });
  browser.close = async () => {
    await browser.disconnect();
    await started.stop();
  };
  return browser;
};
