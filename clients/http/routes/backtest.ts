import { Readable } from 'node:stream';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { backtest } from '../../../activities/services/backtest/run.ts';
import { type BacktestEvent, backtestReport, backtestRequest } from '../../../policy/contracts/backtest.ts';
import { patched } from '../../../policy/versions/patch.ts';
import type { Api, HttpServices } from '../api.ts';

const LINES = 'application/x-ndjson';

async function* asLines(events: AsyncIterable<BacktestEvent>): AsyncGenerator<string> {
  for await (const event of events) yield `${JSON.stringify(event)}\n`;
}

export function backtestRoutes(api: Api, { db }: HttpServices): void {
  api.post(
    '/v1/policy/backtest',
    {
      config: { permission: 'administer' },
      schema: {
        tags: ['Policy and staff'],
        summary: 'What a draft would have changed in past decisions; nothing is stored',
        description: `With \`Accept: ${LINES}\`, lines of \`{"progress": {"done", "total"}}\` come first, and \`{"report"}\` last.`,
        body: backtestRequest,
        response: { 200: backtestReport },
      },
    },
    async ({ staff, body: { patch, ...period }, headers }, reply) => {
      const tenant = await loadTenant(db, staff.tenant_id);
      const events = backtest(db, tenant, patched(tenant.policy, patch), period);
      if (headers.accept?.includes(LINES)) {
        // The header asks a proxy to pass each line on as it comes. A stream skips the response's schema.
        return reply
          .type(LINES)
          .header('x-accel-buffering', 'no')
          .send(Readable.from(asLines(events)) as never);
      }
      for await (const event of events) {
        if ('report' in event) return event.report;
        if (reply.raw.destroyed) break;
      }
      return reply.hijack();
    },
  );
}
