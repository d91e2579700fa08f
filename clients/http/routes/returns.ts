import { quoteRequest, quoteView, returnRequest } from '../../../policy/returns/contracts.ts';
import { ignoring } from '../../../policy/contracts/strict.ts';
import { openReturn, quoteReturn } from '../../../activities/kinds/returns/commands.ts';
import { type Api, type HttpServices, replyWithCase, returnsCase } from '../api.ts';

const tags = ['Returns'];

export function returnRoutes(api: Api, services: HttpServices): void {
  const config = { permission: 'open_returns' } as const;

  api.post(
    '/v1/returns',
    { config, schema: { tags, summary: 'Open a return, with the goods in hand', body: returnRequest, ...returnsCase } },
    async (request, reply) =>
      replyWithCase(services, request, reply, await openReturn(services, request.staff, request.body)),
  );

  api.post(
    '/v1/returns/quote',
    {
      config,
      schema: {
        tags,
        summary: 'The amount and the route, without opening a case',
        body: ignoring(quoteRequest, returnRequest, 'it is taken so that a return can be quoted as it will be sent'),
        response: { 200: quoteView },
      },
    },
    ({ staff, body }) => quoteReturn(services, staff, body),
  );
}
