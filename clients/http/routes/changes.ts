import { z } from 'zod';
import { countWork } from '../../../activities/services/cases/counts.ts';
import { workCounts } from '../../../policy/contracts/tasks.ts';
import { identify } from '../access.ts';
import type { Api, HttpServices } from '../api.ts';
import { ChangeFeed } from '../changes.ts';
import { routesOf } from '../routing.ts';

const tags = ['Cases and approvals'];
const config = { permission: 'read' } as const;

export function changeRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Cases and approvals');
  const feed = new ChangeFeed(db);
  api.addHook('preClose', async () => feed.close());

  routes.get('/v1/counts', 'read', 'How much waits for this person', {
    returns: workCounts,
    handle: ({ staff }) => countWork(db, staff),
  });

  api.get(
    '/v1/changes',
    {
      config,
      exposeHeadRoute: false,
      schema: {
        tags,
        summary: 'Which lists have changed, as server-sent events',
        description:
          'Send `Accept: text/event-stream`. Each event holds topics with spaces between them: a list such as ' +
          "`approvals`, `case:` with a case's reference or `any`, or `all`. The stream ends after five minutes.",
        response: { 200: { content: { 'text/event-stream': { schema: z.unknown() } } } },
      },
    },
    (request, reply) => {
      const { staff, headers } = request;
      const follower = {
        tenant_id: staff.tenant_id,
        sees_every_case: !staff.location_ids,
        isStillAllowed: async () => (await identify(db, request)) !== undefined,
      };
      return (
        reply
          .headers({ 'content-type': 'text/event-stream', 'cache-control': 'no-store', 'x-accel-buffering': 'no' })
          // Anything else, such as the docs' "Try it out", would wait for the end.
          .send(headers.accept?.includes('text/event-stream') ? feed.open(follower) : 'data: all\n\n')
      );
    },
  );
}
