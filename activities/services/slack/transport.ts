import type { Logger } from 'pino';
import type { Tenant } from '../../../policy/tenant.ts';
import type { MessageRow, StaffRecipient } from '../../connectors/capabilities/message.ts';
import type { Transport } from '../../connectors/capabilities/messaging.ts';
import { SlackTrouble, troubleOf } from '../../connectors/slack/api.ts';
import { type Content, content, paragraph } from '../../connectors/slack/blocks.ts';
import type { CaseLinks } from '../../connectors/slack/index.ts';
import type { SlackSettings } from '../../connectors/slack/settings.ts';
import { attemptsOfMessage } from '../../core/outbox/rows.ts';
import { findStaff, staffWithRoles } from '../../core/tenants/staff.ts';
import type { Db } from '../../db/database.ts';
import { readCardFacts } from './card-facts.ts';
import { rewriteCard, showCard } from './keep-card.ts';
import { renderCall, renderChase, renderNotice } from './notices.ts';
import { Poster } from './poster.ts';
import { cardsOf, type Post } from './posts.ts';

/** Photos, files and direct messages get this many tries, and the message then counts as sent without them. */
const TRIES_FOR_EXTRAS = 3;

/** A post that timed out may have arrived. A second card is harmless and none is not, so a card gets one more try. */
const TIMEOUTS_FOR_A_CARD = 2;

interface Sending {
  poster: Poster;
  links: CaseLinks;
  message: MessageRow;
  to: StaffRecipient;
  channel: string;
  /** Runs a step that the message can do without. Returns false if it has been given up. */
  extra: (step: () => Promise<unknown>) => Promise<boolean>;
}

export function slackTransport(
  { db, log, links }: { db: Db; log: Logger; links: CaseLinks },
  tenant: Pick<Tenant, 'id' | 'demo'>,
  settings: SlackSettings,
): Transport {
  return {
    name: 'slack',
    default_address: settings.channel,
    keeps_cards: true,

    async send(message, channel) {
      if (message.audience !== 'staff') return { status: 'failed', code: 'staff_only' };
      const { id: message_id, approval_id } = message;
      const attempts = await attemptsOfMessage(db, message_id);
      const noted = (err: unknown) => {
        const trouble = troubleOf(err);
        log.warn({ err, message_id, code: trouble.code }, 'Slack did not take a call');
        return trouble;
      };

      let retry: SlackTrouble | undefined;
      const extra = (step: () => Promise<unknown>) =>
        step().then(
          () => true,
          (error: unknown) => {
            const { status, code, retry_after_ms } = noted(error);
            const tries = attempts.filter((attempt) => attempt.code?.startsWith('extra_')).length + 1;
            if (status === 'failed' || code === 'timeout' || tries >= TRIES_FOR_EXTRAS) return false;
            retry = new SlackTrouble('busy', `extra_${code}`, retry_after_ms);
            return true;
          },
        );

      try {
        const poster = new Poster(db, tenant, settings);
        const sending = { poster, links, message, to: message.recipient, channel, extra };
        const post = await (approval_id === null ? sendNotice(sending) : sendApproval(sending, approval_id));
        if (retry) return { status: 'busy', code: retry.code, retry_after_ms: retry.retry_after_ms };
        return { status: 'sent', provider_ref: `${post.channel}:${post.ts}` };
      } catch (error) {
        const { status, code, retry_after_ms } = noted(error);
        const timeouts = attempts.filter((attempt) => attempt.code === 'timeout').length + 1;
        if (code === 'timeout' && !(await mayRepeat(db, message, timeouts))) throw error;
        return status === 'busy' ? { status, code, retry_after_ms } : { status, code };
      }
    },
  };
}

async function mayRepeat(db: Db, { approval_id, template }: MessageRow, timeouts: number): Promise<boolean> {
  if (approval_id === null) return false;
  if ((await cardsOf(db, approval_id)).length === 0) return timeouts < TIMEOUTS_FOR_A_CARD;
  return template === 'approval_updated' || template === 'approval_requested';
}

async function sendNotice(sending: Sending): Promise<Post> {
  const { poster, links, message, to, channel, extra } = sending;
  const { id: about, file_ids } = message;
  const notice = renderNotice(message, links);
  const post = await poster.toChannel({ about, part: 'text' }, channel, notice);
  if (file_ids.length > 0 && !(await extra(() => poster.filesToThread({ about, part: 'files' }, post, file_ids)))) {
    const sorry = 'The files for this message could not be put in Slack. They are kept with the case.';
    await extra(() => poster.toThread({ about, part: 'no files' }, post, content(sorry, [paragraph(sorry)])));
  }
  await tellEach(sending, await slackUsers(sending, to.staff_ids), notice);
  return post;
}

/** Whatever a message about an approval has to say, it first sees to it that there is a card, and a true one. */
async function sendApproval(sending: Sending, approval_id: string): Promise<Post> {
  const { poster, links, message, to, channel, extra } = sending;
  const facts = await readCardFacts(poster.db, approval_id);
  const { status, roles, brief, tenant_id } = facts.approval;

  // An escalation that has no deputy to go to is passed to another role.
  if (to.role !== roles[0] && to.role !== 'floor') {
    const call = renderCall(message, facts);
    const others = await staffWithRoles(poster.db, tenant_id, [to.role]);
    const post = await poster.toChannel({ about: message.id, part: 'text' }, channel, call);
    await tellEach(
      sending,
      others.flatMap(({ slack_user_id }) => slack_user_id ?? []),
      call,
    );
    return post;
  }

  const card = await showCard(poster, links, approval_id, channel);
  if (message.template === 'approval_updated') return card;

  const deputies = await slackUsers(sending, to.staff_ids);
  if (message.template !== 'approval_requested') {
    await poster.toThread({ about: message.id, part: 'text' }, card, renderChase(message, deputies));
  }
  await tellEach(sending, deputies, renderCall(message, facts));

  // The first upload takes all the photos that there are by then.
  if (message.file_ids.length > 0 && facts.image_ids && facts.image_ids.length < brief.photo_file_ids.length) {
    await extra(() => poster.filesToThread({ about: message.id, part: 'files' }, card, message.file_ids));
  }
  if (status === 'pending' && brief.photo_file_ids.length > 0) {
    await extra(async () => {
      await poster.filesToThread({ about: approval_id, part: 'photos' }, card, brief.photo_file_ids);
      if (!(await rewriteCard(poster, links, approval_id))) throw new SlackTrouble('busy', 'photos_not_ready');
    });
  }
  return card;
}

async function slackUsers({ poster, message }: Sending, staff_ids: string[]): Promise<string[]> {
  const people = await Promise.all(staff_ids.map((id) => findStaff(poster.db, message.tenant_id, { id })));
  return people.flatMap((staff) => staff?.slack_user_id ?? []);
}

async function tellEach({ poster, message, extra }: Sending, slack_user_ids: string[], news: Content): Promise<void> {
  for (const user of slack_user_ids) await extra(() => poster.toPerson(message.id, user, news));
}
