import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { once } from 'node:events';

/**
 * Starts h5i cdp, or a Chromium, with a folder of its own for state.
 * @param {string} program a path; it is taken for Chromium if its name has "chrom" in it
 * @param {string[]} flags for h5i
 * @returns {Promise<{pid: number, endpoint: string, stop: () => Promise<void>, kill: () => void}>}
 */
export async function startBrowser(program, flags) {
  const home = mkdtempSync(`${tmpdir()}/h5i-cdp-`);
  const isChromium = basename(program).includes('chrom');
  const chromiumFlags = ['--no-sandbox', '--disable-gpu', '--disable-dev-shm-usage', '--remote-debugging-port=0', '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost', '--hide-scrollbars', `--user-data-dir=${home}`, 'about:blank'];
  const child = spawn(program, isChromium ? chromiumFlags : ['cdp', ...flags], { env: { ...process.env, H5I_HOME: home }, detached: true });
  const ended = once(child, 'exit');
  const kill = () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(isChromium ? -child.pid : child.pid, 'SIGINT');
  };
  const stop = async () => {
    kill();
    await ended;
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  };
  if (!isChromium) child.stderr.pipe(process.stderr);
  const lines = createInterface(isChromium ? child.stderr : child.stdout);
  const endpoint = await new Promise((resolve, reject) => {
    lines.on('line', line => line.includes('ws://') && resolve(line.slice(line.indexOf('ws://'))));
    lines.on('close', () => reject(new Error(`${program} did not start`)));
  });
  return { pid: child.pid, endpoint, stop, kill };
}
