import type { Tenant } from '../../../policy/tenant.ts';
import { after } from '../../../policy/time.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import type { Sending } from '../../connectors/capabilities/messaging.ts';
import { lastWroteAt } from '../inbox/rows.ts';
import type { MessageScope } from '../outbox/scope.ts';

/** Five minutes short of WhatsApp's 24 hours, for the time that a message spends on its way. */
const WINDOW = '1435m';

/** WhatsApp takes free text only from a business that the customer has written to there within the window. */
export async function windowIsOpen({ trx, tenant, now }: MessageScope, message: MessageRow): Promise<boolean> {
  const wrote_at = await lastWroteAt(trx, {
    tenant_id: tenant.id,
    sender_key: message.recipient_key,
    channel: 'whatsapp',
  });
  return wrote_at !== undefined && after(wrote_at, WINDOW) > now;
}

export function approvedTemplate(
  { policy }: Tenant,
  { template, language, params, text }: Pick<MessageRow, 'template' | 'language' | 'params' | 'text'>,
  link = '',
): Sending['approved'] {
  const templates = policy.messages.whatsapp_templates[language];
  const own = templates?.[template];
  // Fixed wording would leave out what follows it, such as the reason for a rejection.
  const approved = own && (!params['more'] || own.variables.includes('text')) ? own : templates?.['default'];
  const values: Record<string, string> = { ...params, text, link };
  return approved && { sid: approved.sid, variables: approved.variables.map((name) => values[name] ?? '') };
}
