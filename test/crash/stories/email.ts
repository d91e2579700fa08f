import { readMailId } from '../../../activities/connectors/smtp/message-id.ts';
import { replyTo } from '../../support/dovecot.ts';
import { attend } from './attend.ts';
import { buyKettle, chatWindow, complaintAbout } from './support.ts';
import { waitFor } from './wait.ts';

/** A customer mails about a broken kettle, proves who they are with a code, and answers only what has reached them. */
export async function supportMail(run, id, roll) {
  const shop = run.shops.harborline;
  const order = await buyKettle(shop, id, roll, { reach: roll.weighted({ email: 70, both: 30 }) });
  const agrees = roll.chance(0.8);
  const answered = new Set();
  const { window, show } = chatWindow(id);
  let [written, silent_since, in_app] = [1, null, false];

  function wordsFor({ text }, { id: case_id }) {
    const code = /your code is (\d{6})/.exec(text)?.[1];
    if (code) return code;
    if (text.includes('a rating from 1')) return '5';
    if (!text.includes('Shall I go ahead')) return 'Thanks, that is all';
    if (agrees) run.diary.agreed.add(case_id);
    return agrees ? 'Yes please' : 'No';
  }

  async function customer(now) {
    const heard = now.messages.filter(({ direction }) => direction === 'in').length;
    if (now.waiting_for !== 'customer' || heard < written) return false;
    // An answer to a return's own mail goes to that return, and the conversation would never hear it.
    const isFromReturn = ({ messageId }) =>
      now.state.return_case_ids.some((case_id) => readMailId(messageId).id.startsWith(case_id));
    const inbox = run.mail.inboxOf(order.email).filter((mail) => !isFromReturn(mail));
    const has_code = ({ text }) => text.includes('your code is');
    const fresh = inbox.filter((mail) => !answered.has(mail) && has_code(mail) !== now.state.verified).at(-1);
    silent_since ??= Date.now();
    if (!fresh && Date.now() - silent_since < run.timers.wait_s * 1000) return false;

    silent_since = null;
    for (const mail of inbox) answered.add(mail);
    // With nothing to answer, only the shop's own app leads back to the conversation.
    in_app = inbox.length === 0;
    if (in_app) {
      show(now);
      await shop.event('integration', now, `line-${written}`, 'reply', { text: 'Hello?' });
    } else if (!fresh) await run.mail.write(shop, replyTo(inbox.at(-1), order.email, 'I have heard nothing.'), roll);
    else {
      const away = { headers: { 'Auto-Submitted': 'auto-replied' } };
      if (!agrees) await run.mail.write(shop, replyTo(fresh, order.email, 'Yes', away), roll);
      await run.mail.write(shop, replyTo(fresh, order.email, wordsFor(fresh, now)), roll);
    }
    written++;
    return true;
  }

  await run.mail.write(shop, { from: order.email, subject: 'My kettle', text: complaintAbout(order) }, roll);
  const { case_id } = await waitFor(run, async () =>
    (await shop.call('anna', 'GET', '/v1/messages?limit=100')).items.find(
      (message) => message.from === order.email && message.case_id,
    ),
  );
  run.diary.chats.push(Object.assign(window, { case_id }));
  const last = await attend(run, shop, await shop.follow(case_id), { customer });
  if (in_app) show(last);
}
