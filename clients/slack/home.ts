import type { KnownBlock } from '@slack/types';
import { footnote, paragraph, plain } from '../../activities/connectors/slack/blocks.ts';
import { type ApprovalRow, listApprovals } from '../../activities/core/cases/approval-rows.ts';
import type { Db } from '../../activities/db/database.ts';
import { readCardFacts } from '../../activities/services/slack/card-facts.ts';
import { summaryOf } from '../../activities/services/slack/notices.ts';
import { whyMayNotDecide } from '../../policy/approvals/who-decides.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import type { Visit } from './visit.ts';

const LISTED_AT_HOME = 30;

export async function publishHome(visit: Visit): Promise<void> {
  const people = await visit.staff();
  if (people[0]) visit.speakFor(people[0].tenant_id);
  const blocks: KnownBlock[] = [
    { type: 'header', text: plain('Waiting for you') },
    ...(people.length === 0
      ? [paragraph(`${visit.stranger}.`)]
      : await waitingBlocks(visit.services.db, people, LISTED_AT_HOME)),
  ];
  await visit.client.views.publish({ user_id: visit.user, view: { type: 'home', blocks } });
}

/** The approvals that this person may decide, longest waiting first. */
export async function waitingBlocks(db: Db, people: Staff[], limit: number): Promise<KnownBlock[]> {
  const waiting: ApprovalRow[] = [];
  for (const staff of people) waiting.push(...(await waitingFor(db, staff, limit + 1)));
  if (waiting.length === 0) return [paragraph('Nothing is waiting for your decision.')];

  const oldest = waiting.toSorted((a, b) => a.position - b.position).slice(0, limit);
  const blocks: KnownBlock[] = [];
  for (const { id } of oldest) blocks.push(...summaryOf(await readCardFacts(db, id)));
  const more = footnote(plain(`These ${limit} have waited longest. More will show as they are decided.`));
  return waiting.length > limit ? [...blocks, more] : blocks;
}

async function waitingFor(db: Db, staff: Staff, enough: number): Promise<ApprovalRow[]> {
  const found: ApprovalRow[] = [];
  let cursor: string | undefined;
  do {
    const page = await listApprovals(db, staff, { status: 'pending', limit: 200, cursor });
    found.push(...page.items.filter((approval) => whyMayNotDecide(staff, approval) === null));
    cursor = page.next_cursor ?? undefined;
  } while (cursor && found.length < enough);
  return found;
}
