import { z } from 'zod';
import { referenceOf, UNCONFIRMED, type Unconfirmed } from '../../../../policy/case-protocol.ts';
import { everyItem, goodsInWords } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { ReturnItem, WantedGoods } from '../../../../policy/returns/contracts.ts';
import { priceDifference, priceWanted } from '../../../../policy/returns/exchange.ts';
import { rankSources, type StockLevel, transferDays } from '../../../../policy/stock/sources.ts';
import { after, localDate } from '../../../../policy/time.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { fileDocument, goodsTable } from '../../../core/cases/documents.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { getRemedy } from '../../../core/ledger/remedies.ts';
import { unflag } from '../../../core/outbox/attention.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { allLocations, type LocationRow } from '../../../core/retail/locations.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { awaitsAnswer } from '../../../core/shop/queue.ts';
import { releaseHolds } from '../../../core/shop/release-holds.ts';
import { type HoldRow, holdsOfCase, isLive, lockStock, takeHold } from '../../../core/shop/stock-holds.ts';
import { step, unconfirmed, whileUnderway } from '../../../core/steps/step.ts';
import { exchangeOf, exchangeParams, noteOnExchange, showTransfers } from '../record/exchange.ts';
import { noteTried, requestOf, stateOf, updateState } from '../record/state.ts';
import { swapsWanted } from '../record/wish.ts';
import { escalate } from './escalate.ts';
import { holdForShipping } from './shipping.ts';

/** What the goods named in `swaps` would cost, against the value of those brought back. */
export async function priceExchange({ trx, tenant }: CaseScope, remedy_id: string, swaps: ReturnItem[]) {
  const { claim, order_id } = await getRemedy(trx, remedy_id);
  const order = await findOrder(trx, tenant.id, order_id);
  if (!order) throw new Error(`Order ${order_id} is missing`);
  const products = await productsBySku(
    trx,
    tenant.id,
    swaps.flatMap(({ sku, exchange_sku }) => [sku, exchange_sku ?? sku]),
  );
  const wanted = priceWanted(order, claim, swaps, products);
  return { wanted, price_difference_minor: priceDifference(wanted, claim) };
}

const held = z.boolean().or(unconfirmed);

export function sourcingActivities({ db, stock }: Dependencies) {
  return {
    beginExchange: (case_id: string, remedy_id: string): Promise<void> =>
      step(db, case_id, 'begin exchange', async (scope) => {
        const { collect_location_id, location_id } = requestOf(scope);
        const brought_to = stateOf(scope).received[0]?.location_id ?? location_id;
        const exchange = {
          ...(await priceExchange(scope, remedy_id, swapsWanted(scope))),
          remedy_id,
          collect_location_id: collect_location_id ?? brought_to,
          collection_date: null,
          transfer_due_at: null,
          hold_expires_at: null,
          reminded: false,
          collected_at: null,
          difference_remedy_id: null,
        };
        updateState(scope, {
          exchange,
          resolution_type: 'exchange',
        });
      }),

    async lookUpStock(case_id: string): Promise<StockLevel[]> {
      const { tenant, wanted } = await whileUnderway(db, case_id, async (scope) => ({
        tenant: scope.tenant,
        ...exchangeOf(scope),
      }));
      return stock(tenant).available(
        tenant.id,
        wanted.map(({ sku }) => sku),
      );
    },

    /** `levels` is null if the stock system did not answer. Nobody guesses then: a supervisor finds out by phone. */
    holdGoods: (case_id: string, round: number, levels: StockLevel[] | null) =>
      step(db, case_id, `hold goods ${round}`, held.or(z.object({ approval_id: z.string() })), async (scope) => {
        const { collect_location_id, wanted } = exchangeOf(scope);
        if (stateOf(scope).ships) {
          if (await holdForShipping(scope, wanted)) return (await awaitsAnswer(scope)) ? UNCONFIRMED : true;
          await releaseHolds(scope, 'released');
          return false;
        }
        const locations = await allLocations(scope.trx, scope.tenant.id);
        if (levels)
          return holdEach(scope, locations, (goods) => rankSources(goods, levels, locations, collect_location_id));

        noteTried(scope, 'The stock system did not answer');
        const policy_line = `The stock system is down. Check by phone who has ${goodsInWords(wanted)} and name that location, or reject if nobody has.`;
        const brief = { source_location_ids: locations.map(({ id }) => id), resolutions: [] };
        return {
          approval_id: await escalate(scope, {
            subject: 'stock_source',
            reasons: [{ code: 'stock_unavailable', policy_line }],
            brief,
          }),
        };
      }),

    holdAtNamedSource: (case_id: string, approval_id: string): Promise<boolean | Unconfirmed> =>
      step(db, case_id, `hold for ${approval_id}`, held, async (scope) => {
        const source_id = (await getApproval(scope.trx, approval_id)).decision?.source_location_id;
        const locations = await allLocations(scope.trx, scope.tenant.id);
        return holdEach(scope, locations, () => locations.filter(({ id }) => id === source_id), { confirmed: true });
      }),
  };
}

