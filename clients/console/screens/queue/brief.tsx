import { Alert, Badge, Box, Group, List } from '@mantine/core';
import { Scale } from 'lucide-react';
import { countOf } from '../../../../policy/words.ts';
import { APPROVAL_QUESTIONS } from '../../../../policy/approvals/questions.ts';
import type { ApprovalStatus, ApprovalView } from '../../../../policy/contracts/cases.ts';
import { type Formats, useFormat } from '../../lib/format.ts';
import { useNames } from '../../lib/names.ts';
import { useProse } from '../../lib/prose.ts';
import { duration, words } from '../../lib/words.ts';
import { Facts } from '../../ui/page.tsx';
import { Caption } from '../../ui/text.tsx';

export function questionOf(
  { subject, amount_minor, currency, entry_count, reasons }: ApprovalView,
  { money }: Formats,
): string {
  if (subject === 'entries' && reasons.includes('decline')) return 'Approve declining this complaint?';
  if (subject === 'entries') return `Approve ${countOf(entry_count, 'entry', 'entries')}?`;
  if (subject === 'remedy' && amount_minor !== null) return `Approve ${money(amount_minor, currency)}?`;
  return APPROVAL_QUESTIONS[subject];
}

export const Flags = ({ approval: { reasons, escalated, owed } }: { approval: ApprovalView }) => (
  <Group gap={4}>
    {escalated && <Badge color="red">Escalated</Badge>}
    {owed && <Badge color="orange">Owed</Badge>}
    {reasons.map((reason) => (
      <Badge key={reason} color="gray">
        {words(reason)}
      </Badge>
    ))}
  </Group>
);

export function ApprovalBrief({ approval }: { approval: ApprovalView }) {
  const [{ person }, prose] = [useNames(), useProse()];
  const { dateTime, money } = useFormat();
  const { policy_lines, tried, items, amount_minor, currency, owed } = approval;
  return (
    <>
      {policy_lines.length > 0 && (
        <Alert color="yellow" icon={<Scale size={18} />} role="note" className="typed">
          {prose(policy_lines.join('\n'))}
        </Alert>
      )}
      <Facts
        cols={3}
        facts={{
          Items: items.map(({ qty, name }) => `${qty} × ${name}`).join('\n'),
          Amount: amount_minor !== null && money(amount_minor, currency),
          'Asked by': person(approval.requested_by),
          [approval.status === 'pending' ? 'Waiting for' : 'Waited for']: duration(approval.elapsed_seconds),
          [owed ? 'Due' : 'Expires']: approval.status === 'pending' && dateTime(approval.deadline_at),
        }}
      />
      {tried.length > 0 && (
        <Box>
          <Caption>What was tried</Caption>
          <List size="sm">
            {tried.map((step, index) => (
              <List.Item key={index}>{prose(step)}</List.Item>
            ))}
          </List>
        </Box>
      )}
    </>
  );
}

const VERDICTS: Partial<Record<ApprovalStatus, [string, string]>> = {
  approved: ['Approved', 'green'],
  rejected: ['Rejected', 'red'],
  photos_requested: ['Sent back for photos', 'blue'],
  superseded: ['Replaced by a newer request', 'gray'],
};

export function Verdict({ approval }: { approval: ApprovalView }) {
  const { person } = useNames();
  const { money, dateTime } = useFormat();
  const {
    status,
    decided_by,
    decided_at,
    approved_amount_minor: approved,
    amount_minor: asked,
    currency,
    note,
    customer_note,
  } = approval;
  const [label, color] = VERDICTS[status] ?? [words(status), 'gray'];
  const lowered =
    approved !== null && asked !== null && approved < asked ? ` of the ${money(asked, currency)} asked` : '';
  const terms = [
    words(approval.reason),
    approved !== null && money(approved, currency) + lowered,
    decided_at && dateTime(decided_at),
  ];
  return (
    <Alert
      color={color}
      role="status"
      title={decided_by ? `${label} by ${person(decided_by)}` : label}
      className="typed"
    >
      {[terms.filter(Boolean).join(' · '), note, customer_note && `For the customer: ${customer_note}`]
        .filter(Boolean)
        .join('\n')}
    </Alert>
  );
}
