import type { Finding } from '../../../policy/finding.ts';
import { codeOf, SHORT_CALL_MS } from '../capabilities/messaging.ts';
import type { TelegramBot } from './transport.ts';

/** Sends nothing. `chat_ids` are those that the tenant's locations name. */
export async function checkTelegram(bot: TelegramBot, chat_ids: string[]): Promise<Finding[]> {
  try {
    const me = await bot('getMe', {}, SHORT_CALL_MS);
    if (!me.ok) {
      return [
        {
          status: 'fault',
          says: `The token is refused (${me.http_status})`,
          fix: 'Copy TELEGRAM_BOT_TOKEN from BotFather',
        },
      ];
    }
    const name = `@${me.result?.username}`;
    const findings: Finding[] = [{ status: 'ok', says: `The token is that of ${name}` }];
    if (chat_ids.length === 0) {
      findings.push({
        status: 'warning',
        says: 'No location names a chat',
        fix: "Set a location's staff_channels.floor.telegram",
      });
    }
    for (const chat_id of chat_ids) {
      const { ok } = await bot('getChat', { chat_id }, SHORT_CALL_MS);
      if (!ok)
        findings.push({
          status: 'fault',
          says: `The bot cannot see chat ${chat_id}`,
          fix: `Add ${name} to it, or correct the id`,
        });
    }
    return findings;
  } catch (error) {
    return [{ status: 'fault', says: `No answer (${codeOf(error)})`, fix: 'Check TELEGRAM_API_URL and the network' }];
  }
}
