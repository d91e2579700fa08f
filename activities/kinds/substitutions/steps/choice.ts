import { z } from 'zod';
import { type EventNotice, UNCONFIRMED } from '../../../../policy/case-protocol.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { sum, toThousandths } from '../../../../policy/money.ts';
import type { Candidate } from '../../../../policy/substitutions/contracts.ts';
import { chosenBy, optionsFor, optionValue } from '../../../../policy/substitutions/options.ts';
import { after, durationMs } from '../../../../policy/time.ts';
import { endUnanswered } from '../../../core/approvals/requests.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { recordEvent } from '../../../core/cases/events.ts';
import { audit, type CaseScope, withCase } from '../../../core/cases/scope.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { answerAsSaved, askCustomer, getQuestion, numbered, wasAsked } from '../../../core/questions/questions.ts';
import { answerTo } from '../../../core/shop/queue.ts';
import { endHolds, liveHolds, takeHold } from '../../../core/shop/stock-holds.ts';
import { check } from '../../../core/steps/check.ts';
import { idOrNull, step, unconfirmed, whileUnderway } from '../../../core/steps/step.ts';
import { claimMissing, skipGoods, swapGoods } from '../record/goods.ts';
import { savedChoiceFor } from '../record/saved-choices.ts';
import { lockItsLedger, stateOf, updateState, wordsFor } from '../record/state.ts';
import { rankedByCode } from './candidates.ts';

/** Returns the question to wait for. `gone` is what the customer chose before, and could not have. */
async function ask(scope: CaseScope, candidates: Candidate[], gone: string | null): Promise<string> {
  const { reply_window } = scope.tenant.policy.substitution;
  const expires_at = after(scope.now, reply_window);
  const minutes = Math.max(1, Math.floor(durationMs(reply_window) / 60_000));
  const params = { ...wordsFor(scope), minutes };
  updateState(scope, { candidates, shortlist: [], by_saved_choice: undefined });
  return askCustomer(scope, {
    subject: 'substitute',
    options: optionsFor(candidates),
    expires_at,
    news: (options) =>
      gone === null
        ? phrase('substitution_question', { ...params, options })
        : phrase('substitution_question_again', { ...params, gone, options }),
    message: { urgent: true, expires_at },
  });
}

