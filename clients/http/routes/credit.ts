import { listCreditAccounts, requireCreditAccount } from '../../../activities/core/ledger/credit-accounts.ts';
import { listSpends, spend, takeSpendBack } from '../../../activities/services/books/credit.ts';
import { pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import { creditAccountFilter, creditAccountView, spendInput, spendView } from '../../../policy/contracts/credit.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function creditRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Store credit and gift cards');

  routes.get('/v1/credit-accounts', 'spend_credit', 'Find balances', {
    query: creditAccountFilter,
    returns: pageOf(creditAccountView),
    handle: ({ staff, query }) => listCreditAccounts(db, staff.tenant_id, query),
  });
  routes.get('/v1/credit-accounts/:id', 'spend_credit', 'Read a balance', {
    returns: creditAccountView,
    handle: ({ staff, params }) => requireCreditAccount(db, staff.tenant_id, params.id),
  });
  routes.post('/v1/credit-accounts/:id/spend', 'spend_credit', 'Spend from a balance', {
    returns: creditAccountView,
    body: spendInput,
    handle: ({ staff, params, body }) => spend(db, staff, params.id, body),
  });

  routes.get('/v1/credit-accounts/:id/spends', 'spend_credit', 'What was spent from a balance, newest first', {
    query: pageQuery,
    returns: pageOf(spendView),
    handle: ({ staff, params, query }) => listSpends(db, staff.tenant_id, params.id, query),
  });

  routes.post('/v1/credit-accounts/:id/spend-reversal', 'reverse_spends', 'Put a spend back on its balance, once', {
    returns: creditAccountView,
    body: spendInput.pick({ spend_id: true }),
    handle: ({ staff, params, body }) => takeSpendBack(db, staff, params.id, body.spend_id),
  });
}