/**
 * Holds whatever is wanted and not yet held, from the first source that still has it. It is all or nothing, and nobody
 * hears of a hold before a connected stock system has confirmed it.
 */
async function holdEach(
  scope: CaseScope,
  locations: LocationRow[],
  sourcesOf: (goods: WantedGoods) => LocationRow[],
  { confirmed = false } = {},
): Promise<boolean | Unconfirmed> {
  const { wanted, collect_location_id } = exchangeOf(scope);
  const earlier = await holdsOfCase(scope.trx, scope.case.id);
  await lockStock(
    scope,
    wanted.map(({ sku }) => sku),
  );

  const unannounced = stateOf(scope).unannounced_hold_ids ?? [];
  const taken = earlier.filter((hold) => isLive(hold) && unannounced.includes(hold.id));
  for (const goods of wanted) {
    const { sku, qty } = goods;
    const ofSku = earlier.filter((hold) => hold.sku === sku);
    if (ofSku.some(isLive)) continue;
    const failed = ofSku
      .filter(({ status }) => status === 'refused' || (status === 'not_found' && !confirmed))
      .map(({ location_id }) => location_id);

    let hold: HoldRow | null = null;
    for (const { id: source_id } of sourcesOf(goods).filter(({ id }) => !failed.includes(id))) {
      hold ??= await takeHold(scope, {
        sku,
        qty,
        source_id,
        confirmed,
        status: source_id === collect_location_id ? 'ready' : 'in_transit',
      });
    }
    if (!hold) {
      noteTried(scope, `No store or warehouse has ${sku} available`);
      await releaseHolds(scope, 'released', { untold: taken });
      return false;
    }
    taken.push(hold);
  }

  if (await awaitsAnswer(scope)) {
    updateState(scope, { unannounced_hold_ids: taken.map(({ id }) => id) });
    return UNCONFIRMED;
  }
  if (unannounced.length > 0) updateState(scope, { unannounced_hold_ids: [] });

  const [first] = taken;
  if (first)
    updateState(scope, {
      hold_reservation_id: first.id,
      stock_source_store_id: first.source_id,
      transfer_manifest_ref: null,
    });
  scope.case.other_location_ids = [
    ...new Set([...scope.case.other_location_ids, collect_location_id, ...taken.map(({ source_id }) => source_id)]),
  ];
  await requestTransfers(
    scope,
    locations,
    taken.filter(({ status }) => status === 'in_transit'),
  );
  return true;
}

async function requestTransfers(scope: CaseScope, locations: LocationRow[], holds: HoldRow[]): Promise<void> {
  const { now, time_zone, tenant } = scope;
  const { wanted, collect_location_id, transfer_due_at: earlier_due_at } = exchangeOf(scope);
  const senders = locations.filter(({ id }) => holds.some(({ source_id }) => source_id === id));
  if (senders.length === 0) return;

  const days = Math.max(...senders.map((sender) => transferDays(sender, collect_location_id)));
  const others_moving = wanted.length > holds.length && earlier_due_at !== null;
  const due_at = new Date(Math.max(after(now, `${days}d`).getTime(), others_moving ? Date.parse(earlier_due_at) : 0));
  noteOnExchange(scope, { transfer_due_at: due_at.toISOString(), collection_date: localDate(due_at, time_zone) });
  await showTransfers(scope);
  scope.case.chases = 0;
  unflag(scope, 'overdue');

  const params = await exchangeParams(scope);
  for (const sender of senders) {
    const own = holds.filter(({ source_id }) => source_id === sender.id);
    const goods = wanted.filter(({ sku }) => own.some((hold) => hold.sku === sku));
    const manifest_id = await fileDocument(scope, `manifest-${own[0]?.id.split('-').at(-1)}`, {
      title: 'Transfer manifest',
      reference: referenceOf(scope.case.id),
      sections: [
        {
          fields: [
            ['From', sender.name ?? sender.id],
            ['To', params.store],
            ['Expected on', localDate(due_at, time_zone)],
          ],
        },
        goodsTable(scope, goods),
      ],
      footer: `These goods are held for a customer of ${tenant.policy.name}. On arrival, report them as arrived and do not put them on sale.`,
    });
    if (sender === senders[0]) updateState(scope, { transfer_manifest_ref: manifest_id });
    const news = phrase('transfer_requested', { ...params, goods: everyItem(goods) });
    await assignTask(scope, news, {
      role: 'associate',
      location_id: sender.id,
      about: own[0]?.id,
      file_ids: [manifest_id],
    });
  }
  await tellCustomer(scope, phrase('exchange_on_its_way', params));
}
