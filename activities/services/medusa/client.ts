import { z } from 'zod';
import { codeOf, NEVER_CONNECTED } from '../../connectors/capabilities/messaging.ts';
import { type Refused, refused } from '../../connectors/capabilities/operations.ts';
import { everyOne } from '../../connectors/capabilities/pages.ts';
import type { Db } from '../../db/database.ts';
import type { Mirror } from '../mirror/platform.ts';

export const MEDUSA = 'medusa';

/** One tenant's Medusa, which every part of the connector works on. */
export interface Medusa {
  db: Db;
  tenant_id: string;
  url: string;
  api_key: string;
  sales_channel_id: string | undefined;
  timeout_ms: number;
  mirror: Mirror;
}
export type Connection = Pick<Medusa, 'url' | 'api_key' | 'timeout_ms'>;

/** It holds a code, and never Medusa's text, which may name a customer. */
export class MedusaError extends Error {
  override readonly name = 'MedusaError';
  readonly code: string;

  constructor(code: string) {
    super(`No usable answer from Medusa (${code})`);
    this.code = code;
  }
}

/** Medusa has finished with the call, and said no. It may have done a part of it all the same. */
export class SaidNo extends MedusaError {
  readonly #words: string;

  constructor(status: number, words: string) {
    super(`HTTP_${status}`);
    this.#words = words;
  }

  /** For staff. */
  refusal(): Refused {
    return refused('refused_by_medusa', this.#words);
  }
}

/** True where the call was turned away before Medusa began on it. */
export const wasNotRun = (error: unknown): boolean =>
  error instanceof MedusaError &&
  !(error instanceof SaidNo) &&
  (/^HTTP_4\d\d$/.test(error.code) || NEVER_CONNECTED.test(error.code));

/** True where Medusa itself answered with an error, and not a proxy before it. */
export const isOwnError = (error: unknown): boolean =>
  error instanceof SaidNo || (error instanceof MedusaError && error.code === 'HTTP_MEDUSA_500');

/** True where nothing can still be running in Medusa. */
export const hasEnded = (error: unknown): boolean =>
  wasNotRun(error) || isOwnError(error) || (error instanceof MedusaError && error.code === 'HTTP_503');

export type Query = Record<string, string | number | string[] | undefined>;

const failure = z.object({ type: z.string(), message: z.string() });

export async function call<Answer>(
  { url, api_key, timeout_ms }: Connection,
  method: 'GET' | 'POST' | 'DELETE',
  path: string,
  answer: z.ZodType<Answer>,
  { query = {}, body }: { query?: Query; body?: object } = {},
): Promise<Answer> {
  const search = Object.entries(query).flatMap(([name, value = []]): [string, string][] =>
    Array.isArray(value) ? value.map((each) => [`${name}[]`, each]) : [[name, String(value)]],
  );
  const unanswered = (error: unknown): never => {
    throw new MedusaError(codeOf(error));
  };
  const response = await fetch(`${url}/admin/${path}?${new URLSearchParams(search).toString()}`, {
    method,
    redirect: 'manual',
    signal: AbortSignal.timeout(timeout_ms),
    headers: { authorization: `Basic ${btoa(`${api_key}:`)}`, 'content-type': 'application/json' },
    ...(body && { body: JSON.stringify(body) }),
  }).catch(unanswered);
  const said: unknown = await response
    .json()
    .catch((error: unknown) => (error instanceof SyntaxError ? null : unanswered(error)));

  const { status } = response;
  const own = failure.safeParse(said).data;
  if (own && [400, 404, 409, 422].includes(status)) throw new SaidNo(status, own.message);
  if (!response.ok) throw new MedusaError(own && status === 500 ? 'HTTP_MEDUSA_500' : `HTTP_${status}`);
  const parsed = answer.safeParse(said);
  if (!parsed.success) throw new MedusaError('UNEXPECTED');
  return parsed.data;
}

/** For a write whose result is read back afterwards. */
export const post = (medusa: Connection, path: string, body: object = {}): Promise<object> =>
  call(medusa, 'POST', path, z.object({}), { body, query: { fields: 'id' } });

export interface Listing<Node> {
  path: string;
  fields: string;
  answer: z.ZodType<Node[]>;
}

const PAGE_SIZE = 50;

/** By id unless the query says otherwise, so that what is added meanwhile comes last and shifts nothing. */
export async function* pagesOf<Node>(
  medusa: Connection,
  { path, fields, answer }: Listing<Node>,
  query: Query = {},
  offset = 0,
) {
  for (let is_full = true; is_full;) {
    const read_at = new Date();
    const nodes = await call(medusa, 'GET', path, answer, {
      query: { fields, order: 'id', limit: PAGE_SIZE, offset, ...query },
    });
    offset += nodes.length;
    is_full = nodes.length === PAGE_SIZE;
    if (nodes.length > 0) yield { nodes, read_at, offset };
  }
}

export const readAll = <Node>(medusa: Connection, listing: Listing<Node>, query: Query): Promise<Node[]> =>
  everyOne(pagesOf(medusa, listing, query));
