// An MCP server's process, and the thinnest client for it: the SDK's own checks would be most of a fast call.

import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';

interface Reply {
  id?: number;
  method?: string;
  error?: { message: string };
  result?: { isError?: boolean; content?: { text: string }[]; tools?: unknown[] };
}

export interface Launch {
  command: [string, ...string[]];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export class Stdio {
  readonly process: ChildProcessByStdio<Writable, Readable, null>;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private calls = 0;

  private constructor({ command: [program, ...args], cwd, env }: Launch) {
    this.process = spawn(program, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
    createInterface(this.process.stdout).on('line', (line) => {
      const reply = line.startsWith('{') ? (JSON.parse(line) as Reply) : {};
      if (reply.id !== undefined && !reply.method) this.waiting.get(reply.id)?.(reply);
    });
  }

  static async start(launch: Launch): Promise<Stdio> {
    const client = new Stdio(launch);
    await client.request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } });
    client.send({ method: 'notifications/initialized' });
    return client;
  }

  async request(method: string, params: object): Promise<NonNullable<Reply['result']>> {
    const id = ++this.calls;
    const { result, error } = await new Promise<Reply>((resolve) => {
      this.waiting.set(id, resolve);
      this.send({ id, method, params });
    });
    this.waiting.delete(id);
    if (!result) throw new Error(error?.message);
    return result;
  }

  /** A tool's error is thrown, so that it is never timed as an answer. */
  async call(name: string, args: object): Promise<string> {
    const { isError, content } = await this.request('tools/call', { name, arguments: args });
    const text = content?.map((block) => block.text).join('\n') ?? '';
    if (isError) throw new Error(text);
    return text;
  }

  async close(): Promise<void> {
    if (this.process.kill('SIGKILL')) await once(this.process, 'exit');
  }

  private send(message: object): void {
    this.process.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}
