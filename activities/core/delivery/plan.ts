import { backOffMs } from '../../../policy/back-off.ts';
import type { MessageAttemptRow, MessageRow } from '../../connectors/capabilities/message.ts';
import type { Sending, SendResult, Transports } from '../../connectors/capabilities/messaging.ts';
import { hashOf } from '../../files/hashes.ts';
import { notesToAttach } from '../books/for-customer.ts';
import { readFiles } from '../cases/files.ts';
import { lastMailOn } from '../inbox/rows.ts';
import { announceApproval } from '../outbox/approval-cards.ts';
import { bindAddress } from '../outbox/bound-addresses.ts';
import { hasOptedOut } from '../outbox/opt-outs.ts';
import { giveUp } from '../outbox/outcomes.ts';
import { attemptsOfMessage, saveMessageAttempt, threadOf, updateMessage } from '../outbox/rows.ts';
import type { MessageScope } from '../outbox/scope.ts';
import { staffAddresses } from '../outbox/staff-addresses.ts';
import { triage } from './flush.ts';
import { holdOn } from './holds.ts';
import type { Route } from './routes.ts';
import { approvedTemplate, windowIsOpen } from './whatsapp.ts';
import { wordFor } from './wording.ts';

export type Plan = { translate_to: string } | { route: Route; routes: Route[]; sending: Sending } | null;

/** How often a busy provider is tried before the next channel gets its turn. After that they take turns until expiry. */
const TRIES_PER_CHANNEL = 3;

/** Decides the one call to make next, and stores an attempt before it is made. Null if the message waits or has ended. */
export async function plan(
  scope: MessageScope,
  message: MessageRow,
  transports: Transports,
  can_translate: boolean,
  link: string | undefined,
): Promise<Plan> {
  const { trx, now } = scope;
  if (message.status !== 'queued') return null;
  const routes = await triage(scope, message, transports);
  const backing_off = (message.held_for === 'provider' || message.held_for === 'outage') && message.due_at > now;
  if (routes.length === 0 || backing_off) return null;

  const held = await holdOn(scope, message);
  if (held) {
    await updateMessage(trx, message, held);
    return null;
  }
  if (message.held_for !== null && message.held_for !== 'outage') await updateMessage(trx, message, { held_for: null });

  const attempts = await attemptsOfMessage(trx, message.id);
  for (let route = nextRoute(message, routes, attempts); route; route = nextRoute(message, routes, attempts)) {
    const worded = await wordFor(scope, message, route, link);
    if (worded && message.translate_to !== null && can_translate) return { translate_to: message.translate_to };
    const cleared = worded ? await clear(scope, message, route, link) : { barred: 'needs_link' };
    const attempt: MessageAttemptRow = {
      message_id: message.id,
      number: attempts.length + 1,
      channel: route.channel,
      address_key: hashOf(route.address),
      transport: route.transport.name,
      status: 'barred' in cleared ? 'failed' : 'sending',
      provider_ref: null,
      code: 'barred' in cleared ? cleared.barred : null,
      forgiven: false,
    };
    attempts.push(attempt);
    await saveMessageAttempt(trx, attempt);
    if ('barred' in cleared) continue;

    const attaching = route.transport.attaches_files && message.file_ids.length > 0;
    const files = attaching ? await readFiles(trx, message.tenant_id, message.file_ids) : [];
    if (route.channel === 'email' && 'case' in scope) files.push(...(await notesToAttach(scope, message)));
    const thread = await threadOf(trx, message, attempt);
    const answers = route.channel === 'email' ? await lastMailOn(trx, message.case_id, attempt.address_key) : undefined;
    const reply_to = message.audience === 'supplier' ? await purchasingEmail(scope) : undefined;
    return {
      route,
      routes,
      sending: { ...cleared, ...worded, attempt: attempt.number, files, thread, reply_to, answers },
    };
  }
  await giveUp(scope, message);
  return null;
}

/** A supplier answers by email, so without a mailbox the answer goes to a person. */
async function purchasingEmail(scope: MessageScope): Promise<string | undefined> {
  const whom = { role: 'purchasing', location_id: 'case' in scope ? scope.case.location_id : null } as const;
  return (await staffAddresses(scope.trx, scope.tenant.id, whom, { email: {} }))[0]?.address;
}

