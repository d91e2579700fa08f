import { listCreditAccounts, requireCreditAccount } from '../../../activities/core/ledger/credit-accounts.ts';
import { spend } from '../../../activities/services/books/credit.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import { creditAccountFilter, creditAccountView, spendInput } from '../../../policy/contracts/credit.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';

const tags = ['Store credit and gift cards'];

export function creditRoutes(api: Api, { db }: HttpServices): void {
  const config = { permission: 'spend_credit' } as const;
  const account = { tags, params: idParams, response: { 200: creditAccountView } };

  api.get(
    '/v1/credit-accounts',
    {
      config,
      schema: {
        tags,
        summary: 'Find balances',
        querystring: creditAccountFilter,
        response: { 200: pageOf(creditAccountView) },
      },
    },
    ({ staff, query }) => listCreditAccounts(db, staff.tenant_id, query),
  );
  api.get(
    '/v1/credit-accounts/:id',
    { config, schema: { ...account, summary: 'Read a balance' } },
    ({ staff, params }) => requireCreditAccount(db, staff.tenant_id, params.id),
  );
  api.post(
    '/v1/credit-accounts/:id/spend',
    { config, schema: { ...account, summary: 'Spend from a balance', body: spendInput } },
    ({ staff, params, body }) => spend(db, staff, params.id, body),
  );
}
