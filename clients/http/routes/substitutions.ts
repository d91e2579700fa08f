import { pickFail } from '../../../policy/substitutions/contracts.ts';
import { reportPickFail } from '../../../activities/kinds/substitutions/commands.ts';
import { type Api, type HttpServices, replyWithCase, returnsCase } from '../api.ts';

export function substitutionRoutes(api: Api, services: HttpServices): void {
  api.post(
    '/v1/pick-fails',
    {
      config: { permission: 'report_pick_fails' },
      schema: { tags: ['Substitutions'], summary: 'A picker cannot find goods', body: pickFail, ...returnsCase },
    },
    async (request, reply) =>
      replyWithCase(services, request, reply, await reportPickFail(services, request.staff, request.body)),
  );
}
