import { useAction } from '../../lib/action.ts';
import { typedIn } from '../forms.ts';
import { Trouble, useReader } from '../frame.tsx';
import { clientFor } from '../link.ts';
import { type PortalVisit, VISIT } from './visit.ts';

interface Props {
  url: string;
  may_withdraw: boolean;
  visit: PortalVisit;
  onChange: (visit: PortalVisit) => void;
}

export function FindOrder({ url, may_withdraw, visit, onChange }: Props) {
  const {
    words: { portal: words },
    language,
  } = useReader();
  const { purpose } = visit;
  const find = useAction(
    'find order',
    async (form: HTMLFormElement) => {
      const [name, gift_email] = [typedIn(form, 'name'), typedIn(form, 'gift_email')];
      const knock = {
        order: typedIn(form, 'order'),
        proof: typedIn(form, 'proof'),
        gift_email: gift_email || null,
        language,
      };
      const { token } = await clientFor('').post<{ token: string }>(`${url}/visits`, knock);
      onChange({ ...visit, token, name, gift_email });
    },
    { inline: true },
  );
  const others = (['return', 'withdraw', 'gift'] as const).filter(
    (other) => other !== purpose && (may_withdraw || other !== 'withdraw'),
  );
  return (
    <>
      <form
        className="card status fields"
        onSubmit={(event) => {
          event.preventDefault();
          find.run(event.currentTarget);
        }}
      >
        <h1>{words.titles[purpose]}</h1>
        <p>{words.intros[purpose]}</p>
        {purpose === 'withdraw' && (
          <label>
            {words.your_name}
            <input name="name" required maxLength={500} autoComplete="name" />
          </label>
        )}
        <label>
          {words.order_number}
          <input name="order" required maxLength={200} autoComplete="off" autoCapitalize="none" />
        </label>
        <label>
          {purpose === 'gift' ? words.postcode : words.email_or_postcode}
          <input name="proof" required maxLength={320} autoCapitalize="none" />
        </label>
        {purpose === 'gift' && (
          <label>
            {words.your_email}
            <input name="gift_email" type="email" required maxLength={320} autoComplete="email" />
          </label>
        )}
        <Trouble error={find.error} refused={words.check_fields} too_many={words.too_many} />
        <button disabled={find.pending}>{words.send_code}</button>
      </form>
      {others.map((other) => (
        <button key={other} className="secondary" onClick={() => onChange({ ...visit, purpose: other })}>
          {words.links[other]}
        </button>
      ))}
    </>
  );
}

export function TypeCode({ visit: { token, purpose }, onVerified }: { visit: PortalVisit; onVerified: () => void }) {
  const { portal: words } = useReader().words;
  const verify = useAction('code', (code: string) => clientFor(token).post(`${VISIT}/code`, { code }), {
    inline: true,
    onDone: onVerified,
  });
  return (
    <form
      className="card status fields"
      onSubmit={(event) => {
        event.preventDefault();
        verify.run(typedIn(event.currentTarget, 'code'));
      }}
    >
      <h1>{words.code_title}</h1>
      <p>{purpose === 'gift' ? words.gift_code_sent : words.code_sent}</p>
      <label>
        {words.code}
        <input name="code" required maxLength={20} inputMode="numeric" autoComplete="one-time-code" />
      </label>
      <Trouble error={verify.error} refused={words.wrong_code} />
      <button disabled={verify.pending}>{words.go_on}</button>
    </form>
  );
}
