import type { CaseKind } from '../../../policy/case-kinds.ts';
import type { CustomerCase } from '../../../policy/contracts/customer-page.ts';
import { everyItem } from '../../../policy/messages/goods.ts';
import { useAction } from '../lib/action.ts';
import { Composer, Messages } from './chat.tsx';
import { Documents } from './documents.tsx';
import { Frame, Trouble, useReader, Waiting } from './frame.tsx';
import { isExpired, sendEvent, useCase } from './link.ts';
import { CancelReturn, Parcel } from './parcel.tsx';
import { Photos } from './photos.tsx';
import { CancelOrder, QuickReplies, Rating, SavedChoice } from './quick-answers.tsx';
import { ReturnLinks } from './return-links.tsx';

export function CasePage({ token }: { token: string }) {
  const { data, error } = useCase(token);
  return (
    <Frame shop={data?.shop}>
      {data && !isExpired(error) ? (
        <>
          <Trouble error={error} />
          <Case token={token} aCase={data} />
        </>
      ) : (
        <Waiting error={error} />
      )}
    </Frame>
  );
}

function Case({ token, aCase }: { token: string; aCase: CustomerCase }) {
  const { words } = useReader();
  const { question, photos, reference } = aCase;
  const is_chat = aCase.kind === 'conversation';
  return (
    <>
      <Status aCase={aCase}>
        <Documents token={token} aCase={aCase} />
      </Status>
      {question && <Choices key={question.id} token={token} question={question} />}
      {aCase.remembers_choice !== null && <SavedChoice token={token} remembered={aCase.remembers_choice} />}
      <ReturnLinks returns={aCase.returns} />
      {aCase.can_cancel && <CancelOrder token={token} reference={reference} />}
      {aCase.asks_rating && <Rating token={token} reference={reference} />}
      {photos && <Photos token={token} reference={reference} request={photos} />}
      {aCase.parcel && aCase.documents.some(({ kind }) => kind === 'slip') && (
        <Parcel token={token} reference={reference} parcel={aCase.parcel} />
      )}
      {aCase.parcel && !aCase.documents.some(({ kind }) => kind === 'slip') && (
        <CancelReturn token={token} reference={reference} />
      )}
      <section className="card" aria-labelledby="messages">
        <h2 id="messages">{words.messages}</h2>
        <Messages messages={aCase.messages} busy={aCase.busy && is_chat} token={is_chat ? token : undefined} />
        {aCase.quick_replies && (
          <QuickReplies key={aCase.quick_replies.question_id} token={token} {...aCase.quick_replies} />
        )}
        <Composer name={reference} send={(text, event_id) => sendEvent(token, { event_id, type: 'reply', text })} />
      </section>
    </>
  );
}

function Status({ aCase, children }: { aCase: CustomerCase; children: React.ReactNode }) {
  const { words, format } = useReader();
  const { kind, reference, stage, collection, paid, goods, refund_due_at } = aCase;
  const [title, next_step] = words.stages[stage];
  const facts = [
    [words.portal.goods, everyItem(goods)],
    [words.portal.refund_due, refund_due_at && format.date(refund_due_at)],
    ...paid.map((payment) => [words.paid[payment.kind], format.money(payment.amount_minor)]),
    [words.store, collection?.store],
    [words.collect_from, collection?.from && format.date(collection.from)],
    [words.collect_until, collection?.until && format.dateTime(collection.until)],
    [words.to_pay, collection?.to_pay_minor ? format.money(collection.to_pay_minor) : null],
  ].filter(([, value]) => value);
  return (
    <section className="card status" data-stage={stage}>
      <p className="quiet">
        {(words.kinds as Partial<Record<CaseKind, string>>)[kind] ?? words.other_kind} · {reference}
      </p>
      <div aria-live="polite">
        <h1>{title}</h1>
        <p>{next_step}</p>
      </div>
      {facts.length > 0 && (
        <dl>
          {facts.map(([label, value], index) => (
            <div key={index}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      {children}
    </section>
  );
}

function Choices({ token, question }: { token: string; question: NonNullable<CustomerCase['question']> }) {
  const { words, format } = useReader();
  const { id: question_id, options, expires_at } = question;
  const choose = useAction(
    `choose ${question_id}`,
    (value: string, event_id) => sendEvent(token, { event_id, type: 'choice', question_id, value }),
    { inline: true },
  );
  return (
    <form
      className="card"
      onSubmit={(event) => {
        event.preventDefault();
        const value = new FormData(event.currentTarget).get('choice');
        if (typeof value === 'string') choose.run(value);
      }}
    >
      <fieldset disabled={choose.pending}>
        <legend>{words.choose_by(format.dateTime(expires_at))}</legend>
        {options.map(({ value, label }) => {
          const [name, ...detail] = label.split(' — ');
          return (
            <label key={value} className="option">
              <input type="radio" name="choice" value={value} required />
              <span>
                <strong>{name}</strong> <span className="quiet">{detail.join(' — ')}</span>
              </span>
            </label>
          );
        })}
      </fieldset>
      <Trouble error={choose.error} />
      <button disabled={choose.pending}>{choose.pending ? words.sending : words.confirm}</button>
    </form>
  );
}
