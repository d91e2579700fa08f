import type { FastifyReply, FastifyRequest, FastifySchema, HTTPMethods } from 'fastify';
import type { z } from 'zod';
import type { Permission } from '../../policy/staff/permissions.ts';
import { type Api, type HttpServices, idParams, replyWithCase, returnsCase } from './api.ts';

type Parsed<Params, Query, Body> = FastifyRequest & {
  params: z.output<Params>;
  query: z.output<Query>;
  body: z.output<Body>;
};

/** A path that has `:id` needs no `params`. `response` is for more answers than the one that it `returns`. */
interface Route<Params, Query, Body, Returns, Result = z.output<Returns>> {
  description?: string;
  params?: Params;
  query?: Query;
  body?: Body;
  returns?: Returns;
  response?: FastifySchema['response'];
  handle: (request: Parsed<Params, Query, Body>, reply: FastifyReply) => Promise<NoInfer<Result>>;
}

/** Adds routes for staff and their systems, under one heading of the API's docs. */
export function routesOf(api: Api, services: HttpServices, tag: string) {
  const routeBy =
    (method: HTTPMethods) =>
    <Params = typeof idParams, Query = unknown, Body = unknown, Returns = z.ZodUnknown>(
      url: string,
      permission: Permission,
      summary: string,
      { handle, query, returns, ...schema }: Route<Params, Query, Body, Returns>,
    ): void =>
      void api.route({
        method,
        url,
        config: { permission },
        schema: {
          tags: [tag],
          summary,
          ...(url.includes(':id') && { params: idParams }),
          ...(query && { querystring: query }),
          ...(returns && { response: { 200: returns } }),
          ...schema,
        } as FastifySchema,
        handler: (request, reply) => handle(request as Parsed<Params, Query, Body>, reply),
      });
  const post = routeBy('POST');

  return {
    get: routeBy('GET'),
    post,
    put: routeBy('PUT'),
    patch: routeBy('PATCH'),
    delete: routeBy('DELETE'),

    /** A POST whose `handle` returns a case's id. It takes `?wait`, and answers with the case. */
    command: <Body, Params = typeof idParams>(
      url: string,
      permission: Permission,
      summary: string,
      {
        handle,
        likely_at_rest = false,
        ...route
      }: Route<Params, unknown, Body, undefined, string> & { likely_at_rest?: boolean },
    ): void =>
      post<Params, typeof returnsCase.querystring, Body>(url, permission, summary, {
        ...route,
        query: returnsCase.querystring,
        response: returnsCase.response,
        handle: async (request, reply) =>
          replyWithCase(services, request, reply, await handle(request, reply), { likely_at_rest }),
      }),
  };
}
