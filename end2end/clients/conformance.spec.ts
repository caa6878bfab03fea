// The scenarios of MCP's conformance suite that fit any server.

import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '../support/fixtures.ts';
import { proxy } from '../support/proxy.ts';

// The suite needs a newer Node than the other tests, and cannot send a token.
const NODE = join(import.meta.dirname, `node_modules/node-linux-${process.arch}/bin/node`);
const SUITE = join(import.meta.dirname, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');

for (const scenario of ['server-initialize', 'ping', 'tools-list', 'resources-list', 'server-sse-multiple-streams', 'dns-rebinding-protection']) {
  test(`conformance: ${scenario}`, async ({ server }) => {
    const { port, close } = await proxy(server.url, { authorization: `Bearer ${server.cli('token')}` });
    const args = [SUITE, 'server', '--url', `http://localhost:${port}/mcp`, '--scenario', scenario];
    const { stdout } = await promisify(execFile)(NODE, args, { cwd: server.root, env: server.env }).finally(close);
    expect(stdout).toMatch(/Passed: (\d+)\/\1, 0 failed/);
  });
}
