import { useQuery } from '@tanstack/react-query';
import type { PortalOrder, PortalQuote, PortalWish } from '../../../../policy/contracts/portal.ts';
import { useAction } from '../../lib/action.ts';
import { WAIT } from '../../lib/api.ts';
import { Trouble, useReader, Waiting } from '../frame.tsx';
import { clientFor } from '../link.ts';
import { type PortalVisit, VISIT } from './visit.ts';

interface Props {
  visit: PortalVisit;
  order: PortalOrder;
  wish: PortalWish;
  evidence: object;
  withdraws: boolean;
  onBack: () => void;
}

/** The exact amounts, and the one button that changes anything. */
export function Review({ visit: { token, name, gift_email }, order, wish, evidence, withdraws, onBack }: Props) {
  const {
    words: { portal: words },
    format,
    language,
  } = useReader();
  const { data: quote, error } = useQuery({
    queryKey: [VISIT, token, wish],
    queryFn: () => clientFor(token).post<PortalQuote>(`${VISIT}/quote`, wish),
    gcTime: 0,
  });
  const confirm = useAction(
    `confirm ${token}`,
    async (_: void, request_id) => {
      const asked = {
        ...wish,
        ...evidence,
        request_id,
        quote,
        language,
        name: name || null,
        gift_email: gift_email || null,
      };
      const opened = await clientFor(token).post<{ token: string }>(`${VISIT}/returns`, asked, WAIT);
      location.assign(`/c#${opened.token}`);
      // The page is left, so the button must not come back to life.
      await new Promise((resolve) => setTimeout(resolve, 5000));
    },
    { inline: true },
  );

  const amounts = quote?.amounts;
  const difference = amounts?.price_difference_minor ?? 0;
  const rows: [string, number | undefined][] = [
    [words.amounts.refund, amounts?.refund_minor],
    [words.amounts.store_credit, amounts?.store_credit_minor],
    [words.amounts.shipping, amounts?.shipping_minor],
    [words.amounts.bonus, amounts?.bonus_minor],
    [words.amounts.fee, amounts?.fee_minor],
    [difference > 0 ? words.amounts.to_pay : words.amounts.back, Math.abs(difference)],
  ];
  const notes = quote && [
    !amounts && words.gift_terms,
    !amounts && quote.has_fee && words.gift_fee,
    quote.keep_item ? words.keep_item : words.methods[wish.method],
    quote.pays_postage && words.pays_postage,
    quote.awaits_goods && words.on_arrival,
    quote.withdrawal ? words.is_withdrawal : quote.is_reviewed && words.is_reviewed,
  ];
  return (
    <section className="card status">
      <p className="quiet">{words.order(order.number)}</p>
      <h1>{withdraws ? words.check_withdrawal : words.check}</h1>
      <ul>
        {wish.items.map(({ line_id, qty, resolution, exchange_sku }) => {
          const line = order.lines.find((each) => each.line_id === line_id);
          return (
            <li key={line_id}>
              {qty} × {line?.name}:{' '}
              {line?.sizes.find(({ sku }) => sku === exchange_sku)?.name ?? words.resolutions[resolution]}
            </li>
          );
        })}
      </ul>
      {quote ? (
        <>
          <dl>
            {rows.map(([label, minor]) =>
              minor ? (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>{format.money(minor)}</dd>
                </div>
              ) : null,
            )}
          </dl>
          {notes?.map((note) => note && <p key={note}>{note}</p>)}
          <Trouble error={confirm.error} refused={words.cannot} />
          <button disabled={confirm.pending} onClick={() => confirm.run()}>
            {withdraws ? words.confirm_withdrawal : words.confirm}
          </button>
        </>
      ) : error ? (
        <Trouble error={error} refused={words.cannot} />
      ) : (
        <Waiting error={null} />
      )}
      <button className="secondary" disabled={confirm.pending} onClick={onBack}>
        {words.back}
      </button>
    </section>
  );
}
