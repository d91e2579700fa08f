import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import sharp from 'sharp';
import { z } from 'zod';
import { screenTask } from '../../activities/kinds/safety/steps/screen-task.ts';
import { modelSettings, modelVariables } from '../../activities/model/settings.ts';

/** What the server does with a request that the API would accept. */
export type Reply =
  | { json: unknown; stop_reason?: string }
  | { content: object[]; stop_reason: string }
  | { status: number; error_code?: string; headers?: Record<string, string> }
  | { raw: string }
  | 'truncated'
  | 'nonsense'
  | 'hang'
  | 'disconnect';

export const replies = {
  json: (json: unknown): Reply => ({ json }),
  text: (text: string): Reply => ({ content: [{ type: 'text', text, citations: null }], stop_reason: 'end_turn' }),
  calls: (...calls: [name: string, input?: unknown][]): Reply => ({
    content: calls.map(([name, input = {}]) => ({ type: 'tool_use', id: `toolu_${randomUUID()}`, name, input })),
    stop_reason: 'tool_use',
  }),
  rateLimited: (seconds: number | string): Reply => ({ status: 429, headers: { 'retry-after': String(seconds) } }),
  spendLimit: { status: 429, error_code: 'enforced_spend_limit_reached' },
  overloaded: { status: 529 },
  refusal: { content: [], stop_reason: 'refusal' },
  truncated: 'truncated',
  /** Has the requested types and enums, which is all that the API enforces. */
  nonsense: 'nonsense',
  hang: 'hang',
  disconnect: 'disconnect',
} as const satisfies Record<string, unknown>;

type Json = ReturnType<typeof JSON.parse>;

export interface ModelRequest {
  headers: Record<string, string | string[] | undefined>;
  body: Json;
  /** Why the API would have refused it. */
  problem?: string;
  asks(task: { system: string }): boolean;
}

const API_KEY = 'sk-ant-loopback';
const THINKING_TOKENS = 600;
const MEDIA_TOKENS = 1500;
const MEGABYTE = 1024 * 1024;

// Kept apart from the gateway's own table, so that a mistake there shows here.
const CURRENT = { effort: true, legacy_inputs: false, optional_thinking: false, thinks: true, cache_minimum: 0 };
const HAIKU_4_5 = { effort: false, legacy_inputs: true, optional_thinking: true, thinks: false, cache_minimum: 4096 };
const MODELS = new Map([
  ['claude-haiku-4-5', HAIKU_4_5],
  ['claude-haiku-4-5-20251001', HAIKU_4_5],
  ['claude-haiku-5-5', { ...CURRENT, optional_thinking: true }],
  ['claude-opus-4-8', { ...CURRENT, optional_thinking: true, thinks: false }],
  ...['sonnet-5', 'sonnet-5-5', 'sonnet-5-6', 'opus-5-5', 'opus-5-6', 'fable-5-1', 'fable-5-2'].map(
    (name) => [`claude-${name}`, CURRENT] as const,
  ),
]);

