import { Button, Group, TextInput } from '@mantine/core';
import type { SupplierClaimState } from '../../../../policy/claims/contracts.ts';
import { NEXT_STATUSES } from '../../../../policy/claims/transitions.ts';
import type { CaseSummary } from '../../../../policy/contracts/cases.ts';
import { mayWork, supplierClaimState, useCaseEvent } from '../../case/state.ts';
import { UNREADABLE } from '../../lib/decimals.ts';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useStaff } from '../../lib/session.ts';
import { words } from '../../lib/words.ts';
import { ConfirmButton } from '../../ui/confirm.tsx';
import { MoneyInput } from '../../ui/money-input.tsx';
import { Section } from '../../ui/page.tsx';

export const expectedOf = ({ credited_minor, accepted_minor, claimed_minor }: SupplierClaimState): number =>
  credited_minor ?? accepted_minor ?? claimed_minor;

export function ClaimSteps({ of }: { of: CaseSummary }) {
  const { money } = useFormat();
  const staff = useStaff();
  const claim = supplierClaimState(of);
  const form = useForm(`claim ${of.id}`, { note: '', amount_minor: null as number | null });
  const send = useCaseEvent(of, 'answer', form);
  if (of.status === 'closed' || !mayWork(staff, of)) return null;
  const next = NEXT_STATUSES[claim.rma_status];
  const { amount_minor } = form.values;
  const note = form.values.note.trim() || null;
  return (
    <Section
      title="What did the supplier say?"
      description={
        claim.submitted_to === 'purchasing' &&
        'The claim could not be emailed. Download the evidence package and pass it on.'
      }
    >
      <Group grow align="flex-start">
        <MoneyInput
          label="Amount accepted or credited"
          placeholder={`All ${money(expectedOf(claim))}`}
          {...form.field('amount_minor')}
        />
        <TextInput label="Note" maxLength={4000} {...form.field('note')} />
      </Group>
      <Group gap="xs">
        {/* Each button keeps its place, so that a second click cannot land on the next step. */}
        {(['acknowledged', 'accepted', 'credited'] as const).map((type) => (
          <Button
            key={type}
            variant="default"
            disabled={!next.includes(type) || amount_minor === UNREADABLE}
            loading={send.pending && send.input?.type === type}
            onClick={() => send.run({ type, note, ...(type !== 'acknowledged' && { amount_minor }) })}
          >
            {words(type)}
          </Button>
        ))}
        <ConfirmButton
          label="Record a rejection"
          warning="This ends the claim with no credit."
          onConfirm={() => send.run({ type: 'rejected', note })}
        />
      </Group>
    </Section>
  );
}
