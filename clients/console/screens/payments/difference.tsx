import { Button, Group, TextInput } from '@mantine/core';
import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { DifferenceView, ResolutionInput } from '../../../../policy/contracts/reconciliation.ts';
import { CaseLink } from '../../case/labels.tsx';
import { useAction } from '../../lib/action.ts';
import { api, path } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useNames } from '../../lib/names.ts';
import { words } from '../../lib/words.ts';
import { ConfirmButton } from '../../ui/confirm.tsx';
import { Form } from '../../ui/form.tsx';
import { Facts, Section } from '../../ui/page.tsx';

export function Difference({ of }: { of: DifferenceView }) {
  const { person } = useNames();
  const { money, dateTime } = useFormat();
  const amount = (minor: number | null) => minor !== null && money(minor, of.currency);
  return (
    <Section title={words(of.kind)} description={of.explanation}>
      <Facts
        cols={3}
        facts={{
          'In the ledger': amount(of.ledger_minor),
          'At the provider': amount(of.provider_minor),
          Provider: [words(of.provider), of.provider_ref].filter(Boolean).join(' '),
          Order: of.order_id,
          Case: of.case_id && <CaseLink of={{ id: of.case_id, reference: referenceOf(of.case_id) }} />,
          Found: dateTime(of.found_at),
          Resolved:
            of.resolved_at &&
            `${words(of.resolution ?? '')}, ${dateTime(of.resolved_at)}, by ${person(of.resolved_by)}`,
          Note: of.note,
        }}
      />
      {of.status === 'open' && <Resolve of={of} />}
    </Section>
  );
}

function Resolve({ of: { id, resolutions } }: { of: DifferenceView }) {
  const form = useForm(`resolution ${id}`, { note: '' });
  const { note } = form.values;
  const resolve = useAction(
    `resolve ${id}`,
    (resolution: ResolutionInput['resolution']) =>
      api.post(path`/v1/payment-differences/${id}/resolution`, { resolution, note }),
    { form, done: 'Resolved' },
  );
  return (
    <Form onSubmit={() => resolve.run('accepted')}>
      <Group align="flex-end" gap="xs">
        <TextInput
          label="What you found or did"
          required
          withAsterisk={false}
          flex="1 1 16rem"
          {...form.field('note')}
          // With two ways to resolve it, Enter must not choose the one that leaves the customer unpaid.
          onKeyDown={(event) => event.key === 'Enter' && resolutions.length > 1 && event.preventDefault()}
        />
        <Button type="submit" loading={resolve.pending}>
          Mark as resolved
        </Button>
        {resolutions.includes('still_owed') && (
          <ConfirmButton
            label="It is still owed"
            warning="The refund counts as failed. Its case reopens, and the customer is told."
            disabled={note.trim() === ''}
            loading={resolve.pending}
            onConfirm={() => resolve.run('still_owed')}
          />
        )}
      </Group>
    </Form>
  );
}
