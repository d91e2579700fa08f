import { Button, Group, TextInput } from '@mantine/core';
import { KINDS } from '../../../policy/case-kinds.ts';
import type { CaseView, Contact } from '../../../policy/contracts/cases.ts';
import type { IssueEntry, IssueView } from '../../../policy/issues/contracts.ts';
import { path } from '../lib/api.ts';
import { useForm } from '../lib/form.ts';
import { useAll } from '../lib/queries.ts';
import { Form } from '../ui/form.tsx';
import { Problem } from '../ui/states.tsx';
import { PaymentSteps, waitsForPerson } from './payment-steps.tsx';
import { useCaseEvent } from './state.ts';
import { EventButton, Step } from './step.tsx';

interface Props {
  of: CaseView;
  at_till?: boolean;
  location_id?: string;
  /** In a batch, whose customer this is. */
  entry?: { entry_id: string; order_id: string };
}

export const contactFrom = (typed: string): Contact =>
  typed.includes('@') ? { email: typed.trim() } : { phone: typed.trim() };

const isUntold = ({ attention, waiting_for }: CaseView) =>
  attention.includes('customer_untold') || waiting_for === 'notification';

/** Paying and telling a customer by hand, where no provider could. */
export function CustomerSteps({ of, at_till, location_id }: Props) {
  if (KINDS[of.kind].customers === 'many') return <EachCustomer of={of} />;
  const said = of.messages.filter(({ direction }) => direction === 'out');
  const failed = said.findLast(({ status }) => status === 'failed');
  // An answer that missed someone with no address keeps no case open, but can still be sent on.
  const missed = failed !== undefined && of.state.customer_notified === false && of.kind === 'conversation';
  return (
    <>
      <PaymentSteps of={of} remedies={of.remedies} at_till={at_till} location_id={location_id} />
      {(isUntold(of) || missed) && <Tell of={of} text={(missed ? failed : said.at(-1))?.text} />}
    </>
  );
}

/** The next take their place as these are paid. */
const MOST_AT_ONCE = 50;

function EachCustomer({ of }: Props) {
  const due = new Map(of.remedies.flatMap((remedy) => (waitsForPerson(remedy) ? [[remedy.id, remedy]] : [])));
  const entries = useAll<IssueEntry & { entry_id: string }>(due.size > 0 ? path`/v1/cases/${of.id}/entries` : null);
  const untold = useAll<IssueView>(
    isUntold(of) && of.kind === 'issue_batch' ? '/v1/issues' : null,
    { case_id: of.id, untold: true },
    { live: true },
  );
  return (
    <>
      <Problem error={entries.error} retry={entries.refetch} />
      {entries.data
        ?.filter(({ remedy_id }) => due.has(remedy_id ?? ''))
        .slice(0, MOST_AT_ONCE)
        .map((entry) => {
          const remedy = due.get(entry.remedy_id ?? '');
          return remedy && <PaymentSteps key={entry.entry_id} of={of} entry={entry} remedies={[remedy]} />;
        })}
      <Problem error={untold.error} retry={untold.refetch} />
      {isUntold(of) &&
        untold.data?.map((issue) => <Tell key={issue.entry_id} of={of} entry={issue} text={issue.answer?.text} />)}
    </>
  );
}

export function Tell({ of, entry, text }: Props & { text: string | undefined }) {
  const entry_id = entry?.entry_id;
  const form = useForm(`tell ${entry_id ?? of.id}`, { address: '' });
  const send = useCaseEvent(of, `contact ${entry_id}`, form);
  return (
    <Step color="red" title={`The customer${entry ? ` of order ${entry.order_id}` : ''} has not been told`} says={text}>
      <Group align="flex-end" justify="space-between">
        <EventButton of={of} event={{ type: 'told_in_person', entry_id }}>
          I have told them
        </EventButton>
        <Form onSubmit={() => send.run({ type: 'contact', contact: contactFrom(form.values.address), entry_id })}>
          <Group align="flex-end" gap="xs">
            <TextInput
              label="Or send it to an email or phone"
              required
              withAsterisk={false}
              {...form.field('address')}
            />
            <Button type="submit" variant="default" loading={send.pending}>
              Send
            </Button>
          </Group>
        </Form>
      </Group>
    </Step>
  );
}
