// A reverse proxy on loopback.

import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

export async function proxy(target: string, added: Record<string, string> = {}): Promise<{ port: number; close: () => void }> {
  const server = createServer((asked, answer) => {
    const onward = request(`${target}${asked.url ?? ''}`, { method: asked.method, headers: { ...asked.headers, ...added } }, (got) => {
      got.pipe(answer.writeHead(got.statusCode ?? 502, got.headers));
    });
    asked.pipe(onward.on('error', () => answer.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() };
}
