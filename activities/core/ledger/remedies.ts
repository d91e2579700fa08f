import type { RemedyKind, RemedyStatus } from '../../../policy/contracts/cases.ts';
import { capacities, type Ledger } from '../../../policy/ledger/accounts.ts';
import { type Claim, drawsOf, lowered, type OtherRemedy } from '../../../policy/ledger/claims.ts';
import { roundCash } from '../../../policy/ledger/rounding.ts';
import { formatMoney } from '../../../policy/money.ts';
import { type Db, rowsOf, writeBehind } from '../../db/database.ts';
import { publish } from '../cases/publish.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import { audit, type CaseRow, type CaseScope, familyOf, nextId } from '../cases/scope.ts';
import { announceRemedy } from '../outbox/approval-cards.ts';
import { holdOrderLock } from '../retail/orders.ts';
import { lockLedger, openAccounts, postEntries } from './accounts.ts';
import { noteLeftOver } from './left-over.ts';
import { postOutsideRefunds } from './outside-refunds.ts';

export const describeRemedy = (remedy: RemedyRow): string =>
  remedy.kind === 'exchange' && remedy.amount_minor === 0
    ? 'Exchange'
    : `${formatMoney(remedy.amount_minor, remedy.currency)} ${remedy.kind.replace('_', ' ')}`;

export async function getRemedy(db: Db, id: string): Promise<RemedyRow> {
  const remedy = await db('remedies').where({ id }).first();
  if (!remedy) throw new Error(`Remedy ${id} is missing`);
  return remedy;
}

export async function remediesOfCase(db: Db, case_id: string): Promise<RemedyRow[]> {
  return db('remedies').where({ case_id }).orderBy('position');
}

/** Those that were not released. */
export const standingRemedies = async (db: Db, case_id: string): Promise<RemedyRow[]> =>
  (await remediesOfCase(db, case_id)).filter(({ status }) => status !== 'released');

export async function updateRemedy(trx: Db, remedy: RemedyRow, changes: Partial<RemedyRow>): Promise<RemedyRow> {
  await writeBehind(trx('remedies').where({ id: remedy.id }).update(changes));
  return { ...remedy, ...changes, amount_minor: (changes.claim ?? remedy.claim).amount_minor };
}

/** `ledger` must come from `lockLedger` in this transaction, and `claim` must have been priced on it. */
export async function reserveRemedy(
  scope: CaseScope,
  ledger: Ledger,
  { owed = false, ...proposed }: { kind: RemedyKind; claim: Claim; owed?: boolean },
  { exact = false } = {},
): Promise<RemedyRow> {
  const { trx, tenant } = scope;
  const { order } = ledger;
  const { kind } = proposed;
  const claim = exact ? proposed.claim : roundCash(ledger, proposed, tenant.policy);
  const id = await nextId(scope, 'remedies', 'remedy');
  const [remedy] = await trx('remedies')
    .insert({
      id,
      tenant_id: tenant.id,
      order_id: order.id,
      case_id: scope.case.id,
      kind,
      claim,
      owed,
      currency: order.currency,
    })
    .returning('*');
  if (!remedy) throw new Error('The remedy was not stored');

  const draws = drawsOf(claim);
  const limits = [...capacities(order, tenant.policy.payments.goodwill_limit_minor)];
  await openAccounts(
    trx,
    tenant.id,
    order.id,
    limits.filter(([name]) => draws.has(name)),
  );
  await postEntries(trx, remedy, 'reserve', draws);
  await auditRemedy(scope, remedy, 'reserved');
  return remedy;
}

/** `summary` is for the history, where it was not a person who lowered it. */
export async function lowerRemedy(
  scope: CaseScope,
  remedy: RemedyRow,
  amount_minor: number,
  summary?: string,
): Promise<RemedyRow> {
  if (amount_minor >= remedy.amount_minor) return remedy;
  const what = `${describeRemedy(remedy)} lowered to ${formatMoney(amount_minor, remedy.currency)}`;
  const { rounding_minor: _, ...claim } = lowered(remedy.claim, amount_minor);
  return narrowRemedy(scope, remedy, claim, summary ?? what);
}

