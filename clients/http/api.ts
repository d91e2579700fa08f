import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifyReply,
  FastifyRequest,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { type CaseView, caseView, waitQuery } from '../../policy/contracts/cases.ts';
import { id } from '../../policy/contracts/common.ts';
import { awaitCase, type WaitingServices } from '../case-waiter.ts';

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

export interface HttpServices extends WaitingServices {
  /** Known for certain only once the server listens. */
  publicUrl: () => string;
  hasModel: (tenant_id: string) => boolean;
}

export const idParams = z.object({ id });

/** The part of a route's schema that goes with `replyWithCase`. */
export const returnsCase = { querystring: waitQuery, response: { 200: caseView, 202: caseView } };

export async function replyWithCase(
  services: HttpServices,
  request: FastifyRequest & { query: z.infer<typeof waitQuery> },
  reply: Pick<FastifyReply, 'statusCode'>,
  case_id: string,
  hint?: { likely_at_rest: boolean },
): Promise<CaseView> {
  const { view, at_rest } = await awaitCase(services, request.staff, case_id, request.query.wait, hint);
  reply.statusCode = at_rest ? 200 : 202;
  return view;
}
