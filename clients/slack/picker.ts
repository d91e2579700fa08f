import type { ViewOutput } from '@slack/bolt';
import type { KnownBlock, PlainTextOption } from '@slack/types';
import { button, oneLine, paragraph, plain, startOf } from '../../activities/connectors/slack/blocks.ts';
import { type ApprovalEntryRow, listEntries, totalOf } from '../../activities/core/approvals/entries.ts';
import type { ApprovalRow } from '../../activities/core/cases/approval-rows.ts';
import type { Db } from '../../activities/db/database.ts';
import { allEntries } from '../../activities/services/slack/card.ts';
import { pickedEntries, readPicks, savePicks } from '../../activities/services/slack/picks.ts';
import type { DecisionInput } from '../../policy/contracts/approvals.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import { formatMoney } from '../../policy/money.ts';
import { refuseField } from '../../policy/refusal.ts';
import { type FormState, option } from './forms.ts';

// The part of a form in which a bulk approval's entries are ticked, a page at a time. A form holds only the page that
// it shows, so the ticks of every other page are kept in Postgres.

export const PICKER_MOVES = ['previous_page', 'next_page', 'tick_all', 'tick_none'] as const;
export type PickerMove = (typeof PICKER_MOVES)[number];

const BOXES_PER_GROUP = 10;
const ENTRIES_PER_PAGE = 50;

const pageCount = ({ brief }: ApprovalRow) => Math.max(1, Math.ceil(brief.entry_count / ENTRIES_PER_PAGE));
const range = (first: number, count: number) => Array.from({ length: count }, (_, index) => first + index);

export async function pickerBlocks(db: Db, staff: Staff, approval: ApprovalRow, { page, turn }: FormState) {
  const { id: approval_id, currency, brief } = approval;
  const cursor = String(page * ENTRIES_PER_PAGE);
  const { items } = await listEntries(db, approval_id, { limit: ENTRIES_PER_PAGE, cursor });
  const picks = await readPicks(db, { approval_id, staff_id: staff.id });
  const total = totalOf(await pickedEntries(db, approval_id, picks));
  const pages = pageCount(approval);

  const blocks: KnownBlock[] = [
    paragraph(
      `Page ${page + 1} of ${pages}. Ticked entries are approved, and unticked ones are left for the next run. ` +
        (pages > 1 ? 'Those on pages that you do not open get a new card. ' : '') +
        'Ticked before you opened this page: ' +
        `${picks.size} of ${brief.entry_count}${total === null ? '' : `, ${formatMoney(total, currency)}`}.`,
    ),
  ];
  for (let from = 0; from < items.length; from += BOXES_PER_GROUP) {
    const options = items.slice(from, from + BOXES_PER_GROUP).map((entry) => boxFor(entry, currency));
    const initial_options = options.filter(({ value }) => picks.has(Number(value)));
    const first = page * ENTRIES_PER_PAGE + from + 1;
    blocks.push({
      type: 'input',
      // Slack keeps the ticks of a block whose id stays the same, whatever we send.
      block_id: `entries ${first} ${turn}`,
      label: plain(`Entries ${first} to ${first + options.length - 1}`),
      optional: true,
      element: {
        type: 'checkboxes',
        action_id: 'entries',
        options,
        ...(initial_options.length > 0 && { initial_options }),
      },
    });
  }
  const move = (action: PickerMove, label: string) => button(action, label, approval_id);
  const paging = pages > 1 ? [move('previous_page', 'Previous page'), move('next_page', 'Next page')] : [];
  const all = [move('tick_all', `Tick ${allEntries(approval)}`), move('tick_none', 'Tick none')];
  return [...blocks, { type: 'actions', elements: [...paging, ...all] } satisfies KnownBlock];
}

/** A label that is too long for a box runs on in its description. */
function boxFor({ label, amount_minor, position }: ApprovalEntryRow, currency: string): PlainTextOption {
  const text = oneLine(amount_minor === null ? label : `${formatMoney(amount_minor, currency)} ${label}`);
  const fits = startOf(text, 75);
  const start = fits === text ? text : fits.replace(/ \S{0,20}$/, '');
  return { ...option(start, position), ...(start !== text && { description: plain(text.slice(start.length), 75) }) };
}

/** The stored ticks, with those of the page that the form shows laid over them. */
async function picksWith(db: Db, staff: Staff, approval: ApprovalRow, view: ViewOutput): Promise<Set<number>> {
  const picks = await readPicks(db, { approval_id: approval.id, staff_id: staff.id });
  for (const [block_id, { entries }] of Object.entries(view.state.values)) {
    if (!entries) continue;
    for (const position of range(Number(block_id.split(' ')[1]), BOXES_PER_GROUP)) picks.delete(position);
    for (const { value } of entries.selected_options ?? []) picks.add(Number(value));
  }
  return picks;
}

/** Stores the ticks, and returns the page to show next. */
export async function movePicker(
  db: Db,
  staff: Staff,
  approval: ApprovalRow,
  { page }: FormState,
  view: ViewOutput,
  move: PickerMove,
): Promise<number> {
  const step = { previous_page: -1, next_page: 1, tick_all: 0, tick_none: 0 }[move];
  const picks =
    step === 0
      ? new Set(range(1, move === 'tick_all' ? approval.brief.entry_count : 0))
      : await picksWith(db, staff, approval, view);
  await savePicks(db, { approval_id: approval.id, staff_id: staff.id }, picks);
  return (page + step + pageCount(approval)) % pageCount(approval);
}

/** Slack keeps 3,000 characters of a form's state. */
const MOST_PAGES_SEEN = 500;

export const pagesSeen = ({ page, pages_seen = [] }: FormState): number[] =>
  [...new Set([...pages_seen, page])].slice(-MOST_PAGES_SEEN);

/** An unticked entry is left out only if its page was shown. */
export async function chosenEntries(
  db: Db,
  staff: Staff,
  approval: ApprovalRow,
  state: FormState,
  view: ViewOutput,
): Promise<Pick<DecisionInput, 'entry_ids' | 'undecided_entry_ids'>> {
  const { entry_count } = approval.brief;
  const idsAt = async (positions: Set<number>) =>
    (await pickedEntries(db, approval.id, positions)).map(({ entry_id }) => entry_id);
  const picks = await picksWith(db, staff, approval, view);
  const entry_ids = await idsAt(picks);
  if (entry_ids.length === 0) throw refuseField('entry_ids', 'tick at least one entry, or reject them all');
  if (entry_ids.length === entry_count) return {};

  const seen = new Set(pagesSeen(state));
  const unseen = range(1, entry_count).filter(
    (position) => !picks.has(position) && !seen.has(Math.floor((position - 1) / ENTRIES_PER_PAGE)),
  );
  return { entry_ids, ...(unseen.length > 0 && { undecided_entry_ids: await idsAt(new Set(unseen)) }) };
}