/** Keeps `claim`, which must be a part of the remedy's own, and gives the rest back. */
export async function narrowRemedy(
  scope: CaseScope,
  remedy: RemedyRow,
  claim: Claim,
  summary = `${describeRemedy(remedy)} becomes ${formatMoney(claim.amount_minor, remedy.currency)}, for fewer goods`,
): Promise<RemedyRow> {
  const kept = drawsOf(claim);
  const freed = [...drawsOf(remedy.claim)].map(([name, amount]): [string, number] => [
    name,
    amount - (kept.get(name) ?? 0),
  ]);
  const changed = await unreserve(scope, remedy, freed, { claim });
  // Owed money is lowered only where it was made good in another way, and an exchange where its goods go out.
  if (!remedy.owed && remedy.kind !== 'exchange')
    await noteLeftOver(scope.trx, remedy, remedy.amount_minor - claim.amount_minor);
  await auditRemedy(scope, changed, 'lowered', summary);
  return changed;
}

/** Makes `part` a remedy of its own, under the same authority. Nothing is free in between, for another to take. */
export async function splitRemedy(
  scope: CaseScope,
  remedy: RemedyRow,
  kind: RemedyKind,
  { part, rest }: { part: Claim; rest: Claim },
): Promise<{ part: RemedyRow; rest: RemedyRow }> {
  const { trx } = scope;
  const { id, tenant_id, order_id, owed, decision_position, approval_id, authorised_at } = remedy;
  const ledger = await lockLedger(trx, tenant_id, order_id);
  await postEntries(trx, remedy, 'release', drawsOf(part));
  const kept = await updateRemedy(trx, remedy, { claim: rest });
  await auditRemedy(scope, kept, 'lowered', `${describeRemedy(remedy)} is divided by what the customer chose`);
  const reserved = await reserveRemedy(scope, ledger, { kind, claim: part, owed }, { exact: true });
  return {
    rest: kept,
    part: await updateRemedy(trx, reserved, { split_from: id, decision_position, approval_id, authorised_at }),
  };
}

export async function releaseRemedy(scope: CaseScope, remedy: RemedyRow): Promise<void> {
  await auditRemedy(scope, await unreserve(scope, remedy, drawsOf(remedy.claim), { status: 'released' }), 'released');
  await announceRemedy(scope, remedy.id);
  await noteLeftOver(scope.trx, remedy, remedy.amount_minor);
}

async function unreserve(
  { trx }: CaseScope,
  remedy: RemedyRow,
  amounts: Iterable<[string, number]>,
  changes: Partial<RemedyRow>,
): Promise<RemedyRow> {
  if (remedy.status !== 'reserved') throw new Error(`Remedy ${remedy.id} is ${remedy.status}, not reserved`);
  await holdOrderLock(trx, remedy.tenant_id, remedy.order_id);
  await postEntries(trx, remedy, 'release', amounts);
  await postOutsideRefunds(trx, remedy.tenant_id, remedy.order_id);
  return updateRemedy(trx, remedy, changes);
}

export async function auditRemedy(
  scope: CaseScope,
  remedy: RemedyRow,
  what: RemedyStatus | 'lowered',
  summary = `${describeRemedy(remedy)} ${what}`,
): Promise<void> {
  const { id: remedy_id, order_id, kind, amount_minor } = remedy;
  await audit(scope, { action: `remedy.${what}`, summary, result: { remedy_id, order_id, kind, amount_minor } });
  await publish(scope, `remedy.${what}`, { ...remedy.claim, remedy_id, order_id, kind, currency: remedy.currency });
}

export const remediesOfOrder = (
  db: Db,
  { tenant_id, order_id }: Pick<RemedyRow, 'tenant_id' | 'order_id'>,
): Promise<OtherRemedy[]> =>
  rowsOf(
    db,
    `select r.kind, r.claim, r.status = 'reserved' and r.authorised_at is null and not r.owed as undecided,
            c.kind as case_kind
       from remedies r join cases c on c.id = r.case_id
      where r.tenant_id = :tenant_id and r.order_id = :order_id and r.status <> 'released'`,
    { tenant_id, order_id },
  );

export async function paidByCase(db: Db, aCase: CaseRow): Promise<number> {
  const paid = db('remedies')
    .whereIn('case_id', familyOf(aCase))
    .where({ status: 'settled' })
    .whereNot({ kind: 'exchange' });
  return (await paid.sum<{ sum: number | null }[]>('amount_minor'))[0]?.sum ?? 0;
}

/** With those of the cases that it reports on. */
export async function remediesOfFamily(db: Db, aCase: CaseRow): Promise<RemedyRow[]> {
  return db('remedies').whereIn('case_id', familyOf(aCase)).orderBy('position');
}
