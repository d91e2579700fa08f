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
import { viewCase } from '../../activities/services/cases/views.ts';
import { type CaseView, caseView, waitQuery } from '../../policy/contracts/cases.ts';
import { id } from '../../policy/contracts/common.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import type { Services } from '../services.ts';
import type { CaseWaiter } from './case-waiter.ts';

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

export interface HttpServices extends Services {
  waiter: CaseWaiter;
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
): Promise<CaseView> {
  const { view, at_rest } = await awaitCase(services, request.staff, case_id, request.query.wait);
  reply.statusCode = at_rest ? 200 : 202;
  return view;
}

/** The case once it is waiting or closed, or as it stands after `wait` seconds. */
export async function awaitCase(services: HttpServices, staff: Staff, case_id: string, wait?: number) {
  const deadline_ms = Date.now() + (wait ?? 0) * 1000;
  for (;;) {
    const at_rest = wait === undefined || (await services.waiter.atRest(case_id, (deadline_ms - Date.now()) / 1000));
    const view = await viewCase(services, staff, case_id);
    // Another event can set the case running again between the wait and the read.
    if (wait !== undefined && at_rest && view.status === 'running') continue;
    return { view, at_rest };
  }
}
