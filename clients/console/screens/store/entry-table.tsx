import { Badge, Button, Group, Text } from '@mantine/core';
import { countOf } from '../../../../policy/words.ts';
import type { DecisionInput } from '../../../../policy/contracts/approvals.ts';
import type { ApprovalView } from '../../../../policy/contracts/cases.ts';
import { sum } from '../../../../policy/money.ts';
import { useAction } from '../../lib/action.ts';
import { api, path, WAIT } from '../../lib/api.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useFormat } from '../../lib/format.ts';
import { useAll } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { ConfirmButton } from '../../ui/confirm.tsx';
import { type Column, PickTable } from '../../ui/pick-table.tsx';
import { Problem } from '../../ui/states.tsx';
import type { Entry } from './batch.tsx';

const STATUS_COLORS: Partial<Record<string, string>> = {
  proposed: 'yellow',
  scheduled: 'blue',
  flagged: 'red',
  applied: 'green',
  resolved: 'green',
};

interface Props<Fields> {
  label: string;
  entries: Entry<Fields>[];
  nameOf: (entry: Entry<Fields>) => string;
  columns: Column<Entry<Fields>>[];
  /** Its entries among those shown can be picked. */
  approval: ApprovalView | undefined;
  /** What rejecting them leads to. */
  on_rejection: string;
}

/** A batch's entries, and the decision on them. Give it its approval's id as `key`. */
export function EntryTable<Fields>({ label, entries, nameOf, columns, approval, on_rejection }: Props<Fields>) {
  // By the case, so that picks which a filter hid are still there when the rest is asked about.
  const [picked_ids, onChange] = useDraft<string[]>(`picked ${approval?.case_id}`, []);
  const status: Column<Entry<Fields>> = {
    label: 'Status',
    width: 104,
    cell: (entry) => [
      <Badge key="status" color={STATUS_COLORS[entry.status] ?? 'gray'}>
        {entry.status === 'expired' ? 'Left out' : words(entry.status)}
      </Badge>,
    ],
  };
  return (
    <>
      <PickTable<Entry<Fields>>
        label={label}
        rows={entries}
        columns={[...columns, status]}
        min_width={700}
        picking={approval && { allows: ({ approval_id }) => approval_id === approval.id, nameOf, picked_ids, onChange }}
      />
      {approval && <Decision approval={approval} shown={entries} picked_ids={picked_ids} on_rejection={on_rejection} />}
    </>
  );
}

interface Asked {
  entry_id: string;
  amount_minor: number | null;
}

interface DecisionProps {
  approval: ApprovalView;
  shown: { entry_id: string }[];
  picked_ids: string[];
  on_rejection: string;
}

const idsOf = (entries: { entry_id: string }[]) => entries.map(({ entry_id }) => entry_id);

/** Acts on the lines that are shown. Those that a filter hides stay undecided, even if they were picked. */
function Decision({ approval, shown, picked_ids, on_rejection }: DecisionProps) {
  const { money } = useFormat();
  const asked = useAll<Asked>(path`/v1/approvals/${approval.id}/entries`);
  const decide = useAction(
    `decide ${approval.id}`,
    (body: DecisionInput) => api.post(path`/v1/approvals/${approval.id}/decision`, body, WAIT),
    { done: 'Your decision is recorded' },
  );
  if (!asked.data) return <Problem error={asked.error} />;

  const [in_view, ticked] = [new Set(idsOf(shown)), new Set(picked_ids)];
  const covered = asked.data.filter(({ entry_id }) => in_view.has(entry_id));
  const hidden = asked.data.filter(({ entry_id }) => !in_view.has(entry_id));
  const picked = covered.filter(({ entry_id }) => ticked.has(entry_id));
  const rest = hidden.length > 0 && { undecided_entry_ids: idsOf(hidden) };

  const worth = (entries: Asked[]) =>
    `(${money(sum(entries.map(({ amount_minor }) => amount_minor ?? 0)), approval.currency)})`;
  const all = `${rest ? `${covered.length} shown` : `all ${covered.length}`} ${worth(covered)}`;
  const left_out = covered.length - picked.length;
  const still_waiting = rest
    ? `Not shown here, and still waiting for a decision: ${countOf(hidden.length, 'line')} ${worth(hidden)}.`
    : '';
  return (
    <Group justify="flex-end">
      <Text size="sm" c="dimmed" mr="auto">
        {covered.length > 0 && picked.length === 0 && 'Pick lines to approve only those. '}
        {picked.length > 0 && left_out > 0 && `Not picked, and left for the next run: ${countOf(left_out, 'line')}. `}
        {still_waiting}
      </Text>
      {covered.length > 0 && (
        <Group>
          <ConfirmButton
            label={`Reject ${all}`}
            warning={`${on_rejection} ${still_waiting}`}
            disabled={decide.pending}
            onConfirm={() => decide.run({ decision: 'reject', ...rest })}
          />
          <Button
            loading={decide.pending}
            onClick={() =>
              decide.run({ decision: 'approve', ...rest, ...(picked.length > 0 && { entry_ids: idsOf(picked) }) })
            }
          >
            Approve {picked.length > 0 ? `${picked.length} picked ${worth(picked)}` : all}
          </Button>
        </Group>
      )}
    </Group>
  );
}
