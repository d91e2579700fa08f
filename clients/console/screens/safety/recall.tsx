import { Button, Group, Progress, SegmentedControl, SimpleGrid } from '@mantine/core';
import { useState } from 'react';
import type { BatchProgress } from '../../../../policy/batches/protocol.ts';
import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { CaseView } from '../../../../policy/contracts/cases.ts';
import { recalledGoods } from '../../../../policy/recalls/affected.ts';
import type { RecalledSale, RecallState, RecallView } from '../../../../policy/recalls/contracts.ts';
import { refundInWords, TOLD_IN_WORDS } from '../../../../policy/recalls/words.ts';
import { worksAt } from '../../../../policy/staff/permissions.ts';
import { path } from '../../../sdk/transport.ts';
import { Tell } from '../../case/customer-steps.tsx';
import { CaseLink } from '../../case/labels.tsx';
import { useCaseEvent } from '../../case/state.ts';
import { Step } from '../../case/step.tsx';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { useNames } from '../../lib/names.ts';
import { useGet, usePages } from '../../lib/queries.ts';
import { useSession, useStaff } from '../../lib/session.ts';
import { count } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Form } from '../../ui/form.tsx';
import { Facts, Section, Stat } from '../../ui/page.tsx';
import { QuantityInput } from '../../ui/quantity-input.tsx';
import { Downloads } from '../../ui/report.tsx';
import { Loaded, More } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';

export function Recall({ of }: { of: CaseView }) {
  const { money, number } = useFormat();
  const [{ nameOf }, { supplier }, { permissions }, staff] = [useLocations(), useNames(), useSession(), useStaff()];
  const query = useGet<RecallView>(path`/v1/recalls/${of.id}`, {}, { live: true });
  const sees_buyers = permissions.includes('start_recalls');
  const { progress, supplier_claim_id } = of.state as RecallState & { progress?: BatchProgress };

  return (
    <Loaded query={query}>
      {(recall) => (
        <>
          {recall.stock.map(
            ({ location_id, must_count }) =>
              must_count &&
              worksAt(staff, location_id) && (
                <Count key={location_id} of={of} recall={recall} location_id={location_id} />
              ),
          )}
          <Section
            title={recalledGoods(recall, recall.name)}
            description={<span className="typed">{recall.reason}</span>}
            actions={sees_buyers && <Downloads title="the recall" url={path`/v1/recalls/${of.id}/report`} query={{}} />}
          >
            <SimpleGrid cols={2} role="group" aria-label="Figures of the recall">
              <Stat
                label="Sales"
                value={number(recall.sales)}
                hint={`${number(recall.units)} sold; ${number(recall.uncertain)} sales have no recorded lot`}
              />
              <Stat
                label="Told"
                value={number(recall.told)}
                hint={`${number(recall.unreached)} could not be reached`}
              />
              <Stat label="Refunded" value={number(recall.refunded)} hint={money(recall.refunded_minor)} />
              <Stat
                label="Pulled"
                value={number(recall.pulled_qty)}
                hint={`${count(recall.stock.filter((shelf) => shelf.must_count).length, 'floor')} yet to count`}
              />
            </SimpleGrid>
            {of.status === 'running' && progress && progress.done < progress.total && (
              <Progress aria-label="Progress" value={(100 * progress.done) / progress.total} animated />
            )}
            <DataTable
              rows={recall.stock}
              columns={{
                Location: ({ location_id }) => nameOf(location_id),
                'In stock, all lots': { right: true, cell: ({ on_hand }) => number(on_hand) },
                Pulled: {
                  right: true,
                  cell: ({ pulled_qty, must_count }) =>
                    must_count ? 'Not counted yet' : pulled_qty === null ? '' : number(pulled_qty),
                },
              }}
            />
            <Facts
              facts={{
                Supplier: supplier(recall.supplier_id),
                'Supplier claim': supplier_claim_id && (
                  <CaseLink of={{ id: supplier_claim_id, reference: referenceOf(supplier_claim_id) }} />
                ),
              }}
            />
          </Section>
          {sees_buyers && recall.sales > 0 && <Buyers of={of} />}
        </>
      )}
    </Loaded>
  );
}

function Count({ of, recall, location_id }: { of: CaseView; recall: RecallView; location_id: string }) {
  const { nameOf } = useLocations();
  const form = useForm(`pulled ${of.id} ${location_id}`, { qty: '' as number | string });
  const send = useCaseEvent(of, `pulled ${location_id}`, form);
  const says = `Take ${recalledGoods(recall, recall.name)} off every shelf and out of every open order. Once you have counted, the rest of the product goes back on sale.`;
  return (
    <Step color="red" title={`Pull list for ${nameOf(location_id)}`} says={says}>
      <Form onSubmit={() => send.run({ type: 'pulled', location_id, qty: Number(form.values.qty) })}>
        <Group align="flex-end">
          <QuantityInput label="How many did you pull?" required {...form.field('qty')} />
          <Button type="submit" loading={send.pending}>
            Record the count
          </Button>
        </Group>
      </Form>
    </Step>
  );
}

function Buyers({ of }: { of: CaseView }) {
  const { date, money } = useFormat();
  const [told, setTold] = useState('');
  const sales = usePages<RecalledSale>(path`/v1/recalls/${of.id}/sales`, { told }, { live: true });
  const choices = [
    { value: '', label: 'All' },
    { value: 'unreached', label: 'Not reached' },
  ];
  return (
    <Section
      title="Buyers"
      actions={<SegmentedControl aria-label="Buyers to show" data={choices} value={told} onChange={setTold} />}
    >
      <Loaded query={sales} empty={<Quiet>There are none.</Quiet>}>
        {(rows) =>
          told ? (
            rows.map((sale) => (
              <Tell
                key={sale.entry_id}
                of={of}
                entry={sale}
                text={[sale.customer_name, date(sale.sold_on), refundInWords(sale.refund)].filter(Boolean).join(' · ')}
              />
            ))
          ) : (
            <DataTable
              min_width={520}
              fz="sm"
              rows={rows}
              columns={{
                Order: {
                  typed: true,
                  cell: ({ order_id, customer_name }) => [order_id, customer_name].filter(Boolean).join('\n'),
                },
                Sold: ({ sold_on, qty, uncertain }) =>
                  `${qty} on ${date(sold_on)}${uncertain ? ', lot uncertain' : ''}`,
                Warned: (sale) => TOLD_IN_WORDS[sale.told],
                Refund: ({ refund, amount_minor }) =>
                  refundInWords(refund) + (refund === 'applied' ? `, ${money(amount_minor)}` : ''),
              }}
            />
          )
        }
      </Loaded>
      <More query={sales} />
    </Section>
  );
}
