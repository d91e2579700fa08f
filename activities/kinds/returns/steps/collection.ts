import { z } from 'zod';
import type { Alarm } from '../../../../policy/case-protocol.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { after, durationMs } from '../../../../policy/time.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { flag } from '../../../core/outbox/attention.ts';
import { tellCustomer, tellStaff } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { releaseHolds } from '../../../core/shop/release-holds.ts';
import { holdsOfCase, isLive, liveHolds } from '../../../core/shop/stock-holds.ts';
import { checkOnce } from '../../../core/steps/check.ts';
import { whileUnderway } from '../../../core/steps/step.ts';
import { type Collection, collection, exchangeOf, exchangeParams, noteOnExchange } from '../record/exchange.ts';
import { stateOf } from '../record/state.ts';
import { askForDifference, sendGoods } from './shipping.ts';

/** The reminder goes out when this share of the hold's time is left: 12 hours of 48. */
const REMIND_WITH_SHARE_LEFT = 1 / 4;

function transferAlarm({ tenant: { policy }, case: { chases } }: CaseScope, due_at: string): Alarm {
  const at_ms =
    Date.parse(due_at) + durationMs(policy.returns.transfer_grace) + chases * durationMs(policy.overdue.repeat_every);
  return { at_ms, summary: 'Escalate the late transfer', number: chases };
}

function holdAlarm(scope: CaseScope, expires_at: string): Alarm {
  if (exchangeOf(scope).reminded) return { at_ms: Date.parse(expires_at), summary: 'The hold expires', number: 1 };
  const notice_ms = Math.ceil(durationMs(scope.tenant.policy.returns.hold_ttl) * REMIND_WITH_SHARE_LEFT);
  return { at_ms: Date.parse(expires_at) - notice_ms, summary: 'Remind the customer of the hold', number: 0 };
}

export function collectionActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return {
    /** The result says whether everything wanted is now in the collection store. */
    checkTransfer: (case_id: string, round: number) =>
      checkOnce<boolean>(dependencies, case_id, `transfer ${round}`, z.boolean(), async (scope) => {
        const { wanted, transfer_due_at, collected_at } = exchangeOf(scope);
        const holds = await liveHolds(scope.trx, case_id);
        if (collected_at === null && holds.length < wanted.length) return { result: false };
        if (transfer_due_at === null || holds.every(({ status }) => status === 'ready')) return { result: true };
        return { waiting_for: 'transfer', alarm: transferAlarm(scope, transfer_due_at) };
      }),

    escalateLateTransfer: (case_id: string, due_ms: number): Promise<void> =>
      whileUnderway(db, case_id, async (scope) => {
        const { transfer_due_at } = exchangeOf(scope);
        const moving = (await liveHolds(scope.trx, case_id)).filter(({ status }) => status === 'in_transit');
        if (moving.length === 0 || transfer_due_at === null || transferAlarm(scope, transfer_due_at).at_ms !== due_ms)
          return;

        const params = await exchangeParams(scope);
        await audit(scope, { action: 'transfer.late', summary: 'The transfer is late' });
        await flag(scope, 'overdue', { again: true });
        for (const location_id of new Set(moving.map(({ source_id }) => source_id))) {
          await tellStaff(scope, phrase('transfer_late', params), { role: 'supervisor', location_id });
        }
        if (scope.case.chases++ === 0) await tellCustomer(scope, phrase('exchange_delayed', params));
      }),

    /** The hold's time starts with the first look, which is when the goods are ready. */
    checkCollection: (case_id: string, round: number) =>
      checkOnce<Collection>(dependencies, case_id, `collection ${round}`, collection, async (scope) => {
        const { wanted, collected_at, difference_remedy_id, collect_location_id, hold_expires_at } = exchangeOf(scope);
        if (collected_at !== null) return { result: { ended: 'collected', difference_remedy_id } };
        const holds = await holdsOfCase(scope.trx, case_id);
        if (holds.filter(isLive).length < wanted.length)
          return { result: { ended: hold_expires_at === null ? 'not found' : 'expired' } };

        const { ships } = stateOf(scope);
        const sent = ships && (await sendGoods(scope, holds.filter(isLive)));
        if (sent) return { result: sent };

        const expires_at = hold_expires_at ?? after(scope.now, scope.tenant.policy.returns.hold_ttl).toISOString();
        if (hold_expires_at === null) noteOnExchange(scope, { hold_expires_at: expires_at, reminded: ships });
        if (hold_expires_at === null && ships) await askForDifference(scope);
        else if (hold_expires_at === null) {
          const params = await exchangeParams(scope);
          await assignTask(scope, phrase('hold_set_aside', params), {
            role: 'associate',
            about: holds.find(isLive)?.id,
            location_id: collect_location_id,
          });
          await tellCustomer(scope, phrase('exchange_ready', params));
        }
        return { waiting_for: 'collection', alarm: holdAlarm(scope, expires_at) };
      }),

    /** Reminds, or ends the hold. It does neither if the goods were collected or the hold was extended first. */
    remindOrExpireHold: (case_id: string, due_ms: number): Promise<void> =>
      whileUnderway(db, case_id, async (scope) => {
        const { hold_expires_at, collected_at, reminded } = exchangeOf(scope);
        if (collected_at !== null || hold_expires_at === null || holdAlarm(scope, hold_expires_at).at_ms !== due_ms)
          return;
        if (exchangeOf(scope).difference_paid) return;
        if (reminded) return releaseHolds(scope, 'expired');
        noteOnExchange(scope, { reminded: true });
        await tellCustomer(scope, phrase('hold_reminder', await exchangeParams(scope)), {
          topic: null,
          expires_at: new Date(hold_expires_at),
        });
      }),
  };
}
