import { code128, drawingSVG } from 'bwip-js/browser';
import { useMemo } from 'react';
import { createPortal } from 'react-dom';
import type { CaseView } from '../../../../policy/contracts/cases.ts';
import { exchangeOf, usePaidOnTop, useReturnedGoods } from '../../case/state.ts';
import { tenderName } from '../../case/story.tsx';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { useSession } from '../../lib/session.ts';
import { words } from '../../lib/words.ts';

/** All that is printed from the till, at a receipt printer's width. Scanning its barcode there opens the return again. */
export function Slip({ of }: { of: CaseView }) {
  const { tenant } = useSession();
  const { money, date, dateTime } = useFormat();
  const { nameOf } = useLocations();
  const goods = useReturnedGoods(of);
  const [exchange, on_top] = [exchangeOf(of), usePaidOnTop(of)];
  const undecided = of.approvals.some(({ status }) => status === 'pending') || of.waiting_for === 'photos';
  const barcode = useMemo(
    () => code128({ bcid: 'code128', text: of.reference, height: 10 }, drawingSVG()),
    [of.reference],
  );
  const remedies = of.remedies.filter(({ kind, status }) => kind !== 'exchange' && status !== 'released');
  return createPortal(
    <article className="slip">
      <h2>{tenant.name}</h2>
      <p>
        {nameOf(of.location_id)}, {dateTime(of.opened_at)}
      </p>
      <h3>
        {exchange ? 'Exchange' : 'Return'} {of.reference}
      </h3>
      <img src={`data:image/svg+xml,${encodeURIComponent(barcode)}`} alt="" />
      <p>{goods.map((item) => `Brought back: ${item}`).join('\n')}</p>
      {exchange && (
        <p>
          {[
            ...exchange.wanted.map(({ qty, name }) => `In exchange: ${qty} × ${name}`),
            ...(exchange.collected_at
              ? [
                  `Collected ${dateTime(exchange.collected_at)}`,
                  ...on_top.map(
                    ({ method, amount_minor }) => `You paid ${money(amount_minor)}, ${words(method).toLowerCase()}`,
                  ),
                ]
              : [
                  `Collect at ${nameOf(exchange.collect_location_id)}`,
                  exchange.collection_date && `From ${date(exchange.collection_date)}`,
                  exchange.hold_expires_at && `Held until ${dateTime(exchange.hold_expires_at)}`,
                  exchange.price_difference_minor > 0 &&
                    `To pay on collection: ${money(exchange.price_difference_minor)}`,
                ]),
          ]
            .filter(Boolean)
            .join('\n')}
        </p>
      )}
      {remedies.map(({ id, kind, status, amount_minor, tenders }) => (
        <p key={id}>
          <b>
            {words(kind)} {money(amount_minor)}
            {status !== 'settled' && (undecided ? ', asked for and not yet decided' : ', not yet paid')}
          </b>
          {tenders.map(
            (tender) => `\n${tenderName(tender)} ${money(tender.amount_minor)} ${tender.credit_account_id ?? ''}`,
          )}
        </p>
      ))}
      <p>{of.outcome ? words(of.outcome) : 'This return is still open. Keep this slip.'}</p>
    </article>,
    document.body,
  );
}
