// Has Playwright's own MCP server log in to Django's admin and add a user, on h5i: node django-mcp.js ORIGIN
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const origin = new URL(process.argv[2]);
const h5i = spawn('h5i', ['cdp', '--allow', origin.host], { stdio: ['ignore', 'pipe', 'inherit'] });
const client = new Client({ name: 'test', version: '1' });

async function call(name, parameters = {}) {
  const result = await client.callTool({ name: `browser_${name}`, arguments: parameters }, { timeout: 180_000 });
  const text = result.content.map(part => part.text).join('\n');
  assert.ok(!result.isError, text);
  return text;
}

// As an agent does, it finds each element in the latest snapshot.
async function act(name, line, parameters) {
  const snapshot = await call('snapshot');
  const ref = snapshot.split('\n').find(text => text.includes(line))?.match(/\[ref=(\w+)\]/)?.[1];
  assert.ok(ref, `no ${line} in ${snapshot}`);
  await call(name, { element: line, target: ref, ...parameters });
}

try {
  const [endpoint] = await once(createInterface(h5i.stdout), 'line');
  const server = new URL('../node_modules/@playwright/mcp/cli.js', import.meta.url).pathname;
  await client.connect(new StdioClientTransport({
    command: process.execPath, args: [server, '--cdp-endpoint', endpoint, '--timeout-action', '120000', '--timeout-navigation', '120000'],
  }));
  await call('navigate', { url: `${origin}admin/` });
  await act('type', 'textbox "Username:"', { text: 'root' });
  await act('type', 'textbox "Password:"', { text: process.env.H5I_SECRET_ADMIN, submit: true });
  await act('click', 'link "Users"');
  await act('click', 'link "Add user"');
  await act('type', 'textbox "Username:"', { text: 'grace' });
  await act('type', 'textbox "Password:"', { text: process.env.H5I_SECRET_NEW });
  await act('type', 'textbox "Password confirmation:"', { text: process.env.H5I_SECRET_NEW });
  await act('click', 'button "Save"');
  console.log(await call('snapshot'));
} finally {
  await client.close();
  h5i.kill('SIGINT');
}
