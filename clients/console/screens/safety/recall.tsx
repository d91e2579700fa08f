import { Alert, Button, Checkbox, Group, Progress, SegmentedControl, SimpleGrid } from '@mantine/core';
import { useState } from 'react';
import { countOf } from '../../../../policy/words.ts';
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
import { mayWork, useCaseEvent } from '../../case/state.ts';
import { ConfirmEvent, Step } from '../../case/step.tsx';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { useNames } from '../../lib/names.ts';
import { useGet, usePages } from '../../lib/queries.ts';
import { useSession, useStaff } from '../../lib/session.ts';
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
  // With the count that it corrects, so that the form goes once that has changed.
  const [recounting, setRecounting] = useState<string | null>(null);
  const sees_buyers = permissions.includes('start_recalls');
  const { progress, supplier_claim_id } = of.state as RecallState & { progress?: BatchProgress };

  return (
    <Loaded query={query}>
      {(recall) => (
        <>
          {recall.stock.map(
            (shelf) =>
              (shelf.must_count || recounting === `${shelf.location_id} ${shelf.pulled_qty}`) &&
              worksAt(staff, shelf.location_id) && (
                <Count key={shelf.location_id} of={of} recall={recall} shelf={shelf} />
              ),
          )}
          {recall.awaits_lift && (
            <Step
              title="Off sale everywhere"
              says="Every lot is recalled, so none can be sold until every floor has counted and someone lifts the stop."
            >
              {sees_buyers && !recall.stock.some(({ must_count }) => must_count) && (
                <Group>
                  <ConfirmEvent
                    of={of}
                    event={{ type: 'lift_stop' }}
                    label="Put it back on sale"
                    warning={`All stock of ${recall.name} can be sold again. Do this once what you have is known to be safe.`}
                  />
                </Group>
              )}
            </Step>
          )}
          <Section
            title={recalledGoods(recall, recall.name)}
            description={<span className="typed">{recall.reason}</span>}
            actions={sees_buyers && <Downloads title="the recall" url={path`/v1/recalls/${of.id}/report`} query={{}} />}
          >
            {!recall.found_all && (
              <Alert color="yellow">
                Your sales system did not give all its sales, so there may be more buyers. Check its connection and
                finish its import.
              </Alert>
            )}
            <SimpleGrid cols={2} role="group" aria-label="Figures of the recall">
              <Stat
                label="Sales"
                value={number(recall.sales)}
                hint={`${number(recall.units)} sold; ${countOf(recall.uncertain, 'sale')} with no recorded lot`}
              />
              <Stat
                label="Told"
                value={number(recall.told)}
                hint={`${number(recall.unreached)} could not be reached`}
              />
              <Stat
                label="Refunded"
                value={number(recall.refunded)}
                hint={
                  money(recall.refunded_minor) +
                  (recall.elsewhere > 0 ? `; ${number(recall.elsewhere)} open in another case` : '')
                }
              />
              <Stat
                label="Pulled"
                value={number(recall.pulled_qty)}
                hint={`${countOf(recall.stock.filter((shelf) => shelf.must_count).length, 'floor')} yet to count`}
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
                  cell: ({ location_id, pulled_qty, must_count }) =>
                    pulled_qty === null ? (
                      must_count && 'Not counted yet'
                    ) : (
                      <Group gap="xs" justify="flex-end">
                        {number(pulled_qty)}
                        {mayWork(staff, of) && worksAt(staff, location_id) && (
                          <Button
                            size="xs"
                            variant="default"
                            onClick={() => setRecounting(`${location_id} ${pulled_qty}`)}
                          >
                            Count again
                          </Button>
                        )}
                      </Group>
                    ),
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

function Count({ of, recall, shelf }: { of: CaseView; recall: RecallView; shelf: RecallView['stock'][number] }) {
  const { location_id, on_hand, must_count } = shelf;
  const { nameOf } = useLocations();
  const form = useForm(`pulled ${of.id} ${location_id}`, { qty: '' as number | string, confirmed: false });
  const send = useCaseEvent(of, `pulled ${location_id}`, form);
  const qty = Number(form.values.qty);
  const is_above = qty > on_hand;
  const then = recall.awaits_lift ? '' : ' Once you have counted, the rest of the product goes back on sale.';
  const says = must_count
    ? `Take ${recalledGoods(recall, recall.name)} off every shelf and out of every open order.${then}`
    : "Give the whole count. It replaces the earlier one, and the stock and the supplier's claim follow.";
  const confirmed = is_above && form.values.confirmed;
  return (
    <Step color="red" title={`Pull list for ${nameOf(location_id)}`} says={says}>
      <Form onSubmit={() => send.run({ type: 'pulled', location_id, qty, confirmed, recount: !must_count })}>
        <Group align="flex-end">
          <QuantityInput label="How many did you pull?" required {...form.field('qty')} />
          <Button type="submit" loading={send.pending}>
            Record the count
          </Button>
        </Group>
        {is_above && (
          <Checkbox
            label={`It is right, although only ${on_hand} were on record`}
            checked={confirmed}
            onChange={({ target }) => form.set({ confirmed: target.checked })}
          />
        )}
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
