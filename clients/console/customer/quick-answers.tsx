import { useState } from 'react';
import type { CustomerCase } from '../../../policy/contracts/customer-page.ts';
import { useAction } from '../lib/action.ts';
import { Trouble, useReader } from './frame.tsx';
import { saveChoice, sendEvent } from './link.ts';

// What a text asks the customer to type, for someone who came by the link instead.

interface Props {
  token: string;
  reference: string;
}

const useReply = (token: string, name: string) =>
  useAction(name, (text: string, event_id) => sendEvent(token, { event_id, type: 'reply', text }), { inline: true });

export function CancelOrder({ token, reference }: Props) {
  const { words } = useReader();
  const [asking, setAsking] = useState(false);
  const cancel = useReply(token, `cancel ${reference}`);
  return (
    <section className="card">
      <p aria-live="polite">{asking ? words.cancel_warning : words.cancel_offer}</p>
      <Trouble error={cancel.error} />
      <div className="answers">
        {/* The safe button takes the first one's place, so a double tap cancels nothing. */}
        <button disabled={cancel.pending} onClick={() => setAsking(!asking)}>
          {asking ? words.keep_order : words.cancel_order}
        </button>
        {asking && (
          <button disabled={cancel.pending} onClick={() => cancel.run(words.cancel_order)}>
            {words.cancel_yes}
          </button>
        )}
      </div>
    </section>
  );
}

export function QuickReplies({
  token,
  question_id,
  labels,
}: { token: string } & NonNullable<CustomerCase['quick_replies']>) {
  const choose = useAction(
    `choose ${question_id}`,
    (value: string, event_id) => sendEvent(token, { event_id, type: 'choice', question_id, value }),
    { inline: true },
  );
  return (
    <>
      <Trouble error={choose.error} />
      <div className="answers quick">
        {labels.map((label) => (
          // The next question's buttons take these ones' place, so the second half of a double tap never counts.
          <button
            key={label}
            className="secondary"
            dir="auto"
            disabled={choose.pending}
            onClick={({ detail }) => detail < 2 && choose.run(label)}
          >
            {label}
          </button>
        ))}
      </div>
    </>
  );
}

export function Rating({ token, reference }: Props) {
  const { words } = useReader();
  const rate = useReply(token, `rate ${reference}`);
  return (
    <section className="card">
      <fieldset disabled={rate.pending}>
        <legend>{words.rate}</legend>
        <div className="answers">
          {['1', '2', '3', '4', '5'].map((rating) => (
            <button key={rating} onClick={() => rate.run(rating)}>
              {rating}
            </button>
          ))}
        </div>
      </fieldset>
      <Trouble error={rate.error} />
    </section>
  );
}

export function SavedChoice({ token, remembered }: { token: string; remembered: boolean }) {
  const { words } = useReader();
  const save = useAction('saved choice', () => saveChoice(token, !remembered), { inline: true });
  return (
    <section className="card">
      <p role="status">{remembered ? words.choice_saved : words.choice_offer}</p>
      <Trouble error={save.error} />
      <button disabled={save.pending} onClick={({ detail }) => detail < 2 && save.run()}>
        {remembered ? words.choice_forget : words.choice_save}
      </button>
    </section>
  );
}
