import { Refusal, refuseField } from '../../../../policy/refusal.ts';
import type { ReturnRequest, ReturnState } from '../../../../policy/returns/contracts.ts';
import { methodOf, type Wish } from '../../../../policy/returns/items.ts';
import { openingState } from '../../../../policy/returns/opening-state.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import type { CommandContext } from '../../../core/cases/commands.ts';
import type { Recorded } from '../../../core/cases/events.ts';
import { requireFiles } from '../../../core/cases/files.ts';
import { type NewCase, openCase } from '../../../core/cases/open.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { readLedger } from '../../../core/ledger/accounts.ts';
import { makeWay } from '../../../core/ledger/unconfirmed.ts';
import { markCustomerPresent } from '../../../core/outbox/queue.ts';
import { customerIdsByContact } from '../../../core/retail/customers.ts';
import { requireLocation } from '../../../core/retail/locations.ts';
import { type ProductRow, productsBySku } from '../../../core/retail/products.ts';
import type { Db } from '../../../db/database.ts';
import { accountOfCase, screenForHarm } from '../../safety/commands.ts';
import { displaces, namedSales, requireReturnable } from './find-sale.ts';

export interface Opening extends Pick<NewCase, 'opened_by' | 'opened_by_agent'> {
  request: ReturnRequest;
  /** Whose staff decide, if not those of the request's location. */
  location_id?: string | null;
  state?: Partial<ReturnState>;
}

/** Every door opens a return through this. `admit` runs the first time only, and may fill in the case or refuse it. */
export function openReturnCase(
  trx: Db,
  tenant: Tenant,
  { request, state, ...opening }: Opening,
  admit: (scope: CaseScope) => Promise<void>,
): Promise<Recorded> {
  const summary = methodOf(request) === 'in_hand' ? 'Goods brought back' : 'Return announced';
  return openCase(
    trx,
    tenant,
    {
      kind: 'return',
      caller_id: request.return_id,
      location_id: request.location_id,
      ...opening,
      request,
      state: { ...openingState(request, tenant.policy), ...(request.gift && { gift: true }), ...state },
      summary,
    },
    async (scope) => {
      await admit(scope);
      await screenForHarm(scope, accountOfCase(scope.case), { answered: Boolean(request.told_in_person) });
    },
  );
}

async function admitRequest(scope: CaseScope, request: ReturnRequest): Promise<void> {
  const { trx, tenant, case: aCase } = scope;
  await requireLocation(trx, tenant.id, request.location_id);
  if (request.collect_location_id)
    await requireLocation(trx, tenant.id, request.collect_location_id, 'collect_location_id');
  await exchangeProducts(trx, tenant.id, request);
  await requireFiles(trx, tenant.id, 'receipt_file_ids', request.receipt_file_ids, ['image', 'pdf']);
  await requireFiles(trx, tenant.id, 'photo_file_ids', request.photo_file_ids, ['image']);
  const named = await namedSales(trx, tenant, request);
  await requireReturnable(trx, tenant, request, named, readLedger);

  const sale = named.length === 1 ? named[0] : undefined;
  aCase.order_id = sale?.id ?? null;
  if (request.told_in_person) markCustomerPresent(scope);
  if (request.gift) {
    aCase.contact = request.contact ?? null;
    return;
  }
  // Until the sale is known, the customer is whoever the search describes.
  const lookup = request.lookup ?? {};
  const known = await customerIdsByContact(trx, tenant, lookup);
  aCase.customer_id = sale?.customer_id ?? lookup.customer_id ?? (known.length === 1 ? known[0] : null) ?? null;
  const searchedBy = known.length === 1 ? {} : { email: lookup.email, phone: lookup.phone };
  aCase.contact =
    request.contact?.email || request.contact?.phone ? request.contact : { ...request.contact, ...searchedBy };
}

/** The goods brought back and those wanted instead. Wanted ones must be in the catalogue, which has their price. */
export async function exchangeProducts(
  db: Db,
  tenant_id: string,
  { items }: Pick<Wish, 'items'>,
): Promise<Map<string, ProductRow>> {
  if (!items.some(({ exchange_sku }) => exchange_sku)) return new Map();
  const products = await productsBySku(
    db,
    tenant_id,
    items.flatMap(({ sku, exchange_sku }) => [sku, exchange_sku ?? sku]),
  );
  const unknown = items.findIndex(
    ({ sku, exchange_sku }) => exchange_sku && exchange_sku !== sku && !products.has(exchange_sku),
  );
  if (unknown >= 0) throw refuseField(`items.${unknown}.exchange_sku`, 'is not in the catalogue, so it has no price');
  return products;
}

/** Opens and signals a request that someone has typed. */
export async function openRequested(context: CommandContext, tenant: Tenant, opening: Opening): Promise<Recorded> {
  const { request } = opening;
  const open = () =>
    context.db.transaction((trx) => openReturnCase(trx, tenant, opening, (scope) => admitRequest(scope, request)));
  const recorded = await open().catch(async (error: unknown) => {
    if (!(error instanceof Refusal && error.kind === 'invalid') || opening.opened_by_agent || !displaces(request))
      throw error;
    const [order, another] = await namedSales(context.db, tenant, request);
    if (!order || another || !(await makeWay(context, tenant, order, request.items))) throw error;
    return open();
  });
  context.signal(recorded);
  return recorded;
}
