import { Text, Badge, Button, Checkbox, Textarea } from '@mantine/core';
import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { CaseView } from '../../../../policy/contracts/cases.ts';
import { LIMITS } from '../../../../policy/limits.ts';
import type { SafetyReportState, SafetyReportView } from '../../../../policy/safety/contracts.ts';
import { path } from '../../../sdk/transport.ts';
import { CaseLink } from '../../case/labels.tsx';
import { mayWork, useCaseEvent } from '../../case/state.ts';
import { EventButton, Step } from '../../case/step.tsx';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useNames } from '../../lib/names.ts';
import { useGet } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { words } from '../../lib/words.ts';
import { Form } from '../../ui/form.tsx';
import { Facts, Section } from '../../ui/page.tsx';
import { Photos } from '../../ui/photos.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Quiet, Typed } from '../../ui/text.tsx';
import { StartRecall } from './start-recall.tsx';

export function SafetyReport({ of }: { of: CaseView }) {
  const names = useNames();
  const staff = useStaff();
  const { date, dateTime } = useFormat();
  const { harm, taken_by, finding } = of.state as SafetyReportState;
  const query = useGet<SafetyReportView>(path`/v1/safety-reports/${of.id}`, {}, { live: true });
  const is_open = of.outcome === null && mayWork(staff, of);

  return (
    <Loaded query={query}>
      {({ text, said_since, photo_file_ids, source_case_id, customer, answers, recent_orders, products }) => (
        <>
          <Step color={of.outcome ? 'gray' : 'red'} title={`Possible ${words(harm).toLowerCase()}`}>
            <Text className="typed" dir="auto">
              “{text}”
            </Text>
            {said_since.map(({ text: more, at }, index) => (
              <Typed key={index}>
                {dateTime(at)}: “{more}”
              </Typed>
            ))}
            {photo_file_ids.length > 0 && <Photos ids={photo_file_ids} />}
            {source_case_id && (
              <Text size="sm">
                Said in <CaseLink of={{ id: source_case_id, reference: referenceOf(source_case_id) }} />
              </Text>
            )}
            {taken_by && <Text size="sm">Taken by {names.person(taken_by)}.</Text>}
            {finding && <Typed>{finding}</Typed>}
            {is_open && taken_by !== staff.id && (
              <EventButton of={of} event={{ type: 'take' }} color="red">
                {taken_by ? 'Take it over' : 'I will see to this'}
              </EventButton>
            )}
          </Step>
          <Section title="The customer">
            <Facts
              cols={3}
              facts={{
                Name: customer.name ?? customer.id ?? 'Not known',
                Email: customer.email,
                Phone: customer.phone,
              }}
            />
            {answers.map(({ text: answer, at }, index) => (
              <Quiet key={index}>
                Answered {dateTime(at)}: “{answer}”
              </Quiet>
            ))}
          </Section>
          {products.map((product) => (
            <Product key={`${product.sku} ${product.batch_id}`} product={product} />
          ))}
          {products.length === 0 && (
            <Section title="Which product?" actions={<StartRecall />}>
              <Quiet>
                No order is known for this report. Ask the customer
                {recent_orders.length > 0 ? '. These are their latest.' : ', and find it under Look up.'}
              </Quiet>
              {recent_orders.map(({ id, placed_at, goods }) => (
                <Typed key={id}>
                  Order {id}, {date(placed_at)}: {goods.map(({ sku, name }) => `${name} (${sku})`).join(', ')}
                </Typed>
              ))}
            </Section>
          )}
          {is_open && taken_by && <CloseReport of={of} />}
        </>
      )}
    </Loaded>
  );
}

function Product({ product }: { product: SafetyReportView['products'][number] }) {
  const { date } = useFormat();
  const { supplier } = useNames();
  const { sku, name, batch_id, supplier_id, other_reports, complaints, recalls } = product;
  return (
    <Section title={name} actions={<StartRecall sku={sku} batch_id={batch_id} />}>
      <Facts
        cols={4}
        facts={{
          SKU: sku,
          Lot: batch_id ?? 'Not recorded',
          Supplier: supplier(supplier_id) || 'Not known',
          'Complaints in 30 days': complaints,
          Recalls:
            recalls.length > 0 &&
            recalls.map((recall) => (
              <div key={recall.id}>
                <CaseLink of={recall} />
              </div>
            )),
        }}
      />
      {other_reports.length === 0 && <Quiet>There is no other safety report on this product.</Quiet>}
      {other_reports.map((other) => (
        <Text key={other.id} size="sm" className="typed">
          <CaseLink of={other} /> {date(other.opened_at)}{' '}
          {other.same_lot && (
            <Badge component="span" color="red">
              Same lot
            </Badge>
          )}{' '}
          “{other.text}”
        </Text>
      ))}
    </Section>
  );
}

function CloseReport({ of }: { of: CaseView }) {
  const form = useForm(`finding ${of.id}`, { finding: '', customer_note: '', no_harm: false });
  const send = useCaseEvent(of, 'dealt_with', form);
  const { finding, customer_note, no_harm } = form.values;
  return (
    <Section title="Close the report">
      <Form
        onSubmit={() => send.run({ type: 'dealt_with', finding, no_harm, customer_note: customer_note.trim() || null })}
      >
        <Textarea
          label="What was found and done"
          description="For staff only"
          required
          autosize
          {...form.field('finding')}
        />
        <Textarea
          label="Message to the customer"
          description="Give no medical advice"
          autosize
          maxLength={LIMITS.customer_note}
          {...form.field('customer_note')}
        />
        <Checkbox
          label="It was a false alarm"
          checked={no_harm}
          onChange={({ target }) => form.set({ no_harm: target.checked })}
        />
        <Button type="submit" ml="auto" loading={send.pending}>
          Close the report
        </Button>
      </Form>
    </Section>
  );
}
