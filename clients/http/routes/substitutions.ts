import { z } from 'zod';
import { listSavedChoices, reportPickFail, setSavedChoice } from '../../../activities/kinds/substitutions/commands.ts';
import { id, pageOf } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { pickFail, savedChoice, savedChoiceView } from '../../../policy/substitutions/contracts.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';
import { routesOf } from '../routing.ts';

export function substitutionRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Substitutions');
  routes.command('/v1/pick-fails', 'report_pick_fails', 'A picker cannot find goods', {
    body: pickFail,
    handle: ({ staff, body }) => reportPickFail(services, staff, body),
  });

  const { db } = services;
  const params = idParams.extend({ sku: id });
  const keyOf = ({ tenant_id }: Staff, { id: customer_id, sku }: z.infer<typeof params>) => ({
    tenant_id,
    customer_id,
    sku,
  });
  routes.get('/v1/customers/:id/substitution-choices', 'read_cases', 'What a shopper wants when a product is missing', {
    returns: pageOf(savedChoiceView),
    handle: async (request) => ({
      items: await listSavedChoices(db, request.staff.tenant_id, request.params.id),
      next_cursor: null,
    }),
  });
  routes.put(
    '/v1/customers/:id/substitution-choices/:sku',
    'write_retail_data',
    'Save a choice, which spares them the question',
    {
      params,
      body: savedChoice,
      returns: savedChoiceView,
      async handle(request) {
        await setSavedChoice(db, keyOf(request.staff, request.params), request.body);
        return { sku: request.params.sku, ...request.body };
      },
    },
  );
  routes.delete('/v1/customers/:id/substitution-choices/:sku', 'write_retail_data', 'Ask them again from now on', {
    params,
    returns: z.object({}),
    handle: (request) => setSavedChoice(db, keyOf(request.staff, request.params), null).then(() => ({})),
  });
}
