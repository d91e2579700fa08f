import { inAgentsCase } from '../../../policy/approvals/agents.ts';
import { withOutsideRefunds } from '../../../policy/approvals/outside-refunds.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { plannedTenders } from '../../../policy/ledger/tenders.ts';
import { refuseField, refuseFields } from '../../../policy/refusal.ts';
import type { QuoteRequest, QuoteView, ReturnRequest } from '../../../policy/returns/contracts.ts';
import { decideReturn } from '../../../policy/returns/decide.ts';
import { claimsDefect } from '../../../policy/returns/defects.ts';
import { priceDifference, priceWanted, swapsOf } from '../../../policy/returns/exchange.ts';
import { openingState } from '../../../policy/returns/opening-state.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { requireFiles } from '../../core/cases/files.ts';
import { openCase } from '../../core/cases/open.ts';
import type { CaseScope } from '../../core/cases/scope.ts';
import { readLedger } from '../../core/ledger/accounts.ts';
import { unexplainedRefunds } from '../../core/ledger/doubts.ts';
import { returnFacts } from '../../core/ledger/return-facts.ts';
import { markCustomerPresent } from '../../core/outbox/queue.ts';
import { customerIdsByContact } from '../../core/retail/customers.ts';
import { requireLocation } from '../../core/retail/locations.ts';
import { type ProductRow, productsBySku } from '../../core/retail/products.ts';
import { catchUpOnOrder, fetchSales, queriesFor } from '../../core/shop/sales.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { findSale, namedSales, priceReturn, requireReturnable } from './record/find-sale.ts';

export async function openReturn(context: CommandContext, staff: Staff, request: ReturnRequest): Promise<string> {
  const { return_id: caller_id, location_id } = request;
  requireMayWork(staff, 'return', [location_id]);
  const tenant = await loadTenant(context.db, staff.tenant_id);
  await catchUpOnOrder(context.db, tenant, request.order_id ?? request.receipt_number);
  const state = { ...openingState(request, tenant.policy) };
  const opening = {
    kind: 'return' as const,
    caller_id,
    location_id,
    opened_by: staff.id,
    opened_by_agent: staff.is_agent,
    request,
    state,
    summary: 'Goods brought back',
  };
  const recorded = await context.db.transaction((trx) =>
    openCase(trx, tenant, opening, (scope) => admit(scope, request)),
  );
  return context.signal(recorded);
}

async function admit(scope: CaseScope, request: ReturnRequest): Promise<void> {
  const { trx, tenant, case: aCase } = scope;
  await requireLocation(trx, tenant.id, request.location_id);
  if (request.collect_location_id)
    await requireLocation(trx, tenant.id, request.collect_location_id, 'collect_location_id');
  await exchangeProducts(trx, tenant.id, request);
  await requireFiles(trx, tenant.id, 'receipt_file_ids', request.receipt_file_ids, ['image', 'pdf']);
  await requireFiles(trx, tenant.id, 'photo_file_ids', request.photo_file_ids, ['image']);
  const named = await namedSales(trx, tenant, request);
  await requireReturnable(trx, tenant, request, named);

  // Until the sale is known, the customer is whoever the search describes.
  const lookup = request.lookup ?? {};
  const known = await customerIdsByContact(trx, tenant, lookup);
  const sale = named.length === 1 ? named[0] : undefined;
  aCase.order_id = sale?.id ?? null;
  aCase.customer_id = sale?.customer_id ?? lookup.customer_id ?? (known.length === 1 ? known[0] : null) ?? null;
  const searchedBy = known.length === 1 ? {} : { email: lookup.email, phone: lookup.phone };
  aCase.contact =
    request.contact?.email || request.contact?.phone ? request.contact : { ...request.contact, ...searchedBy };
  if (request.told_in_person) markCustomerPresent(scope);
}

/** The goods brought back and those wanted instead. Wanted ones must be in the catalogue, which has their price. */
async function exchangeProducts(db: Db, tenant_id: string, { items }: QuoteRequest): Promise<Map<string, ProductRow>> {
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

/** What `openReturn` would decide now. It reserves nothing and opens no case. */
export async function quoteReturn({ db }: CommandContext, staff: Staff, request: QuoteRequest): Promise<QuoteView> {
  requireMayWork(staff, 'return', [request.location_id]);
  const tenant = await loadTenant(db, staff.tenant_id);
  const zone = (await requireLocation(db, tenant.id, request.location_id)).time_zone ?? tenant.policy.time_zone;
  await catchUpOnOrder(db, tenant, request.order_id ?? request.receipt_number);
  await requireReturnable(db, tenant, request, await namedSales(db, tenant, request));
  const skus = request.items.map(({ sku }) => sku);
  const incomplete = !(await fetchSales(db, tenant, queriesFor(tenant, request.lookup ?? {}, zone, skus)));
  const products = await exchangeProducts(db, tenant.id, request);
  const terms = { currency: tenant.policy.currency, policy_version: tenant.policy_version };

  const sale = await findSale(db, tenant, request, zone, { incomplete });
  if (!('order' in sale)) {
    const unpriced = {
      order_id: null,
      amount_minor: null,
      shipping_minor: 0,
      lines: [],
      tenders: [],
      price_difference_minor: null,
    };
    return { ...terms, ...unpriced, route: 'approval', reasons: [sale.reason.code], candidates: sale.candidates };
  }

  const { order } = sale;
  const priced = await priceReturn(db, tenant, await readLedger(db, tenant.id, order), request);
  if ('problem' in priced) throw refuseFields([priced.problem]);
  const { claim } = priced;
  const defect = claimsDefect(request);
  const goods = { condition: request.condition, defect };
  const facts = await returnFacts(db, tenant, {
    ...request,
    order,
    claim,
    goods,
    zone,
    returned_at: new Date(),
    staff_id: staff.id,
  });
  const by_policy = decideReturn(facts, tenant.policy);
  const decision = staff.is_agent ? inAgentsCase(by_policy, claim.amount_minor) : by_policy;
  const refunded_minor = await unexplainedRefunds(db, { tenant_id: tenant.id, order_id: order.id });
  const doubted = withOutsideRefunds(decision.reasons, refunded_minor, order.currency);
  // Only the photos can tell whether a defect will need a person.
  const reasons = [...(defect ? ['defect_inspection'] : []), ...doubted.map(({ code }) => code)];
  const wanted = request.resolution === 'exchange' ? priceWanted(order, claim, swapsOf(request.items), products) : null;
  return {
    ...terms,
    route: reasons.length === 0 ? 'automatic' : 'approval',
    reasons,
    price_difference_minor: wanted && priceDifference(wanted, claim),
    order_id: order.id,
    candidates: [],
    amount_minor: claim.amount_minor,
    shipping_minor: claim.shipping_minor,
    lines: claim.lines,
    tenders: plannedTenders(request.resolution, claim),
  };
}
