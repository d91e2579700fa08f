import { Alert, Button, Group, NativeSelect, Radio, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import { countOf } from '../../../../policy/words.ts';
import { hasCustomers, mayAskForPhotos, whyMayNotDecide } from '../../../../policy/approvals/who-decides.ts';
import type { CaseKind } from '../../../../policy/case-kinds.ts';
import type { DecisionInput } from '../../../../policy/contracts/approvals.ts';
import type { ApprovalView } from '../../../../policy/contracts/cases.ts';
import { LIMITS } from '../../../../policy/limits.ts';
import { sum } from '../../../../policy/money.ts';
import { useAction } from '../../lib/action.ts';
import { api, path, WAIT } from '../../lib/api.ts';
import { UNREADABLE } from '../../lib/decimals.ts';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { useAll } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { choices } from '../../lib/words.ts';
import { MoneyInput } from '../../ui/money-input.tsx';
import { PickTable } from '../../ui/pick-table.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';
import { NoApprover } from './no-approver.tsx';

interface Entry {
  entry_id: string;
  label: string;
  amount_minor: number | null;
}

type Verb = DecisionInput['decision'];

const BLANK = {
  note: '',
  customer_note: '',
  made_good: '',
  order_id: '',
  resolution: '',
  source_location_id: '',
  amount_minor: null as number | null,
  /** Null for all. */
  entry_ids: null as string[] | null,
};
type Typed = Exclude<keyof typeof BLANK, 'amount_minor' | 'entry_ids'>;

export function Decision({ approval, kind }: { approval: ApprovalView; kind: CaseKind }) {
  const { id, subject, currency, owed, candidates, resolutions, source_location_ids } = approval;
  const { money, date } = useFormat();
  const { nameOf } = useLocations();
  const staff = useStaff();
  const why_not = whyMayNotDecide(staff, approval);
  const form = useForm(`decision ${id}`, BLANK);
  const { values: draft, field } = form;

  const declines = subject === 'entries' && approval.reasons.includes('decline');
  const is_bulk = subject === 'entries' && !declines;
  const entries = useAll<Entry>(is_bulk && !why_not ? path`/v1/approvals/${id}/entries` : null);
  const picked = draft.entry_ids && new Set(draft.entry_ids);
  const chosen = (entries.data ?? []).filter(({ entry_id }) => picked?.has(entry_id) ?? true);
  const asked = candidates.find(({ order_id }) => order_id === draft.order_id)?.amount_minor ?? approval.amount_minor;
  const too_high = asked !== null && (draft.amount_minor ?? 0) > asked;
  const amount = is_bulk
    ? sum(chosen.map(({ amount_minor }) => amount_minor ?? 0)) || null
    : (draft.amount_minor ?? asked);

  const decide = useAction(
    `decision ${id}`,
    (decision: Verb) => {
      const given = (name: Typed) => draft[name].trim() || null;
      const terms = decision === 'approve' && {
        amount_minor: draft.amount_minor,
        order_id: given('order_id'),
        resolution: given('resolution'),
        source_location_id: given('source_location_id'),
        entry_ids: chosen.length < (entries.data?.length ?? 0) ? draft.entry_ids : null,
      };
      return api.post(
        path`/v1/approvals/${id}/decision`,
        {
          decision,
          note: given('note'),
          customer_note: given('customer_note'),
          made_good: given('made_good'),
          ...terms,
        },
        WAIT,
      );
    },
    { form, inline: true },
  );
  const button = (verb: Verb) => ({
    loading: decide.pending && decide.input === verb,
    // Another approval may move into this one's place, so the second half of a double click never counts.
    onClick: ({ detail }: { detail: number }) => detail < 2 && decide.run(verb),
  });

  if (why_not)
    return (
      <>
        <Alert color="gray" role="note">
          {why_not}.
        </Alert>
        {approval.requested_by === staff.id && <NoApprover {...approval} is_asked />}
      </>
    );
  const incomplete =
    draft.amount_minor === UNREADABLE ||
    (is_bulk && chosen.length === 0) ||
    (subject === 'stock_source' && !draft.source_location_id) ||
    (subject === 'sale' && candidates.length !== 1 && !draft.order_id.trim() && draft.resolution !== 'store_credit');
  return (
    <Stack gap="sm">
      {declines && (
        <Quiet>
          Rejecting it gives the customer nothing either. If they should get something, correct its reading under Store.
        </Quiet>
      )}
      {is_bulk && (
        <Loaded query={entries}>
          {(all) => (
            <PickTable
              label="Entries"
              rows={all}
              columns={[
                { label: `${chosen.length} of ${all.length} chosen`, cell: ({ label }) => [label] },
                {
                  label: 'Amount',
                  width: 104,
                  right: true,
                  cell: ({ amount_minor }) => [amount_minor !== null && money(amount_minor, currency)],
                },
              ]}
              picking={{
                allows: () => true,
                nameOf: ({ label }) => label,
                picked_ids: chosen.map(({ entry_id }) => entry_id),
                onChange: (entry_ids) => form.set({ entry_ids }),
              }}
            />
          )}
        </Loaded>
      )}
      {candidates.length > 0 && (
        <Radio.Group label="Sales that hold these goods" {...field('order_id')}>
          {candidates.map((sale) => (
            <Radio
              key={sale.order_id}
              mt="xs"
              value={sale.order_id}
              label={`${money(sale.amount_minor, currency)} on ${date(sale.placed_at)} at ${nameOf(sale.location_id)}`}
              description={sale.order_id}
            />
          ))}
        </Radio.Group>
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        {subject === 'sale' && (
          <TextInput
            label="Order or receipt number"
            description={candidates.length === 0 && "Without one, store credit is given at today's price"}
            {...field('order_id')}
          />
        )}
        {subject === 'stock_source' && (
          <NativeSelect
            label="The location that has the goods"
            data={['', ...source_location_ids].map((value) => ({ value, label: nameOf(value) || 'Choose' }))}
            {...field('source_location_id')}
          />
        )}
        {!is_bulk && (asked !== null || subject === 'sale') && (
          <MoneyInput
            label="Lower the amount to"
            placeholder="The full amount"
            currency={currency}
            {...field('amount_minor')}
            {...(too_high && { error: `At most ${money(asked, currency)}` })}
          />
        )}
        {resolutions.length > 0 && (
          <NativeSelect label="Resolution" data={choices(resolutions, 'As asked')} {...field('resolution')} />
        )}
      </SimpleGrid>
      {owed && subject !== 'parcel' && (
        <TextInput
          label="How it was otherwise made good"
          description={
            approval.lowerable
              ? 'This money is owed, so a rejection only asks again. To lower it for wear, give the customer the reason below.'
              : 'This money is owed. Without this it cannot be lowered, and a rejection only asks again.'
          }
          {...field('made_good')}
        />
      )}
      <Textarea label="Note" description="For staff only" autosize minRows={2} maxLength={4000} {...field('note')} />
      {hasCustomers(kind) && (
        <Textarea
          label="Words for the customer"
          description="Sent to them, after the policy's reasons"
          autosize
          maxLength={LIMITS.customer_note}
          {...field('customer_note')}
        />
      )}
      <Problem error={decide.error} />
      <Group gap="xs">
        <Button {...button('approve')} disabled={incomplete || too_high}>
          {[
            'Approve',
            is_bulk && countOf(chosen.length, 'entry', 'entries'),
            amount !== null &&
              amount !== UNREADABLE &&
              (is_bulk ? `(${money(amount, currency)})` : money(amount, currency)),
          ]
            .filter(Boolean)
            .join(' ')}
        </Button>
        <Button {...button('reject')} variant="outline" color="red">
          Reject
          {is_bulk && ` all ${approval.entry_count}${asked === null ? '' : ` (${money(asked, currency)})`}`}
        </Button>
        {mayAskForPhotos(approval, kind) && (
          <Button {...button('request_photos')} variant="default">
            Ask for photos
          </Button>
        )}
      </Group>
    </Stack>
  );
}