/** Whether we may use this route at all, and in which form. */
async function clear(
  scope: MessageScope,
  message: MessageRow,
  { channel, address, transport }: Route,
  link: string | undefined,
): Promise<{ barred: string } | Pick<Sending, 'approved'>> {
  const { trx, tenant } = scope;
  const exclusive = transport.exclusive?.(address);
  if (exclusive && !(await bindAddress(trx, tenant, exclusive))) return { barred: 'serves_another_tenant' };
  if (channel !== 'sms' && channel !== 'whatsapp') return {};
  if (await hasOptedOut(trx, tenant.id, hashOf(address))) return { barred: 'opted_out' };
  if (channel === 'sms' || (await windowIsOpen(scope, message))) return {};

  // Without a template in the customer's language, one in the language that we translated from is better than none.
  const { original } = message;
  const untranslated = original && approvedTemplate(tenant, { ...message, ...original });
  if (untranslated && !approvedTemplate(tenant, message))
    await updateMessage(trx, message, { ...original, original: null });
  const approved = approvedTemplate(tenant, message, link);
  return approved ? { approved } : { barred: 'window_closed' };
}

const triesOf = ({ channel, address }: Route, attempts: MessageAttemptRow[]) =>
  attempts.filter((tried) => !tried.forgiven && tried.channel === channel && tried.address_key === hashOf(address));

/** A route that has refused the message, or may have carried it, is never tried again, except to finish a card. */
function nextRoute(message: MessageRow, routes: Route[], attempts: MessageAttemptRow[]): Route | undefined {
  const has_card = ({ transport }: Route) => transport.keeps_cards && message.approval_id !== null;
  const open = routes.filter((route) =>
    triesOf(route, attempts).every(({ status }) => status === 'busy' || (status === 'sending' && has_card(route))),
  );
  // No other channel can rewrite a card.
  if (message.template === 'approval_updated' && open.some(has_card)) return open.find(has_card);
  const count = (route: Route) => triesOf(route, attempts).length;
  return open.find((route) => count(route) < TRIES_PER_CHANNEL) ?? open.toSorted((a, b) => count(a) - count(b))[0];
}

/** Another channel has asked for the decision while the card's was busy. An update posts the card once it is back. */
export async function sendCardLater(scope: MessageScope, message: MessageRow, routes: Route[]): Promise<void> {
  const cards = routes.find(({ transport }) => transport.keeps_cards);
  if (!cards || message.approval_id === null || !('case' in scope)) return;
  const last = triesOf(cards, await attemptsOfMessage(scope.trx, message.id)).at(-1);
  if (last?.status === 'busy') await announceApproval(scope, message.approval_id);
}

type Busy = Extract<SendResult, { status: 'busy' }>;
const SWITCH_WITHIN_MS = 10_000;

/** A breaker's long pause must not keep a question from another channel, which may work. */
export function pauseAfter({ code, retry_after_ms = 0 }: Busy, tries: number, channels: number): number {
  const may_switch = code === 'provider_down' && channels > 1 && tries < TRIES_PER_CHANNEL;
  return Math.max(
    may_switch ? Math.min(retry_after_ms, SWITCH_WITHIN_MS) : retry_after_ms,
    backOffMs(tries, 1000, 300_000),
  );
}

/** After a busy provider: on to a channel not yet tried, or else wait. */
export async function backOff(
  { trx, now }: MessageScope,
  message: MessageRow,
  routes: Route[],
  busy: Busy,
): Promise<void> {
  const attempts = await attemptsOfMessage(trx, message.id);
  const next = nextRoute(message, routes, attempts);
  const tries = next ? triesOf(next, attempts).length : 0;
  if (tries === 0) return;
  await updateMessage(trx, message, {
    attempted: true,
    held_for: tries < TRIES_PER_CHANNEL ? 'provider' : 'outage',
    due_at: new Date(now.getTime() + pauseAfter(busy, tries, routes.length)),
  });
}
