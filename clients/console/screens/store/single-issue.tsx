import { Button, Card, Group, Modal, NativeSelect, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Link } from 'wouter';
import type { ApprovalView } from '../../../../policy/contracts/cases.ts';
import type { OrderView } from '../../../../policy/contracts/retail.ts';
import type { IssueEntry, IssueType, IssueView } from '../../../../policy/issues/contracts.ts';
import { isUnread } from '../../../../policy/issues/entries.ts';
import { goodsOf } from '../../../../policy/issues/facts.ts';
import { useAction } from '../../lib/action.ts';
import { api, path, WAIT } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useProse } from '../../lib/prose.ts';
import { useGet } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { ConfirmButton } from '../../ui/confirm.tsx';
import { Form } from '../../ui/form.tsx';
import { Facts } from '../../ui/page.tsx';
import { Photos } from '../../ui/photos.tsx';
import { QuantityInput } from '../../ui/quantity-input.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';

export const ISSUE_TYPES: IssueType[] = ['MISSING_ITEM', 'DAMAGED', 'WRONG_ITEM', 'QUALITY', 'SAFETY', 'LATE', 'OTHER'];

export const inWords = (code: string | null): string => words(code?.toLowerCase() ?? '');

interface Props {
  entry: IssueEntry;
  approval: ApprovalView;
  issue: IssueView | undefined;
}

export function SingleIssue({ entry, approval, issue }: Props) {
  const format = useFormat();
  const [correcting, { open, close }] = useDisclosure();
  const decide = useAction(
    `decide ${approval.id}`,
    (decision: string) => api.post(path`/v1/approvals/${approval.id}/decision`, { decision }, WAIT),
    { done: 'Your decision is recorded' },
  );
  const unread = isUnread(entry);
  const amount = entry.proposed_amount_minor > 0 ? `, ${format.money(entry.proposed_amount_minor)}` : '';
  const prose = useProse();
  const sure = entry.read_by === 'staff' ? 'corrected' : `${format.percent(entry.confidence)} sure`;
  return (
    <Card component="article" aria-label={`Issue ${entry.issue_id}`} padding="md">
      <Stack gap="sm">
        <Text className="typed" fw={500}>
          “{issue?.customer_text}”
        </Text>
        <Facts
          cols={3}
          facts={{
            Order: entry.order_id,
            'Read as': unread && entry.type !== 'SAFETY' ? 'Unread' : `${inWords(entry.type)} (${sure})`,
            Proposal: inWords(entry.proposed_resolution) + amount,
            Goods: approval.items.map(({ qty, name }) => `${qty} × ${name}`).join('\n'),
            Evidence: inWords(entry.evidence),
            'Why by itself': prose(entry.review.map(({ policy_line }) => policy_line).join(' ')),
          }}
        />
        {approval.photo_file_ids.length > 0 && <Photos ids={approval.photo_file_ids} />}
        <Group gap="xs">
          <Button variant={unread ? 'filled' : 'default'} onClick={open}>
            {unread ? 'Say what it is about' : 'Correct the reading'}
          </Button>
          {approval.subject === 'remedy' && (
            <Button variant="default" component={Link} href={path`/queue/${approval.case_id}/${approval.id}`}>
              Change the terms
            </Button>
          )}
          <ConfirmButton
            ml="auto"
            label="Reject"
            warning="The customer is told that their complaint is declined."
            disabled={decide.pending}
            onConfirm={() => decide.run('reject')}
          />
          {/* The next issue moves up into this one's place, so the second half of a double click never counts. */}
          {!unread && (
            <Button loading={decide.pending} onClick={({ detail }) => detail < 2 && decide.run('approve')}>
              Approve
            </Button>
          )}
        </Group>
      </Stack>
      <Modal opened={correcting} onClose={close} title="What is this complaint about?">
        <Correction entry={entry} case_id={approval.case_id} onDone={close} />
      </Modal>
    </Card>
  );
}

function Correction({ entry, case_id, onDone }: { entry: IssueEntry; case_id: string; onDone: () => void }) {
  const order = useGet<OrderView>(path`/v1/orders/${entry.order_id}`);
  const form = useForm(`correction ${entry.issue_id}`, {
    type: entry.type ?? 'OTHER',
    /** By SKU, where it differs from the reading. */
    quantities: {} as Record<string, number | string>,
  });
  const draft = form.values;
  const goods = (order.data ? goodsOf(order.data) : []).map((each) => {
    const read = entry.items.find(({ sku }) => sku === each.sku);
    return { ...each, affected: draft.quantities[each.sku] ?? (read ? (read.qty ?? each.qty) : '') };
  });
  const correct = useAction(
    `correct ${entry.issue_id}`,
    async () => {
      const items = goods.map(({ sku, affected }) => ({ sku, qty: Number(affected) })).filter(({ qty }) => qty > 0);
      const reading = { type: draft.type, items: draft.type === 'LATE' ? [] : items };
      await api.put(path`/v1/issues/${entry.issue_id}/reading`, reading);
      await api.get(path`/v1/cases/${case_id}`, WAIT);
    },
    { form, inline: true, onDone },
  );
  return (
    <Loaded query={order}>
      {() => (
        <Form onSubmit={() => correct.run()}>
          <NativeSelect
            label="What went wrong"
            data={ISSUE_TYPES.map((value) => ({ value, label: inWords(value) }))}
            {...form.field('type')}
          />
          {draft.type !== 'LATE' &&
            goods.map(({ sku, name, qty, affected }) => (
              <QuantityInput
                key={sku}
                label={name}
                description={`How many of the ${qty} ordered`}
                placeholder="0"
                max={qty}
                value={affected}
                onChange={(value) => form.set({ quantities: { ...draft.quantities, [sku]: value } })}
              />
            ))}
          <Problem error={correct.error} />
          <Button type="submit" loading={correct.pending}>
            Propose again
          </Button>
        </Form>
      )}
    </Loaded>
  );
}
