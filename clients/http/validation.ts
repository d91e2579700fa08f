import type { FastifyRequest, FastifySchemaCompiler, RouteOptions } from 'fastify';
import { z } from 'zod';
import { pageQuery } from '../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../policy/contracts/parse.ts';
import { ignoring, strictly } from '../../policy/contracts/strict.ts';
import { LIMITS } from '../../policy/limits.ts';
import { refuseField } from '../../policy/refusal.ts';

const DEEPEST = 12;
const LONGEST = Math.max(LIMITS.lines_per_order, LIMITS.items_per_return, LIMITS.entries_per_decision);

export const validate: FastifySchemaCompiler<z.ZodType> =
  ({ schema }) =>
  (input: unknown) => {
    try {
      refuseOversized(input, []);
      return { value: parseOrRefuse(schema, input) };
    } catch (error) {
      return { error: error as Error };
    }
  };

const NO_FIELDS = z.strictObject({});

/** A dropped field would be a fact that the caller believes we know, so every /v1 route refuses what it does not read. */
export function refuseUnknownFields(route: RouteOptions): void {
  if (!route.url.startsWith('/v1/')) return;
  const { body, querystring = NO_FIELDS, response } = (route.schema ?? {}) as RouteSchemas;
  const lists = response?.[200] instanceof z.ZodObject && 'next_cursor' in response[200].shape;
  const is_unpaged = lists && querystring instanceof z.ZodObject && !('cursor' in querystring.shape);
  const query = is_unpaged ? ignoring(querystring, pageQuery, 'this list comes in one page') : querystring;
  route.schema = { ...route.schema, querystring: strictly(query), ...(body && { body: strictly(body) }) };
  if (!body) route.preValidation = [route.preValidation ?? [], refuseAnyField].flat();
}

interface RouteSchemas {
  body?: z.ZodType;
  querystring?: z.ZodType;
  response?: Record<number, unknown>;
}

/** Not a schema, which OpenAPI would show as a body that must be sent. */
async function refuseAnyField({ body }: FastifyRequest): Promise<void> {
  if (body && !Buffer.isBuffer(body)) parseOrRefuse(NO_FIELDS, body);
}

/** The body of a PUT, which takes what a GET gave. */
export const puttable = <Input extends z.ZodObject>(input: Input, view: z.ZodObject) =>
  ignoring(input, view, 'it is only read, and taken so that a record can be sent back');

/** zod looks at every element before it counts them, so a huge list is turned away before it gets there. */
function refuseOversized(value: unknown, path: string[]): void {
  if (typeof value !== 'object' || value === null) return;
  const refuse = (cause: string) => refuseField(path.join('.') || 'body', cause);
  if (path.length > DEEPEST) throw refuse(`is nested more than ${DEEPEST} deep`);
  if ((Array.isArray(value) ? value : Object.keys(value)).length > LONGEST)
    throw refuse(`has more than ${LONGEST} entries`);
  for (const [key, inner] of Object.entries(value)) refuseOversized(inner, [...path, key]);
}
