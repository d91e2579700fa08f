import { Checkbox, Group, Stack, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { ScanBarcode } from 'lucide-react';
import { Fragment, useEffect, useRef, useState } from 'react';
import type { Page } from '../../../../policy/contracts/common.ts';
import type { StockedProduct } from '../../../../policy/contracts/till.ts';
import { fromThousandths, toThousandths } from '../../../../policy/money.ts';
import { productCodesIn } from '../../../../policy/sweeps/label-code.ts';
import { api } from '../../lib/api.ts';
import { UNREADABLE } from '../../lib/decimals.ts';
import { useFormat } from '../../lib/format.ts';
import { useCause } from '../../lib/prose.ts';
import { useScanField } from '../../lib/scanner.ts';
import { DecimalInput } from '../../ui/decimal-input.tsx';
import { Form } from '../../ui/form.tsx';
import { type Basket, type Goods, pickedOf } from './basket.ts';
import type { EarlyScans } from './early-scans.ts';
import { ItemChoices } from './item-choices.tsx';

interface Props {
  goods: Goods[];
  basket: Basket;
  setBasket: (update: (now: Basket) => Basket) => void;
  /** Without a receipt, anything in the catalogue may be brought back. */
  any_product: boolean;
  onFinished: () => void;
  early: EarlyScans;
}

export function Items({ goods, basket, setBasket, any_product, onFinished, early }: Props) {
  const { money } = useFormat();
  const field = useScanField();
  const [typed, setTyped] = useInputState('');
  const causeOf = useCause();
  const [trouble, setTrouble] = useState<string | null>(null);
  const picked = pickedOf(basket, goods);
  const several = Object.values(picked).filter(Boolean).length > 1;
  const scans_underway = useRef(0);
  const pick = (key: string, qty: number | undefined) =>
    setBasket((now) => ({ ...now, picked: { ...picked, [key]: qty } }));
  const addOne = ({ key, returnable_qty }: Goods) =>
    setBasket((now) => {
      const qty = Math.min(Math.max(now.picked?.[key] ?? 0, 0) + 1, returnable_qty ?? Infinity);
      return { ...now, picked: { ...now.picked, [key]: qty } };
    });

  async function scan(code: string) {
    const isIt = ({ sku, barcode }: Pick<Goods, 'sku' | 'barcode'>) =>
      productCodesIn(code).some((each) => barcode === each || sku.toLowerCase() === each.toLowerCase());
    // The scan says what was brought back, so a mere suggestion goes, even if the scan is refused.
    const scanned = basket.picked ?? {};
    setBasket((now) => ({ ...now, picked: now.picked ?? {} }));
    // Of two lines with this item, the one that was paid less for comes back first.
    const matches = goods.filter(isIt).toSorted((a, b) => a.each_minor - b.each_minor);
    const free = matches.find(({ key, returnable_qty }) => (scanned[key] ?? 0) < (returnable_qty ?? Infinity));
    if (free) return addOne(free);
    if (matches.length > 0) throw new Error(`No more of ${code} can be returned`);
    if (!any_product)
      throw new Error(
        `${code} is not on this receipt. If it is from another sale, finish this return and then scan that receipt`,
      );

    const product = (await api.get<Page<StockedProduct>>('/v1/products', { search: code })).items.find(isIt);
    if (!product) throw new Error(`${code} is not in the catalogue`);
    const { sku, name, barcode, price_minor: each_minor } = product;
    const found = { key: `sku ${sku}`, sku, name, barcode, each_minor, returnable_qty: null };
    setBasket((now) => ({ ...now, extra: [...now.extra.filter(({ key }) => key !== found.key), found] }));
    addOne(found);
  }

  function take(code: string) {
    scans_underway.current++;
    void scan(code)
      .catch((error: Error) => setTrouble(causeOf(error)))
      .finally(() => scans_underway.current--);
  }
  useEffect(() => early.take().forEach(take));

  function submit() {
    const code = typed.trim();
    if (!code) return scans_underway.current === 0 && onFinished();
    setTyped('');
    setTrouble(null);
    take(code);
  }

  return (
    <Stack gap="xs">
      <Form onSubmit={submit}>
        <TextInput
          ref={field}
          aria-label="Scan an item"
          placeholder="Scan an item, or press Enter when done"
          size="md"
          autoFocus
          autoComplete="off"
          maxLength={200}
          leftSection={<ScanBarcode size={18} />}
          value={typed}
          onChange={setTyped}
          error={trouble}
        />
      </Form>
      {goods.map(({ key, name, sku, each_minor, returnable_qty: left }, index) => (
        <Fragment key={key}>
          <Group wrap="nowrap" mih={52}>
            <Checkbox
              flex={1}
              size="md"
              className="typed"
              label={name}
              description={`${sku} · ${left === null ? 'no sale found' : left === 0 ? 'returned or announced' : `${left} can be returned`}`}
              disabled={left === 0 && !picked[key]}
              checked={Boolean(picked[key])}
              onChange={({ target }) => pick(key, target.checked ? Math.min(1, left ?? 1) : undefined)}
            />
            {left !== 0 && left !== 1 && (
              <Quantity name={name} most={left} value={picked[key]} onChange={(qty) => pick(key, qty)} />
            )}
            <Text fw={500} miw={72} ta="right">
              {money(each_minor)}{' '}
            </Text>{' '}
          </Group>
          {picked[key] && goods[index] && (several || basket.own?.[key]) ? (
            <ItemChoices goods={goods[index]} basket={basket} set={setBasket} />
          ) : null}
        </Fragment>
      ))}
    </Stack>
  );
}

interface QuantityProps {
  name: string;
  most: number | null;
  value: number | undefined;
  onChange: (qty: number | undefined) => void;
}

/** Too many is left as typed, and gets no quote. A barcode that lands here must not become "all of them". */
function Quantity({ name, most, value, onChange }: QuantityProps) {
  return (
    <DecimalInput
      aria-label={`Quantity of ${name}`}
      w={84}
      digits={3}
      placeholder="0"
      value={value === undefined ? null : Math.max(toThousandths(value), UNREADABLE)}
      onChange={(thousandths) => onChange(thousandths === null ? undefined : fromThousandths(thousandths))}
      error={most !== null && (value ?? 0) > most && `At most ${most}`}
    />
  );
}
