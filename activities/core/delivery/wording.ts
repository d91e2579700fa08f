import { phrase, render } from '../../../policy/messages/render.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import type { Sending } from '../../connectors/capabilities/messaging.ts';
import { updateMessage } from '../outbox/rows.ts';
import type { MessageScope } from '../outbox/scope.ts';
import type { Route } from './routes.ts';

/**
 * Gives a message that asks for something the wording that suits the route. Null if it could not be answered there,
 * or its file could not be had.
 */
export async function wordFor(
  { trx, tenant: { policy }, time_zone }: MessageScope,
  message: MessageRow,
  { transport, address }: Route,
  link: string | undefined,
): Promise<Pick<Sending, 'link' | 'needs_link'> | null> {
  const { wordings, original } = message;
  // The page has a customer's files, and a carrier's label also has an address of its own.
  const needs_link =
    message.audience === 'customer' &&
    message.file_ids.length > 0 &&
    !transport.attaches_files &&
    !/https?:\/\//.test(message.text);
  if (needs_link && !link) return null;
  if (!wordings) return { link, needs_link };
  const way = transport.readsReplies?.(address) ? 'by_reply' : link ? 'by_link' : 'no_link';
  const text = wordings[way];
  if (text === null) return null;

  const { language, text: untranslated } = original ?? message;
  if (text !== untranslated) {
    const translate_to = original ? message.language : message.translate_to;
    await updateMessage(trx, message, { text, language, original: null, translate_to });
  }
  if (way !== 'by_link') return { link, needs_link };
  const pointer = render(phrase('use_page', {}), { policy, time_zone, language, reference: '' }).text;
  return { link: `${pointer}\n${link}`, needs_link: true };
}
