import { Group } from '@mantine/core';
import { useState } from 'react';
import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { PaymentMethod } from '../../../policy/contracts/retail.ts';
import { worksAt } from '../../../policy/staff/permissions.ts';
import { useFormat } from '../lib/format.ts';
import { useLocations } from '../lib/locations.ts';
import { useStaff } from '../lib/session.ts';
import { returnState } from './state.ts';
import { ConfirmEvent, EventButton, Step, WayToPay } from './step.tsx';

interface Props {
  of: CaseView;
}

const goodsOf = (of: CaseView) =>
  returnState(of)
    .exchange?.wanted.map(({ qty, name }) => `${qty} × ${name}`)
    .join(', ');

function NotFound({ of, sku, name, at }: Props & { sku: string; name: string; at: string }) {
  const { nameOf } = useLocations();
  const several = (returnState(of).exchange?.wanted.length ?? 0) > 1;
  return (
    <ConfirmEvent
      of={of}
      event={{ type: 'not_found', sku, location_id: at }}
      label={several ? `${name} not found` : 'Report as not found'}
      warning={`${name} is taken off stock at ${nameOf(at)}, and the next source is tried.`}
    />
  );
}

/** A sender is asked to send, and only the collection store can say that goods have arrived. */
export function Transfers({ of, location_id }: Props & { location_id?: string }) {
  const { date } = useFormat();
  const { nameOf } = useLocations();
  const staff = useStaff();
  const { exchange, stock_source_store_id: source } = returnState(of);
  if (!exchange) return null;
  const { wanted, collect_location_id: to, collection_date } = exchange;
  const isHere = (place: string) => (location_id ? place === location_id : worksAt(staff, place));
  const due = collection_date ? `, for collection from ${date(collection_date)}` : '';
  return (exchange.transfers ?? wanted.map(({ sku, qty }) => ({ sku, qty, from: source ?? '' }))).map(
    ({ sku, qty, from }) => {
      const name = wanted.find((goods) => goods.sku === sku)?.name ?? sku;
      const sends = isHere(from) && !isHere(to);
      return (
        <Step
          key={sku}
          color={sends ? 'yellow' : 'blue'}
          title={sends ? `Send ${qty} × ${name} to ${nameOf(to)}` : `On its way from ${nameOf(from)}`}
          says={`${qty} × ${name} is held, and goes to ${nameOf(to)}${due}.`}
        >
          <Group gap="xs">
            {isHere(to) && (
              <EventButton of={of} event={{ type: 'arrived', sku }}>
                Mark as arrived
              </EventButton>
            )}
            <NotFound of={of} sku={sku} name={name} at={from} />
          </Group>
        </Step>
      );
    },
  );
}

export function Collection({ of }: Props) {
  const { dateTime } = useFormat();
  const { nameOf } = useLocations();
  const [method, setMethod] = useState<PaymentMethod>('card');
  const { exchange, ships } = returnState(of);
  const to_pay = exchange?.price_difference_minor ?? 0;
  const until = exchange?.hold_expires_at ? ` until ${dateTime(exchange.hold_expires_at)}` : '';
  return (
    <Step
      color="blue"
      title={ships ? 'A price difference is due' : 'Ready to collect'}
      says={
        ships
          ? `${goodsOf(of)} is held${until}, and leaves once the customer has paid.`
          : exchange && `${goodsOf(of)} is held at ${nameOf(exchange.collect_location_id)}${until}.`
      }
    >
      <Group gap="xs" align="flex-end">
        {to_pay > 0 && <WayToPay amount_minor={to_pay} value={method} onChange={setMethod} />}
        <EventButton of={of} event={{ type: 'collected', ...(to_pay > 0 && { payment: { method } }) }}>
          {ships ? 'Mark as received' : 'Mark as collected'}
        </EventButton>{' '}
        {exchange && !ships && (
          <>
            <EventButton of={of} event={{ type: 'extend_hold' }} variant="default">
              Hold for longer
            </EventButton>
            {exchange.wanted.map(({ sku, name }) => (
              <NotFound key={sku} of={of} sku={sku} name={name} at={exchange.collect_location_id} />
            ))}
          </>
        )}
      </Group>
    </Step>
  );
}
