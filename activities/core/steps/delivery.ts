import type { EventNotice } from '../../../policy/case-protocol.ts';
import { asksForOptOutWord } from '../../../policy/messages/opt-out.ts';
import { keepsFigures } from '../../../policy/messages/translation.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import type { Translator } from '../../connectors/capabilities/messaging.ts';
import { rethrowIfOurs } from '../../connectors/own-faults.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { backOff, type Plan, plan, sendCardLater } from '../delivery/plan.ts';
import { linkFor } from '../outbox/customer-links.ts';
import { recordOutcome } from '../outbox/outcomes.ts';
import { unsentBeside, updateMessage } from '../outbox/rows.ts';
import { type Changed, withMessage } from '../outbox/scope.ts';

export interface DeliveryReport {
  /** Null once there is nothing more to try. */
  next_try_ms: number | null;
  /** Set if the case has something new to hear. */
  notice: EventNotice | null;
  /** The message that was waiting for this one to leave. */
  next_in_line: string | null;
}

export function deliveryActivities({ db, connectors, log }: Dependencies) {
  /** The template stands unless there is a translation that can be trusted. */
  async function translate(message: MessageRow, to: string, translator: Translator) {
    const { id: message_id, language, text } = message;
    const translated = await translator(text, language, to).catch((err: unknown) => {
      log.warn({ err, message_id }, 'Sending a message untranslated');
      return null;
    });
    const faithful = translated !== null && keepsFigures(text, translated) && !asksForOptOutWord(translated);
    if (translated !== null && !faithful) log.warn({ message_id, to }, 'Discarded a translation that changed a figure');
    return withMessage(db, message, async ({ trx }, current) => {
      const wording = faithful && { text: translated, language: to, original: { language, text } };
      if (current.translate_to !== null) await updateMessage(trx, current, { translate_to: null, ...wording });
    });
  }

  async function send(message: MessageRow, { route, routes, sending }: Extract<Plan, { route: unknown }>) {
    const about = { message_id: message.id, channel: route.channel };
    const result = await route.transport.send(message, route.address, sending).catch((err: unknown) => {
      rethrowIfOurs(err);
      log.warn({ err, ...about }, 'Delivery is unknown');
      return { status: 'unknown' } as const;
    });
    if ('code' in result) log.warn({ ...about, status: result.status, code: result.code }, 'A message was not taken');
    return withMessage(db, message, async (scope, current) => {
      await recordOutcome(scope, current, sending.attempt, result);
      if (result.status === 'busy' && current.status === 'queued') await backOff(scope, current, routes, result);
      if (result.status === 'sent') await sendCardLater(scope, current, routes);
    });
  }

  async function report({ message, news }: Changed<unknown>): Promise<DeliveryReport> {
    const notice = news?.notice ?? null;
    if (message.status === 'queued') {
      const next_try_ms = Math.min(message.held_for ? message.due_at.getTime() : 0, message.expires_at.getTime() + 1);
      return { next_try_ms, notice, next_in_line: null };
    }
    const waiting = (await unsentBeside(db, message)).find(({ held_for }) => held_for === 'earlier_message');
    return { next_try_ms: null, notice, next_in_line: waiting?.id ?? null };
  }

  return {
    /** Takes the message one step on: a translation, or one attempt on one channel. */
    async sendMessage(case_id: string | null, message_id: string): Promise<DeliveryReport> {
      const planned = await withMessage(db, { case_id, id: message_id }, async (scope, message) => {
        const translator = connectors.translator(scope.tenant);
        const link = linkFor(scope, message, connectors.publicUrl());
        const next = await plan(scope, message, connectors.transports(scope.tenant), translator !== undefined, link);
        return { next, translator };
      });
      const { next, translator } = planned.result;
      if (next && 'route' in next) return report(await send(planned.message, next));
      if (next && translator) return report(await translate(planned.message, next.translate_to, translator));
      return report(planned);
    },

    /** Lets the case go on without waiting for a slow provider's answer. */
    async countMessageAsTried(case_id: string | null, message_id: string): Promise<EventNotice | null> {
      const { news } = await withMessage(db, { case_id, id: message_id }, ({ trx }, message) =>
        updateMessage(trx, message, { attempted: true }),
      );
      return news?.notice ?? null;
    },
  };
}
