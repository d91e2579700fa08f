import { z } from 'zod';
import { shorten } from '../../../policy/messages/shorten.ts';
import type { FileRow } from '../../files/stored.ts';
import { refusedWith, type SendResult, SHORT_CALL_MS, type Transport, unanswered } from '../capabilities/messaging.ts';
import type { MessagingVariables } from '../settings.ts';

const LONGEST_TEXT = 4096;

const answer = z.object({
  ok: z.boolean(),
  result: z.object({ message_id: z.int().optional(), username: z.string().optional() }).optional().catch(undefined),
  parameters: z.object({ retry_after: z.number().optional() }).optional(),
});

export type TelegramBot = NonNullable<ReturnType<typeof telegramBot>>;

export function telegramBot({ TELEGRAM_BOT_TOKEN, TELEGRAM_API_URL, MESSAGE_TIMEOUT }: MessagingVariables) {
  if (!TELEGRAM_BOT_TOKEN) return undefined;
  return async (method: string, fields: object, timeout_ms = MESSAGE_TIMEOUT) => {
    const response = await fetch(
      `${TELEGRAM_API_URL ?? 'https://api.telegram.org'}/bot${TELEGRAM_BOT_TOKEN}/${method}`,
      {
        method: 'POST',
        redirect: 'manual',
        signal: AbortSignal.timeout(timeout_ms),
        ...(fields instanceof FormData
          ? { body: fields }
          : { body: JSON.stringify(fields), headers: { 'content-type': 'application/json' } }),
      },
    );
    const body = answer.safeParse(await response.json().catch(() => null)).data;
    return { http_status: response.status, ...body };
  };
}

/** Even in plain text, Telegram makes a mention of `@name` and a command of `/word`. A word joiner prevents both. */
const inert = (text: string) => text.replaceAll(/(?<![\p{L}\p{N}:/])([@/])(?=\w)/gu, '$1\u2060');

export function telegramTransport(bot: TelegramBot): Transport {
  async function sendText(chat_id: string, text: string): Promise<SendResult> {
    const said = await bot('sendMessage', { chat_id, text, link_preview_options: { is_disabled: true } }).catch(
      unanswered,
    );
    if ('status' in said) return said;
    if (said.ok) return { status: 'sent', provider_ref: String(said.result?.message_id) };
    if (said.http_status < 300) throw new Error('No clear answer: the reply is not Telegram’s');
    const retry_after = said.parameters?.retry_after;
    return refusedWith(said.http_status, String(said.http_status), retry_after && retry_after * 1000);
  }

  function sendFile(chat_id: string, { name, content_type, bytes }: Pick<FileRow, 'name' | 'content_type' | 'bytes'>) {
    const form = new FormData();
    form.set('chat_id', chat_id);
    form.set('document', new Blob([new Uint8Array(bytes)], { type: content_type }), name);
    return bot('sendDocument', form, SHORT_CALL_MS);
  }

  return {
    name: 'telegram',
    attaches_files: true,
    exclusive: (chat_id) => `telegram:${chat_id}`,
    async send(message, chat_id, { files }) {
      const text = inert(message.text);
      const result = await sendText(chat_id, shorten(text, LONGEST_TEXT));
      if (result.status !== 'sent') return result;

      // The text has gone and must not go twice, so a file that fails is left to be downloaded from the case.
      const whole = { name: 'message.txt', content_type: 'text/plain', bytes: Buffer.from(message.text) };
      const documents = text.length > LONGEST_TEXT ? [whole, ...files] : files;
      await Promise.allSettled(documents.map((file) => sendFile(chat_id, file)));
      return result;
    },
  };
}
