import type { EventNotice } from '../../../policy/case-protocol.ts';
import type { TenderView } from '../../../policy/contracts/cases.ts';
import type { PaymentMethod } from '../../../policy/contracts/retail.ts';
import { drawsOf } from '../../../policy/ledger/claims.ts';
import { type AttemptStatus, joinStoreCredit, plannedTenders, remedyStatusOf } from '../../../policy/ledger/tenders.ts';
import { phrase, type Phrase } from '../../../policy/messages/render.ts';
import { tenderPhrase } from '../../../policy/messages/tenders.ts';
import type { RefundRequest } from '../../connectors/capabilities/payments.ts';
import { type Db, writeBehind } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { issueCreditNote } from '../books/notes.ts';
import { recordEvent } from '../cases/events.ts';
import { kindOf } from '../cases/kind.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import type { CaseScope } from '../cases/scope.ts';
import { postEntries } from '../ledger/accounts.ts';
import { auditRemedy, getRemedy, updateRemedy } from '../ledger/remedies.ts';
import { announceRemedy } from '../outbox/approval-cards.ts';
import { unflag } from '../outbox/attention.ts';
import { tellCustomer } from '../outbox/queue.ts';
import { queueForOrderLock } from '../retail/orders.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    payment_attempts: { method: PaymentMethod; status: AttemptStatus; covered_by: Record<string, number> };
  }
}

/** One try at paying one of a remedy's tenders. Its id is the key that the provider sees. */
export type AttemptRow = Row<'payment_attempts'>;

export const isWithProvider = ({ status }: AttemptRow): boolean =>
  status === 'created' || status === 'pending' || status === 'unknown';

export async function getAttempt(db: Db, id: string): Promise<AttemptRow> {
  const attempt = await db('payment_attempts').where({ id }).first();
  if (!attempt) throw new Error(`Payment attempt ${id} is missing`);
  return attempt;
}

/** The same for every call about one attempt. */
export async function refundRequestOf(db: Db, attempt: AttemptRow): Promise<RefundRequest> {
  const { id: key, tenant_id, remedy_id, paid_by, method, payment_ref, amount_minor } = attempt;
  const [{ order_id, currency, claim }, all] = await Promise.all([
    getRemedy(db, remedy_id),
    db('payment_attempts').where({ remedy_id, paid_by }).orderBy('position'),
  ]);
  // One that was refused outright left no record of the goods, so they go with the next try at its tender.
  const carrier = all.find(
    ({ id, account, provider_ref }) => account === all[0]?.account && (id === key || provider_ref),
  );
  const { lines, shipping_minor } = carrier?.id === key ? claim : { lines: [], shipping_minor: 0 };
  return { key, tenant_id, order_id, method, payment_ref, amount_minor, currency, lines, shipping_minor };
}

/** The latest attempt for each tender: one that failed and was replaced is left out. */
export async function currentAttempts(db: Db, of: { case_id: string } | { remedy_id: string }): Promise<AttemptRow[]> {
  const rows = await db('payment_attempts').where(of).orderBy('position');
  return [...new Map(rows.map((row) => [`${row.remedy_id} ${row.account}`, row])).values()];
}

export const failedAttemptIds = async (db: Db, remedy_id: string): Promise<string[]> =>
  db('payment_attempts').where({ remedy_id, status: 'failed' }).pluck('id');

/** The current attempts that are still to settle. A batch's thousands of others are not read. */
export async function unsettledAttempts(db: Db, case_id: string): Promise<AttemptRow[]> {
  return db<AttemptRow>('payment_attempts as a')
    .where({ case_id })
    .whereRaw(
      `status <> 'settled' and status <> 'withdrawn' and not exists (select from payment_attempts later
        where (later.remedy_id, later.account) = (a.remedy_id, a.account) and later.position > a.position)`,
    );
}

export function tendersOf(remedy: RemedyRow, attempts: AttemptRow[]): TenderView[] {
  const own = attempts.filter((attempt) => attempt.remedy_id === remedy.id);
  if (own.length === 0) return plannedTenders(remedy.kind, remedy.claim);
  return joinStoreCredit(
    own.map(({ method, amount_minor, paid_by, status, code, credit_account_id }) => ({
      method,
      amount_minor,
      paid_by,
      status,
      ...(code && { code }),
      ...(credit_account_id && { credit_account_id }),
    })),
  );
}

export const readTenders = async (db: Db, remedy: RemedyRow): Promise<TenderView[]> =>
  tendersOf(remedy, await currentAttempts(db, { remedy_id: remedy.id }));

/** A chat has no location, so its money counts where the sale did. */
const placeOf = ({ trx, case: { location_id } }: CaseScope, { tenant_id, order_id }: RemedyRow) =>
  location_id ??
  trx.raw("(select document ->> 'location_id' from orders where tenant_id = ? and id = ?)", [tenant_id, order_id]);

