// The model behind the real clients, scripted by the test: it holds each request until the test answers it.
// It speaks the Messages API to Claude Code and the Responses API to Codex, on loopback.

import { EventEmitter, on, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

type Reply = { text: string } | { tool: string; input: object };
type Event = { type: string } & Record<string, unknown>;

export interface Request {
  /** All that the model was sent. */
  body: string;
  reply(reply: Reply): void;
}

function messagesEvents(reply: Reply, id: string): Event[] {
  const [content_block, delta, stop_reason] =
    'text' in reply
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: reply.text }, 'end_turn']
      : [
          { type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
          'tool_use',
        ];
  const usage = { input_tokens: 100, output_tokens: 20 };
  return [
    { type: 'message_start', message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
}

function responsesEvents(reply: Reply, id: string): Event[] {
  // Codex addresses an MCP tool by its server's namespace and its bare name.
  const [, namespace, name] = 'tool' in reply ? (/^(mcp__.+?)__(.+)$/.exec(reply.tool) ?? [undefined, undefined, reply.tool]) : [];
  const item =
    'text' in reply
      ? { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: reply.text }] }
      : { type: 'function_call', call_id: `call_${id}`, namespace, name, arguments: JSON.stringify(reply.input) };
  return [
    { type: 'response.created', response: { id: `resp_${id}` } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: `resp_${id}`, usage: { input_tokens: 100, output_tokens: 20, total_tokens: 120 } } },
  ];
}

export class Model {
  private readonly server = createServer((request, response) => void this.receive(request, response));
  /** Emits each request under its API key, which tells the agents apart. */
  private readonly requests = new EventEmitter();
  private count = 0;

  async start(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  /** The requests that are made with `key` from now on. */
  requestsOf(key: string): AsyncIterator<Request[], never> {
    return on(this.requests, key) as AsyncIterator<Request[], never>;
  }

  private async receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [body, path, id] = [await text(request), request.url?.split('?')[0], `${++this.count}`];
    const events = { '/v1/messages': messagesEvents, '/v1/responses': responsesEvents }[path ?? ''];
    if (!events || request.method !== 'POST') return void response.writeHead(404).end();

    const reply = (answer: Reply): void => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(events(answer, id).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
    };
    // The clients also ask for such things as a session's title.
    const { tools } = JSON.parse(body) as { tools?: unknown[] };
    const aside = events === messagesEvents ? !tools?.length : request.headers['x-codex-turn-metadata']?.includes('thread_title');
    if (aside) return reply({ text: 'ok' });

    const key = request.headers['x-api-key'] ?? request.headers.authorization?.replace('Bearer ', '');
    this.requests.emit(String(key), { body, reply });
  }
}
