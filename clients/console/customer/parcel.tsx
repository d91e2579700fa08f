import { useState } from 'react';
import type { CustomerCase } from '../../../policy/contracts/customer-page.ts';
import { useAction } from '../lib/action.ts';
import { typedIn } from './forms.ts';
import { Trouble, useReader } from './frame.tsx';
import { sendEvent } from './link.ts';

/** What the customer can do while they still have the goods. */
export function Parcel({
  token,
  reference,
  parcel: { method, qr_code, is_sent },
}: {
  token: string;
  reference: string;
  parcel: NonNullable<CustomerCase['parcel']>;
}) {
  const { portal: words } = useReader().words;
  type Change = { type: 'method'; method: 'drop_off' } | { type: 'sent'; tracking_number: string };
  const change = useAction(
    `parcel ${reference}`,
    (event: Change, event_id) => sendEvent(token, { ...event, event_id }),
    { inline: true },
  );
  if (is_sent) return <p className="card">{words.is_sent}</p>;
  return (
    <section className="card" aria-labelledby="parcel">
      <h2 id="parcel">{words.methods[method]}</h2>
      <p>{method === 'post' ? words.or_in_store : words.show_in_store}</p>
      <img className="qr" src={`data:image/svg+xml,${encodeURIComponent(qr_code)}`} alt={reference} />
      {method === 'post' && (
        <form
          className="fields"
          onSubmit={(event) => {
            event.preventDefault();
            change.run({ type: 'sent', tracking_number: typedIn(event.currentTarget, 'tracking_number') });
          }}
        >
          <label>
            {words.tracking_number}
            <input name="tracking_number" required maxLength={100} autoComplete="off" />
          </label>
          <button className="secondary" disabled={change.pending}>
            {words.i_have_sent}
          </button>
        </form>
      )}
      {method === 'post' && (
        <button
          className="secondary"
          disabled={change.pending}
          onClick={() => change.run({ type: 'method', method: 'drop_off' })}
        >
          {words.drop_off_instead}
        </button>
      )}
      <Trouble error={change.error} />
      <CancelReturn token={token} reference={reference} />
    </section>
  );
}

export function CancelReturn({ token, reference }: { token: string; reference: string }) {
  const { portal: words } = useReader().words;
  const [cancelling, setCancelling] = useState(false);
  const cancel = useAction(
    `cancel ${reference}`,
    (_: void, event_id) => sendEvent(token, { type: 'cancel', event_id }),
    { inline: true },
  );
  return (
    <>
      <Trouble error={cancel.error} />
      {cancelling ? (
        <div className="answers">
          <button className="secondary" onClick={() => setCancelling(false)}>
            {words.keep_return}
          </button>
          <button disabled={cancel.pending} onClick={() => cancel.run()}>
            {words.cancel_yes}
          </button>
        </div>
      ) : (
        <button className="plain" onClick={() => setCancelling(true)}>
          {words.cancel_return}
        </button>
      )}
    </>
  );
}