/** Moves an attempt on, and the ledger with it. The caller then calls `refreshRemedy`. */
export async function updateAttempt(
  scope: CaseScope,
  remedy: RemedyRow,
  attempt: AttemptRow,
  changes: Partial<AttemptRow>,
): Promise<void> {
  const { trx, now } = scope;
  const dated =
    changes.status === 'settled'
      ? { settled_at: now, location_id: placeOf(scope, remedy) }
      : attempt.status === 'settled' && { reversed_at: now };
  await writeBehind(
    trx('payment_attempts')
      .where({ id: attempt.id })
      .update({ ...dated, ...changes }),
  );
  if (changes.status !== 'settled' && attempt.status !== 'settled') return;
  await queueForOrderLock(trx, remedy.tenant_id, remedy.order_id);
  const movement = changes.status === 'settled' ? 'settle' : 'reverse';
  await postEntries(trx, remedy, movement, [[attempt.account, attempt.amount_minor]]);
}

/** Brings a remedy's status in line with its attempts. The units are used up when the last of the money has gone. */
export async function refreshRemedy(scope: CaseScope, remedy: RemedyRow): Promise<RemedyRow> {
  const attempts = await currentAttempts(scope.trx, { remedy_id: remedy.id });
  const status = remedyStatusOf(attempts.map((attempt) => attempt.status));
  if (status === remedy.status) return remedy;
  if (status === 'settled' || remedy.status === 'settled') {
    const goods = drawsOf({ ...remedy.claim, sources: [] });
    await queueForOrderLock(scope.trx, remedy.tenant_id, remedy.order_id);
    await postEntries(scope.trx, remedy, status === 'settled' ? 'settle' : 'reverse', goods);
  }
  await auditRemedy(scope, remedy, status);
  const refreshed = await updateRemedy(scope.trx, remedy, { status });
  await announceRemedy(scope, remedy.id);
  if (status !== 'settled') return refreshed;
  await issueCreditNote(scope, refreshed);
  const kind = kindOf(scope.case);
  await (kind.onRemedySettled?.(scope, refreshed, tendersOf(refreshed, attempts)) ??
    tellIfMadeGood(scope, refreshed, attempts));
  return refreshed;
}

/** A case's own process tells of a remedy once, so it has nothing to say when one that failed later is paid after all. */
async function tellIfMadeGood(scope: CaseScope, remedy: RemedyRow, attempts: AttemptRow[]): Promise<void> {
  const chosen = attempts.filter(({ chosen_at }) => chosen_at !== null);
  if (chosen.length === 0) return;
  if (!(await scope.trx('ledger_entries').where({ remedy_id: remedy.id, movement: 'reverse' }).first('account')))
    return;
  await tellCustomer(scope, phrase('payment_made_good', { tenders: tendersOf(remedy, chosen).map(tenderPhrase) }));
}

type Payer = Pick<AttemptRow, 'method' | 'paid_by'> & Partial<Pick<AttemptRow, 'payment_ref'>>;

/**
 * A new attempt at the same tender, and so a new key, paid as first planned unless `how` says otherwise. The old one
 * must be failed, held or not yet paid out.
 */
export async function replaceAttempt({ trx, now }: CaseScope, old: AttemptRow, how?: Payer): Promise<AttemptRow> {
  const { tenant_id, case_id, remedy_id, account, amount_minor } = old;
  const [, tender = old.id, tries = '1'] = /^(.*?)(?:-try-(\d+))?$/.exec(old.id) ?? [];
  const id = `${tender}-try-${Number(tries) + 1}`;
  const attempts = () => trx('payment_attempts');
  if (old.status !== 'failed') await attempts().where({ id: old.id }).update({ status: 'failed', code: 'replaced' });
  const { method, paid_by, payment_ref = null } = how ?? (await getAttempt(trx, tender));
  const status = paid_by === 'person' ? 'awaiting_person' : 'created';
  const same = { tenant_id, case_id, remedy_id, account, amount_minor };
  await attempts().insert({ id, ...same, method, paid_by, payment_ref, status, chosen_at: now });
  return getAttempt(trx, id);
}

export async function unflagPayments(scope: CaseScope): Promise<void> {
  const left = await unsettledAttempts(scope.trx, scope.case.id);
  for (const stuck of ['failed', 'held'] as const)
    if (!left.some(({ status }) => status === stuck)) unflag(scope, `payment_${stuck}`);
}

export const recordPaymentEvent = (
  scope: CaseScope,
  { id: attempt_id, remedy_id, amount_minor }: AttemptRow,
  status: AttemptStatus,
): Promise<EventNotice | null> =>
  recordEvent(scope, {
    key: `${attempt_id} ${status}`,
    type: 'payment',
    detail: { attempt_id, remedy_id, status, amount_minor, currency: scope.tenant.policy.currency },
  });

export const tellPayee = (scope: CaseScope, remedy: { id: string }, news: Phrase): Promise<unknown> =>
  kindOf(scope.case).tellPayee?.(scope, remedy.id, news) ?? tellCustomer(scope, news);
