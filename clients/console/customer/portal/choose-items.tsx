import { useState } from 'react';
import type { PortalOrder, PortalWish } from '../../../../policy/contracts/portal.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useReader } from '../frame.tsx';
import { ReturnLinks } from '../return-links.tsx';
import { DefectPhotos } from './defect-photos.tsx';
import { Review } from './review.tsx';
import type { PortalVisit } from './visit.ts';

type Line = PortalOrder['lines'][number];
type Chosen = PortalWish['items'][number];

function firstChoice({ line_id, sku, returnable_qty, resolutions }: Line, withdraws: boolean): Chosen {
  const resolution = withdraws || resolutions.includes('refund') ? 'refund' : (resolutions[0] ?? 'store_credit');
  const qty = withdraws ? returnable_qty : Math.min(1, returnable_qty);
  return { line_id, sku, qty, resolution, reason: withdraws ? 'withdrawal' : 'changed_mind', condition: 'unworn' };
}

export function ChooseItems({ visit, order }: { visit: PortalVisit; order: PortalOrder }) {
  const { portal: words } = useReader().words;
  const withdraws = visit.purpose === 'withdraw' && order.may_withdraw;
  const open = order.lines.filter((line) => line.returnable_qty > 0 && (!withdraws || line.may_withdraw));
  const [basket, setBasket] = useDraft(`basket ${visit.token}`, {
    items: withdraws ? open.map((line) => firstChoice(line, true)) : [],
    method: (order.methods[0] ?? 'drop_off') as PortalWish['method'],
    fault_description: '',
    photo_file_ids: [] as string[],
  });
  const [reviewing, setReviewing] = useState(false);
  const { method, fault_description, photo_file_ids } = basket;
  const items = basket.items.filter(({ line_id }) => open.some((line) => line.line_id === line_id));
  const choose = (line_id: string, chosen?: Chosen) =>
    setBasket({ ...basket, items: [...items.filter((item) => item.line_id !== line_id), ...(chosen ? [chosen] : [])] });
  const has_defect = items.some(({ reason }) => reason === 'defect');

  if (reviewing && items.length > 0) {
    const evidence = has_defect ? { fault_description: fault_description.trim() || null, photo_file_ids } : {};
    return (
      <Review
        visit={visit}
        order={order}
        wish={{ method, items }}
        evidence={evidence}
        withdraws={withdraws}
        onBack={() => setReviewing(false)}
      />
    );
  }
  return (
    <>
      <form
        className="card status fields"
        onSubmit={(event) => {
          event.preventDefault();
          setReviewing(true);
        }}
      >
        <p className="quiet">{words.order(order.number)}</p>
        <h1>{withdraws ? words.titles.withdraw : words.what_comes_back}</h1>
        {visit.purpose === 'withdraw' && !withdraws && open.length > 0 && <p className="demo">{words.no_withdrawal}</p>}
        {open.length === 0 && <p>{words.nothing_left}</p>}
        {open.map((line) => (
          <ItemChoice
            key={line.line_id}
            line={line}
            withdraws={withdraws}
            chosen={items.find(({ line_id }) => line_id === line.line_id)}
            onChange={(chosen) => choose(line.line_id, chosen)}
          />
        ))}
        {has_defect && (
          <>
            <label>
              {words.what_is_wrong}
              <textarea
                maxLength={4000}
                value={fault_description}
                onChange={({ target }) => setBasket({ ...basket, fault_description: target.value })}
              />
            </label>
            {order.photos_needed > 0 && (
              <DefectPhotos
                token={visit.token}
                ids={photo_file_ids}
                onChange={(update) => setBasket((now) => ({ ...now, photo_file_ids: update(now.photo_file_ids) }))}
              />
            )}
          </>
        )}
        {open.length > 0 && (
          <>
            <fieldset>
              <legend>{words.how}</legend>
              {order.methods.flatMap((one) =>
                one === 'in_hand' ? (
                  []
                ) : (
                  <label key={one} className="option">
                    <input
                      type="radio"
                      name="method"
                      checked={one === method}
                      onChange={() => setBasket({ ...basket, method: one })}
                    />
                    {words.methods[one]}
                  </label>
                ),
              )}
            </fieldset>
            <button disabled={items.length === 0}>{words.go_on}</button>
          </>
        )}
      </form>
      {order.returns.length > 0 && <ReturnLinks returns={order.returns} />}
    </>
  );
}

function ItemChoice({
  line,
  chosen,
  withdraws,
  onChange,
}: {
  line: Line;
  chosen?: Chosen;
  withdraws: boolean;
  onChange: (chosen?: Chosen) => void;
}) {
  const {
    words: { portal: words },
    format,
  } = useReader();
  const select = (label: string, field: 'reason' | 'resolution' | 'exchange_sku', options: [string, string][]) =>
    chosen && (
      <label>
        {label}
        <select
          required
          value={chosen[field] ?? ''}
          onChange={({ target }) => onChange({ ...chosen, exchange_sku: null, [field]: target.value })}
        >
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      </label>
    );
  const sizes = line.sizes.filter(({ sku }) => sku !== line.sku || chosen?.reason === 'defect');
  const resolutions = line.resolutions.filter(
    (one) => one !== 'exchange' || sizes.length > 0 || chosen?.resolution === one,
  );
  return (
    <fieldset className="fields" aria-label={line.name}>
      <label className="option">
        <input
          type="checkbox"
          checked={Boolean(chosen)}
          onChange={({ target }) => onChange(target.checked ? firstChoice(line, withdraws) : undefined)}
        />
        <span>
          <strong>{line.name}</strong>
          {line.each_minor !== null && <span className="quiet">{format.money(line.each_minor)}</span>}
        </span>
      </label>
      {chosen && line.returnable_qty > 1 && (
        <label>
          {words.how_many}
          <input
            type="number"
            required
            min={Number.isInteger(line.returnable_qty) ? 1 : 0.001}
            max={line.returnable_qty}
            step={Number.isInteger(line.returnable_qty) ? 1 : 0.001}
            value={chosen.qty || ''}
            onChange={({ target }) => onChange({ ...chosen, qty: Number(target.value) })}
          />
        </label>
      )}
      {chosen && !withdraws && (
        <>
          {select(words.why, 'reason', Object.entries(words.reasons))}
          {select(
            words.what_for,
            'resolution',
            resolutions.map((one) => [one, words.resolutions[one]]),
          )}
          {chosen.resolution === 'exchange' &&
            select(words.new_size, 'exchange_sku', [
              ['', '…'],
              ...sizes.map(({ sku, name }): [string, string] => [sku, name]),
            ])}
          <label className="check">
            <input
              type="checkbox"
              checked={chosen.condition === 'worn'}
              onChange={({ target }) => onChange({ ...chosen, condition: target.checked ? 'worn' : 'unworn' })}
            />
            {words.worn}
          </label>
        </>
      )}
    </fieldset>
  );
}