const ERROR_TYPES = {
  401: 'authentication_error',
  402: 'billing_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/** A stand-in for the Messages API on a loopback port, for the real SDK to talk to. */
export async function startAnthropicServer({ api_keys = [API_KEY], screens = false } = {}) {
  const requests: ModelRequest[] = [];
  const scripted: Reply[] = [];
  const cache = new Set<string>();
  let responder: ((request: ModelRequest) => Reply | Promise<Reply>) | undefined;

  const server = createServer((incoming, response) => {
    const write = (status: number, body: unknown, headers = {}) => {
      response.writeHead(status, { 'content-type': 'application/json', 'request-id': 'req_loopback', ...headers });
      response.end(JSON.stringify(body));
    };
    const fail = (status: number, message: string, error_code?: string, headers = {}) => {
      const type = ERROR_TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error');
      write(status, { type: 'error', error: { type, message, details: error_code && { error_code } } }, headers);
    };

    async function handle() {
      if (incoming.method !== 'POST' || incoming.url !== '/v1/messages') return fail(404, 'no such route');
      const raw = await readText(incoming);
      const body = JSON.parse(raw);
      const asks = (task) => blocksOf(body.system).some((block) => block.text.includes(task.system));
      const request: ModelRequest = { headers: incoming.headers, body, asks };
      // Screening runs beside every case, at a time of its own, so only a test of it hears of it.
      const aside = !screens && asks(screenTask);
      if (!aside) requests.push(request);

      const refusal = await refusalOf(request, raw, api_keys);
      if (refusal) {
        request.problem = refusal[1];
        return fail(...refusal);
      }
      const reply = aside ? replies.json({ findings: [] }) : (scripted.shift() ?? (await responder?.(request)));
      if (!reply) return fail(400, 'the test scripted no reply');
      if (reply === 'hang') return;
      if (reply === 'disconnect') return void response.destroy();
      if (typeof reply === 'object' && 'raw' in reply) return void response.end(reply.raw);
      if (typeof reply === 'object' && 'status' in reply) {
        // Real errors can quote the request, so callers must not pass their text on.
        return fail(reply.status, `failed on ${raw.slice(-2000)}`, reply.error_code, reply.headers);
      }
      write(200, messageFor(body, reply, cache));
    }
    handle().catch((error) => fail(400, String(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const variables = { ANTHROPIC_API_KEY: api_keys[0], ANTHROPIC_API_URL: url };
  return {
    url,
    variables,
    settings: modelSettings(z.object(modelVariables).parse(variables)),
    requests,
    /** One reply each for the next requests. */
    script: (...next: Reply[]) => void scripted.push(...next),
    /** Answers whenever no scripted reply is left. */
    respond: (answer: typeof responder) => void (responder = answer),
    reset() {
      requests.length = scripted.length = 0;
      cache.clear();
      responder = undefined;
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

export type AnthropicServer = Awaited<ReturnType<typeof startAnthropicServer>>;

const blocksOf = (content): Json[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
const messageBlocks = (body): Json[] => body.messages.flatMap((message) => blocksOf(message.content));
const firstBroken = (rules: Record<string, unknown>) => Object.keys(rules).find((problem) => rules[problem]);

async function refusalOf({ headers, body }, raw: string, api_keys: string[]): Promise<[number, string] | undefined> {
  if (!api_keys.some((key) => headers.authorization === `Bearer ${key}`)) return [401, 'invalid bearer token'];
  if (headers['anthropic-version'] !== '2026-10-21') return [400, 'unsupported anthropic-version'];
  if (Buffer.byteLength(raw) > 32 * MEGABYTE) return [413, 'request too large'];
  const model = MODELS.get(body.model);
  if (!model) return [404, 'unknown model'];

  const blocks = [...blocksOf(body.system), ...messageBlocks(body)];
  const media = blocks.filter((block) => block.type === 'image' || block.type === 'document');
  const images = media.filter((block) => block.type === 'image').length;
  const tools = body.tools ?? [];
  const schemas = [body.output_config?.format?.schema, ...tools.map((tool) => tool.strict && tool.input_schema)];
  const problem =
    firstBroken({
      'max_tokens is required': !(Number.isInteger(body.max_tokens) && body.max_tokens > 0),
      'messages must have content': !body.messages.length || body.messages.some((turn) => !turn.content?.length),
      'text must not be blank': blocks.some((block) => block.type === 'text' && !block.text.trim()),
      'text must be valid Unicode': blocks.some((block) => /\p{Surrogate}/u.test(block.text ?? '')),
      'sampling parameters are not supported': ['temperature', 'top_p', 'top_k'].some((name) => name in body),
      'prefill is not supported': !model.legacy_inputs && body.messages.at(-1)?.role === 'assistant',
      'budget_tokens is not supported': !model.legacy_inputs && body.thinking?.budget_tokens,
      'thinking cannot be disabled': !model.optional_thinking && body.thinking?.type === 'disabled',
      'forced tool choice is not supported':
        !model.optional_thinking && ['any', 'tool'].includes(body.tool_choice?.type),
      'effort is not supported': !model.effort && body.output_config?.effort,
      'too many cache breakpoints': [body, ...tools, ...blocks].filter((part) => part.cache_control).length > 4,
    }) ??
    transcriptProblem(body) ??
    schemaProblem(schemas.filter(Boolean)) ??
    (await Promise.all(media.map((block) => mediaProblem(block, images > 20 ? 2000 : 8000)))).find(Boolean);
  return problem ? [400, problem] : undefined;
}

/** Binds a turn's thinking to all that came before it. */
const signatureOf = ({ system, tools, messages }, turns = messages.length) =>
  createHash('sha256')
    .update(JSON.stringify([system, tools, messages.slice(0, turns)]))
    .digest('base64');

function transcriptProblem(body) {
  const ids = (turn, type, field) =>
    blocksOf(turn?.content).flatMap((block) => (block.type === type ? block[field] : []));
  const turns = [...body.messages, undefined];
  return firstBroken({
    'tool names must be unique and plain':
      new Set(body.tools?.map(({ name }) => /^[\w-]{1,64}$/.exec(name)?.[0]).filter(Boolean)).size !==
      (body.tools?.length ?? 0),
    'a tool needs an object schema': body.tools?.some((tool) => tool.input_schema?.type !== 'object'),
    'each tool_use needs its tool_result in the next message': turns.some(
      (turn, index) =>
        ids(turns[index - 1], 'tool_use', 'id').join() !== ids(turn, 'tool_result', 'tool_use_id').join(),
    ),
    'the conversation was changed before a thinking block': turns.some((turn, index) =>
      ids(turn, 'thinking', 'signature').some((signature) => signature !== signatureOf(body, index)),
    ),
  });
}

const resolve = (node, root) => (node.$ref === '#' ? root : node.$ref ? root.$defs[node.$ref.split('/').at(-1)] : node);

/** Every schema within a schema, with references followed. A cycle yields `{ recursive: true }`. */
function nodesOf(reference, root, ancestors: Json[] = []): Json[] {
  const node = resolve(reference, root);
  if (ancestors.includes(node)) return [{ recursive: true }];
  const children = [Object.values(node.properties ?? {}), node.items, node.anyOf, node.allOf].flat().filter(Boolean);
  return [node, ...children.flatMap((child) => nodesOf(child, root, [...ancestors, node]))];
}

function schemaProblem(schemas: Json[]) {
  const nodes = schemas.flatMap((schema) => nodesOf(schema, schema));
  const unsupported = ['oneOf', 'not', 'minimum', 'maximum', 'multipleOf', 'minLength', 'maxLength', 'maxItems'];
  const optional = (node) => Object.keys(node.properties ?? {}).filter((name) => !node.required?.includes(name));
  return firstBroken({
    'schema is recursive': nodes.some((node) => node.recursive),
    'schema has an unsupported keyword': nodes.some((node) => unsupported.some((keyword) => keyword in node)),
    'schema allows additional properties': nodes.some(
      (node) => node.type === 'object' && node.additionalProperties !== false,
    ),
    'schema has minItems above 1': nodes.some((node) => node.minItems > 1),
    'schema has too many unions': nodes.filter((node) => node.anyOf || Array.isArray(node.type)).length > 16,
    'schema has too many optional properties': nodes.flatMap(optional).length > 24,
  });
}

async function mediaProblem({ type, source }, longest_side: number) {
  const bytes = Buffer.from(source.data, 'base64');
  if (type === 'document') return bytes.subarray(0, 1024).includes('%PDF-') ? undefined : 'document is not a PDF';
  if (source.data.length > 10 * MEGABYTE) return 'image is too large';
  try {
    const { format, width, height } = await sharp(bytes).metadata();
    await sharp(bytes).resize(8, 8).raw().toBuffer();
    return firstBroken({
      'image type is not supported': !['jpeg', 'png', 'gif', 'webp'].includes(format),
      'image does not match its media type': source.media_type !== `image/${format}`,
      'image has too many pixels': Math.max(width, height) > longest_side,
    });
  } catch {
    return 'image cannot be decoded';
  }
}

function nonsenseFor(reference, root) {
  const node = resolve(reference, root);
  if (node.anyOf) return nonsenseFor(node.anyOf[0], root);
  if (node.enum || 'const' in node) return node.enum?.[0] ?? node.const;
  const type = [node.type].flat()[0];
  if (type === 'array') return [nonsenseFor(node.items, root)];
  if (type !== 'object') return { string: 'purple elephant', number: 987_654, integer: 987_654, boolean: false }[type];
  return Object.fromEntries(Object.entries(node.properties).map(([name, child]) => [name, nonsenseFor(child, root)]));
}

function contentFor(reply, schema) {
  const text = (value: string) => [{ type: 'text', text: value, citations: null }];
  if (reply === 'nonsense') return { content: text(JSON.stringify(nonsenseFor(schema, schema))) };
  if (reply === 'truncated') {
    return { content: text(JSON.stringify(nonsenseFor(schema, schema)).slice(0, -3)), stop_reason: 'max_tokens' };
  }
  return 'json' in reply ? { content: text(JSON.stringify(reply.json)), stop_reason: reply.stop_reason } : reply;
}

/** A rough count: four characters a token, and a flat rate for an image or a document. */
const tokensOf = (blocks: Json[]): number =>
  blocks.reduce((n, block) => n + (block.source ? MEDIA_TOKENS : Math.ceil(JSON.stringify(block).length / 4)), 0);

function messageFor(body, reply, cache: Set<string>) {
  const { thinks, cache_minimum } = MODELS.get(body.model) ?? CURRENT;
  const prompt = [...(body.tools ?? []), ...blocksOf(body.system), ...messageBlocks(body)];
  const prefix = prompt.slice(0, prompt.findLastIndex((block) => block.cache_control) + 1);
  const cached = tokensOf(prefix) >= cache_minimum ? tokensOf(prefix) : 0;
  const key = JSON.stringify([body.model, prefix]);
  const hit = cache.has(key);
  cache.add(key);

  const { content, stop_reason = 'end_turn' } = contentFor(reply, body.output_config?.format?.schema);
  const wanted = (thinks ? THINKING_TOKENS : 0) + tokensOf(content);
  const fits = wanted <= body.max_tokens;
  return {
    id: 'msg_loopback',
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [
      ...(thinks ? [{ type: 'thinking', thinking: '', signature: signatureOf(body) }] : []),
      ...(fits ? content : []),
    ],
    stop_reason: fits ? stop_reason : 'max_tokens',
    stop_details: stop_reason === 'refusal' ? { type: 'refusal', category: null, explanation: null } : null,
    usage: {
      input_tokens: tokensOf(prompt) - cached,
      output_tokens: Math.min(wanted, body.max_tokens),
      cache_creation_input_tokens: hit ? 0 : cached,
      cache_read_input_tokens: hit ? cached : 0,
    },
  };
}