export function choiceActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return {
    /** If these goods were themselves a substitute, the case that chose them must not charge for them. */
    async takeOverFromEarlierCase(case_id: string): Promise<{ substitutable: boolean; notice: EventNotice | null }> {
      const { substitutable, follows_case_id } = await whileUnderway(db, case_id, async (scope) => stateOf(scope));
      if (follows_case_id === null) return { substitutable, notice: null };
      const notice = await withCase(db, follows_case_id, (scope) =>
        recordEvent(scope, { key: `followed by ${case_id}`, type: 'substitute_missing' }, async () => {
          updateState(scope, { followed_by_case_id: case_id });
          await audit(scope, { action: 'substitution.followed', summary: `The substitute is missing too: ${case_id}` });
          await endHolds(scope, await liveHolds(scope.trx, scope.case.id), 'not_found');
          const { surcharge } = stateOf(scope);
          if (surcharge) await endUnanswered(scope, await getApproval(scope.trx, surcharge.approval_id), 'withdrawn');
        }),
      );
      return { substitutable, notice };
    },

    /** Returns the question to wait for, or null if there was nothing to offer and the goods are skipped. */
    offerOrSkip: (case_id: string, { stock_known }: { stock_known: boolean }): Promise<string | null> =>
      step(db, case_id, 'offer', idOrNull, async (scope) => {
        const { resolution, reason, shortlist, candidates, ranked_by, follows_case_id } = stateOf(scope);
        if (resolution !== null) return null;
        const offer = ranked_by === null ? rankedByCode(shortlist) : candidates;
        const saved = follows_case_id === null ? await savedChoiceFor(scope) : undefined;
        if (offer.length > 0) {
          updateState(scope, { ranked_by: ranked_by ?? 'code' });
          const chosen = saved && chosenBy(saved, offer);
          if (!chosen) return ask(scope, offer, null);
          updateState(scope, { candidates: offer, shortlist: [], by_saved_choice: true });
          await audit(scope, {
            action: 'substitution.saved_choice',
            summary: `Went by the customer's saved choice: ${chosen.sku}`,
          });
          return answerAsSaved(scope, 'substitute', optionValue(chosen));
        }
        const none =
          saved?.choice === 'refund'
            ? 'saved_choice'
            : follows_case_id === null
              ? 'no_candidates'
              : 'substitute_missing';
        await skipGoods(scope, reason ?? (stock_known ? none : 'stock_unknown'));
        return null;
      }),

    checkReminder: (case_id: string, question_id: string) =>
      check<null>(dependencies, case_id, async (scope) => {
        const { status, expires_at } = await getQuestion(scope.trx, question_id);
        if (status !== 'open' || stateOf(scope).reminded_question_id === question_id) return { result: null };
        const at_ms = expires_at.getTime() - durationMs(scope.tenant.policy.substitution.reply_window) / 2;
        return { waiting_for: 'customer', alarm: { at_ms, summary: 'Remind the customer', number: 0 } };
      }),

    remindOfChoice: (case_id: string, question_id: string): Promise<void> =>
      step(db, case_id, `remind ${question_id}`, async (scope) => {
        updateState(scope, { reminded_question_id: question_id });
        const { status, options, expires_at, unclear_replies } = await getQuestion(scope.trx, question_id);
        // Whoever answered unclearly has already been asked a second time.
        if (status !== 'open' || unclear_replies > 0 || expires_at <= scope.now) return;
        if ((await lockItsLedger(scope)).order.status !== 'placed') return;
        const reminder = phrase('substitution_reminder', { ...wordsFor(scope), options: numbered(options) });
        await tellCustomer(scope, reminder, { topic: null, urgent: true, expires_at });
      }),

    /** Swaps or skips. If the choice has gone and other candidates are left, returns the next question instead. */
    takeChoice: (case_id: string, question_id: string, in_stock: string[]) =>
      step(
        db,
        case_id,
        `choice ${question_id}`,
        z.object({ question_id: z.string() }).or(unconfirmed).nullable(),
        async (scope) => {
          const { resolution, candidates, qty } = stateOf(scope);
          const asked = await answerTo(scope, question_id);
          const letGo = async () => endHolds(scope, await liveHolds(scope.trx, case_id), 'released');
          if (resolution !== null && asked) await letGo();
          if (resolution !== null) return null;
          const skip = async (reason: Parameters<typeof skipGoods>[1]) => {
            await letGo();
            await skipGoods(scope, reason);
            return null;
          };
          const question = await getQuestion(scope.trx, question_id);
          if (question.answer === null) return skip((await wasAsked(scope.trx, question)) ? 'no_reply' : 'not_asked');
          const chosen = candidates.find((candidate) => optionValue(candidate) === question.answer);
          if (!chosen) return skip('customer_skipped');

          const ledger = await lockItsLedger(scope);
          const claim = await claimMissing(scope, ledger, { with_shipping: false });
          const whole = claim && sum(claim.lines.map((line) => toThousandths(line.qty))) === toThousandths(qty);
          if (!whole || ledger.order.status !== 'placed') return skip('order_has_left');

          const wanted = { sku: chosen.sku, qty, source_id: ledger.order.location_id, status: 'ready' } as const;
          const taken =
            !asked && in_stock.includes(chosen.sku) && (await takeHold(scope, { ...wanted, request: question_id }));
          if ((await answerTo(scope, question_id)) === 'pending')
            return scope.case.attention.includes('shop_failed') ? skip('stock_unknown') : UNCONFIRMED;
          if (taken || asked === 'confirmed') {
            await swapGoods(scope, ledger, claim, chosen);
            return null;
          }
          const left = candidates.filter(({ sku }) => sku !== chosen.sku && in_stock.includes(sku));
          return left.length > 0 ? { question_id: await ask(scope, left, chosen.name) } : skip('substitute_missing');
        },
      ),
  };
}
