import { bonusIn } from '../../../../policy/ledger/parts.ts';
import { everyItem } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { tenderPhrase } from '../../../../policy/messages/tenders.ts';
import { sum } from '../../../../policy/money.ts';
import { whyRefused } from '../../../core/approvals/explain.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { getRemedy } from '../../../core/ledger/remedies.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { currentAttempts, tendersOf } from '../../../core/payments/attempts.ts';
import { undoCase } from '../../../core/steps/cancel.ts';
import { step } from '../../../core/steps/step.ts';
import { exchangeParams } from '../record/exchange.ts';
import { takeInHand } from '../record/goods.ts';
import { oweNothing } from '../record/parcel.ts';
import { stateOf, updateState } from '../record/state.ts';
import { askToPassOnApproval, handGoodsBack } from '../record/store-tasks.ts';
import { liveItems } from '../record/wish.ts';

/** What these remedies paid, in words. `more` names any fee or bonus. */
async function receiptFor({ trx }: CaseScope, remedy_ids: (string | null)[]) {
  const paid = await Promise.all(
    remedy_ids
      .filter((id) => id !== null)
      .map((id) => Promise.all([getRemedy(trx, id), currentAttempts(trx, { remedy_id: id })])),
  );
  const fee_minor = sum(paid.map(([{ claim }]) => claim.fee_minor ?? 0));
  const bonus_minor = sum(paid.map(([{ claim }]) => bonusIn(claim)));
  return {
    credited: paid.length > 0 && paid.every(([{ kind }]) => kind === 'store_credit'),
    tenders: paid.flatMap(([remedy, attempts]) => tendersOf(remedy, attempts)).map(tenderPhrase),
    more: [
      ...(fee_minor > 0 ? [phrase('return_fee', { amount: { minor: fee_minor } })] : []),
      ...(bonus_minor > 0 ? [phrase('return_bonus', { amount: { minor: bonus_minor } })] : []),
    ],
  };
}

export function outcomeActivities({ db }: Dependencies) {
  return {
    /** For a return whose exchange goes on after its money is paid. */
    completeMoneyPart: (case_id: string, ...paid_ids: string[]): Promise<void> =>
      step(db, case_id, 'money paid', async (scope) => {
        const { tenders, more } = await receiptFor(scope, paid_ids);
        await takeInHand(
          scope,
          liveItems(scope).filter(({ resolution }) => resolution !== 'exchange'),
        );
        if (tenders.length > 0) await tellCustomer(scope, { ...phrase('return_part_paid', { tenders }), more });
      }),

    /** The goods or the money have gone out, so the customer may now hear that it is done. */
    completeReturn: (case_id: string, ...paid_ids: (string | null)[]): Promise<void> =>
      step(db, case_id, 'conclude', async (scope) => {
        const [{ tenders, credited, more }] = await Promise.all([
          receiptFor(scope, paid_ids),
          takeInHand(scope, liveItems(scope)),
        ]);
        await askToPassOnApproval(scope);
        const { exchange, ships, terms } = stateOf(scope);
        if (exchange?.collected_at) {
          const { goods } = await exchangeParams(scope);
          const sent = phrase('write_supplied', {
            goods: everyItem(exchange.wanted),
            order: scope.case.order_id ?? '',
          });
          const refunded = phrase('exchange_complete_refunded', { goods, tenders });
          if (tenders.length > 0) return concludeCase(scope, 'exchanged', { ...refunded, more: ships ? [sent] : [] });
          return concludeCase(scope, 'exchanged', ships ? sent : phrase('exchange_complete', { goods }));
        }
        updateState(scope, { resolution_type: credited ? 'store_credit' : 'refund' });
        if (terms?.keep_item) more.push(phrase('return_keep_item', {}));
        if (tenders.length === 0)
          return concludeCase(scope, 'accepted_unpaid', { ...phrase('return_accepted_unpaid', {}), more });
        await concludeCase(scope, credited ? 'store_credit' : 'refunded', {
          ...phrase('return_paid', { tenders }),
          more,
        });
      }),

    declineReturn: (case_id: string, why: 'rejected' | 'expired' | 'refused' | 'never sent'): Promise<void> =>
      step(db, case_id, 'conclude', async (scope) => {
        const outcome = why === 'never sent' ? 'expired' : why;
        if (why === 'never sent') await oweNothing(scope);
        await undoCase(scope);
        await handGoodsBack(scope, outcome);
        const news =
          why === 'never sent'
            ? phrase('return_never_sent', {})
            : { ...phrase(`return_${why}`, {}), more: await whyRefused(scope) };
        await concludeCase(scope, outcome, news);
      }),
  };
}
