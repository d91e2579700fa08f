import type { Payment } from '../../../../policy/contracts/retail.ts';
import type { WriteView } from '../../../../policy/conversations/contracts.ts';
import type { Claim } from '../../../../policy/ledger/claims.ts';
import type { Phrase } from '../../../../policy/messages/render.ts';
import type { Resolution, ReturnTerms, WantedGoods } from '../../../../policy/returns/contracts.ts';
import { audit, type CaseScope, nextId } from '../../../core/cases/scope.ts';
import { getRemedy, releaseRemedy } from '../../../core/ledger/remedies.ts';
import type { Row } from '../../../db/rows.ts';
import { hashOf } from '../../../files/hashes.ts';
import { stateOf, updateState } from './state.ts';

/** A write's exact terms, worked out by code. The gate checks, reserves and carries out whatever they name. */
export interface Plan {
  order_id: string | null;
  /** Its line in the confirmation question. */
  question: Phrase;
  /** The goods that it is about. */
  claim?: Claim;
  /** Reserves the claim in the ledger, from the proposal on. */
  reserves?: Resolution;
  /** Puts it under the returns policy. */
  returning?: { defect: boolean; condition: 'unworn' | 'worn'; lost?: boolean };
  /** The fee and bonus that the customer was shown. The claim has the bonus, and not yet the fee. */
  terms?: ReturnTerms;
  only_unshipped?: boolean;
  awaits_parcel?: boolean;
  /** Goods to send. Above zero the customer pays the difference first; below zero we refund it. */
  supplies?: { goods: WantedGoods[]; difference_minor: number };
}

export interface WriteProgress {
  hold_ids?: string[];
  called_out?: boolean;
  /** In an agent's case, and no person has approved a remedy for its goods. */
  unvouched?: boolean;
  /** A connected system has been asked for its holds or its change, and the write has not had the answer. */
  asked_shop?: boolean;
  /** The return that it has opened, the last of its events that the chat has woken it for, and the last of its messages passed on. */
  return_case_id?: string;
  woken_seq?: number;
  told_position?: number;
  /** In format 1, what had come back so far of an exchange. */
  received?: { sku: string; qty: number }[];
  arrived?: boolean;
  /** The specialist who let it go ahead without its parcel, and what that counts against their limit. */
  waived_by?: string;
  waived_minor?: number;
  difference_paid?: Omit<Payment, 'amount_minor'>;
  /** The locations that were told to send goods for an order that had not shipped. */
  sent_from?: string[];
  payment_started?: boolean;
}

declare module '../../../db/rows.ts' {
  interface Holds {
    writes: Pick<WriteView, 'tool' | 'status' | 'waiting_for'> & { plan: Plan; progress: WriteProgress };
  }
}

/** `Details` is whatever its tool keeps in the plan for its own use. */
export type WriteRow<Details = object> = Row<'writes'> & { plan: Details };

export async function writesOf({ trx, case: { id } }: CaseScope, status?: WriteRow['status']): Promise<WriteRow[]> {
  return trx('writes')
    .where({ case_id: id, ...(status && { status }) })
    .orderBy('position');
}

function showWrite(scope: CaseScope, { id, tool, order_id, status, waiting_for, remedy_id, plan }: WriteRow): void {
  const to_collect_minor = Math.max(0, plan.supplies?.difference_minor ?? 0);
  const byId = new Map(stateOf(scope).writes.map((write) => [write.id, write]));
  updateState(scope, {
    writes: [...byId.set(id, { id, tool, order_id, status, waiting_for, remedy_id, to_collect_minor }).values()],
  });
}

export async function insertWrite(
  scope: CaseScope,
  fields: Pick<WriteRow, 'tool' | 'input' | 'plan' | 'remedy_id'> & Partial<WriteRow>,
): Promise<WriteRow> {
  const [write] = await scope
    .trx('writes')
    .insert({
      id: await nextId(scope, 'writes', 'write'),
      tenant_id: scope.tenant.id,
      case_id: scope.case.id,
      order_id: fields.plan.order_id,
      plan_hash: hashOf(fields.plan),
      proposed_turn: stateOf(scope).turns,
      proposed_at: scope.now,
      ...fields,
    })
    .returning('*');
  if (!write) throw new Error('The write was not stored');
  scope.case.order_id = write.order_id ?? scope.case.order_id;
  showWrite(scope, write);
  await auditWrite(scope, write, 'proposed');
  return write;
}

/** Changes `write` too, so that the caller's copy stays true. */
export async function updateWrite(scope: CaseScope, write: WriteRow, changes: Partial<WriteRow>): Promise<void> {
  await scope.trx('writes').where({ id: write.id }).update(changes);
  showWrite(scope, Object.assign(write, changes));
}

export const noteProgress = (scope: CaseScope, write: WriteRow, progress: WriteProgress): Promise<void> =>
  updateWrite(scope, write, { progress: { ...write.progress, ...progress } });

const STEPS = {
  proposed: 'Proposed',
  confirmed: 'The customer agreed',
  executed: 'Set in motion',
  supplied: 'Goods sent',
  withdrawn: 'Withdrawn',
};

export async function auditWrite(
  scope: CaseScope,
  write: WriteRow,
  what: keyof typeof STEPS,
  facts: object = {},
): Promise<void> {
  const { id: write_id, tool, order_id, plan_hash, remedy_id } = write;
  const result = { write_id, tool, order_id, plan_hash, remedy_id };
  await audit(scope, {
    action: `write.${what}`,
    summary: `${STEPS[what]}: ${tool.replaceAll('_', ' ')}`,
    facts,
    result,
  });
}

/** Gives back what unconfirmed writes have reserved. Returns whether there were any. */
export async function withdrawProposal(scope: CaseScope, which = (_write: WriteRow) => true): Promise<boolean> {
  const writes = (await writesOf(scope, 'proposed')).filter(which);
  for (const write of writes) {
    if (write.remedy_id) await releaseRemedy(scope, await getRemedy(scope.trx, write.remedy_id));
    await updateWrite(scope, write, { status: 'withdrawn' });
    await auditWrite(scope, write, 'withdrawn');
  }
  return writes.length > 0;
}
