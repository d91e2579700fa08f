import { namesTheOrder, readCancelWish } from '../../../../policy/late-orders/cancel-wish.ts';
import { after } from '../../../../policy/time.ts';
import { caseIdFor } from '../../../core/cases/open.ts';
import { findCase } from '../../../core/cases/queries.ts';
import type { Db } from '../../../db/database.ts';

/** Later than this after its case has closed, "I don't want it" is a complaint and not a race that was lost. */
const STILL_ON_THEIR_MIND = '1h';

interface Incoming {
  /** As it was written, and then in translation. */
  readings: string[];
  /** The case of the message that it quotes, or else of our latest message to this number. */
  follows: string | undefined;
  quotes: boolean;
  /** Whether the sender has been asked something else, to which "I don't want it" may be the answer. */
  has_question: boolean;
}

/** The late-order case that a text message is about cancelling. Null unless that can be only the one order. */
export async function lateOrderToCancel(
  db: Db,
  { readings, follows, quotes, has_question }: Incoming,
  now: Date,
): Promise<{ case_id: string; reading: string } | null> {
  const reading = readings.find((text) => readCancelWish(text) !== 'no');
  const last = reading && follows ? await findCase(db, follows) : undefined;
  if (!reading || !last?.order_id || (last.kind !== 'late_order' && last.kind !== 'substitution')) return null;
  if ((has_question || last.kind === 'substitution') && !namesTheOrder(reading)) return null;

  const late = await findCase(db, caseIdFor(last.tenant_id, 'late_order', last.order_id));
  if (!late || (late.closed_at && after(late.closed_at, STILL_ON_THEIR_MIND) < now)) return null;
  const another = await db('cases')
    .where({ tenant_id: late.tenant_id, customer_id: late.customer_id, kind: 'late_order', outcome: null })
    .whereNot({ id: late.id })
    .whereRaw(`state @> '{"at_risk": true, "order_status": "underway"}'`)
    .first('id');
  return another && !quotes ? null : { case_id: late.id, reading };
}
