import type { EntryFilter, EntryView } from '../../../policy/contracts/batches.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { listCaseEntries } from '../../core/batches/entries.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { requireSeenCase } from '../../core/cases/visibility.ts';

export async function viewEntries(
  { db }: CommandContext,
  staff: Staff,
  case_id: string,
  filter: EntryFilter,
): Promise<Page<EntryView>> {
  await requireSeenCase(db, staff, case_id);
  const { items, next_cursor } = await listCaseEntries(db, case_id, filter);
  return {
    items: items.map(({ entry_id, status, approval_id, fields }) => ({ ...fields, entry_id, status, approval_id })),
    next_cursor,
  };
}
