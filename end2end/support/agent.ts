// An agent: the official MCP client, over HTTP.

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Server } from './server.ts';

export class Agent {
  readonly client = new Client({ name: 'relaybay-tests', version: '1' });

  static async connect(server: Server): Promise<Agent> {
    const agent = new Agent();
    const requestInit = { headers: { authorization: `Bearer ${server.cli('token')}` } };
    await agent.client.connect(new StreamableHTTPClientTransport(new URL('/mcp', server.url), { requestInit }));
    return agent;
  }

  /** The answer's text. A tool error is thrown. */
  async call(name: string, args: Record<string, unknown> = {}): Promise<string> {
    const result = await this.client.callTool({ name, arguments: args });
    const text = (result.content as { text: string }[]).map((block) => block.text).join('\n');
    if (result.isError) throw new Error(text);
    return text;
  }
}
