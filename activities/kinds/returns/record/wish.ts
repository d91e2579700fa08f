import type { RemedyKind } from '../../../../policy/contracts/cases.ts';
import { sortOut } from '../../../../policy/returns/arrival.ts';
import type { ReturnItem } from '../../../../policy/returns/contracts.ts';
import type { ReturnFacts } from '../../../../policy/returns/decide.ts';
import { claimsDefect } from '../../../../policy/returns/defects.ts';
import { swapsOf } from '../../../../policy/returns/exchange.ts';
import { isMixed, type Item, itemsOf, leadResolution, type Wish } from '../../../../policy/returns/items.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { faultyAmong, type ProposedReturn, returnFacts } from './facts.ts';
import { requestOf, stateOf } from './state.ts';

export const announcedAt = (scope: CaseScope): Date => new Date(stateOf(scope).announced_at ?? scope.case.opened_at);

/** The request as it stands now: without goods that did not come or were refused, and as `kind` if an approver has chosen that. */
export function wishOf(scope: CaseScope, kind?: RemedyKind | null): Wish {
  const request = requestOf(scope);
  const { defect_dismissed, withdrawal, left_out } = stateOf(scope);
  const asked = itemsOf(request);
  const left = sortOut(
    defect_dismissed && !withdrawal ? asked.filter((item) => !claimsDefect(item)) : asked,
    left_out,
  ).over;
  const chosen = kind && kind !== 'goodwill' && !isMixed(asked) ? { resolution: kind } : {};
  // An item's own `exchange` would read as "the same again", which the request may not have meant.
  const items = left.map(({ resolution, ...item }) => ({ ...item, ...(isMixed(asked) && { resolution }) }));
  return { ...request, resolution: leadResolution(left), ...chosen, items };
}

export const liveItems = (scope: CaseScope): Item[] => itemsOf(wishOf(scope));

export const onlyExchanges = (scope: CaseScope): boolean =>
  liveItems(scope).every(({ resolution }) => resolution === 'exchange');

/** What is to be swapped, and for what. */
export function swapsWanted(scope: CaseScope): ReturnItem[] {
  const items = liveItems(scope);
  return swapsOf(isMixed(items) ? items.filter(({ resolution }) => resolution === 'exchange') : items);
}

export const faultyItems = (scope: CaseScope): Item[] =>
  stateOf(scope).defect_confirmed_by ? faultyAmong(liveItems(scope)) : [];

/** The facts for the decision on a return whose goods are reserved. */
export async function factsOf(
  scope: CaseScope,
  remedy: RemedyRow,
  goods: ProposedReturn['goods'],
): Promise<ReturnFacts> {
  const { trx, tenant, case: aCase } = scope;
  const { order } = await lockLedger(trx, tenant.id, remedy.order_id);
  const { condition_verdict: seen, terms, withdrawal, awaits_goods, door } = stateOf(scope);
  return returnFacts(trx, tenant, {
    order,
    remedy,
    claim: remedy.claim,
    wish: wishOf(scope, remedy.kind),
    began_as_exchange: requestOf(scope).resolution === 'exchange',
    goods: {
      ...goods,
      seen_in_photos: seen && (seen.shows_product ? (seen.is_worn ? 'worn' : 'unworn') : 'other_goods'),
    },
    settled: {
      terms: terms ?? undefined,
      withdrawal: withdrawal !== null,
      awaits_goods,
      ...(wearIsJudgedOnArrival(scope) && { wear_judged_on_arrival: true }),
    },
    announced_at: announcedAt(scope),
    zone: scope.time_zone,
    staff_id: door === 'staff' ? aCase.opened_by : null,
  });
}

/** A withdrawal loses only the value that its goods have lost, and nobody knows that before they have come. */
export function wearIsJudgedOnArrival(scope: CaseScope): boolean {
  const { withdrawal, awaits_goods } = stateOf(scope);
  return withdrawal !== null && awaits_goods;
}

/** The items, each with whether its defect is confirmed. */
export function declaredItems(scope: CaseScope): (Item & { faulty: boolean })[] {
  const items = liveItems(scope);
  const faulty = new Set(stateOf(scope).defect_confirmed_by ? faultyAmong(items) : []);
  return items.map((item) => ({ ...item, faulty: faulty.has(item) }));
}
