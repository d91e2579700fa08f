import { Button, Group, Input, NativeSelect, SegmentedControl, Stack, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { ScanBarcode } from 'lucide-react';
import { useState } from 'react';
import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Condition, ParcelView } from '../../../policy/contracts/goods.ts';
import type { StockedProduct } from '../../../policy/contracts/till.ts';
import { everyItem } from '../../../policy/messages/goods.ts';
import { sortOut } from '../../../policy/returns/arrival.ts';
import { path } from '../../sdk/transport.ts';
import { useAction } from '../lib/action.ts';
import { api, WAIT } from '../lib/api.ts';
import { useForm } from '../lib/form.ts';
import { useCause } from '../lib/prose.ts';
import { useScanField } from '../lib/scanner.ts';
import { choices, words } from '../lib/words.ts';
import { Form } from '../ui/form.tsx';
import { PhotoPicker } from '../ui/photos.tsx';
import { QuantityInput } from '../ui/quantity-input.tsx';
import { Problem } from '../ui/states.tsx';
import { Quiet } from '../ui/text.tsx';

const CONDITIONS = choices(['unworn', 'worn', 'damaged']);
const DISPOSITIONS = choices(['restock', 'quarantine', 'write_off', 'supplier'], 'As usual');

interface Line {
  sku: string;
  name: string;
  qty: number | string;
  condition: Condition;
  disposition: string;
}

interface Props {
  parcel: ParcelView;
  /** Where the goods are, if the screen knows. */
  location_id?: string;
  /** The scanner's keys count items here. */
  scans?: boolean;
  onDone?: (aCase: CaseView) => void;
}

/** Counts and grades what has come. Nothing counts until it is scanned or confirmed. Give it the case's id as its key. */
export function ReceiveParcel({ parcel: { case_id, items }, location_id, scans, onDone }: Props) {
  const announced: Line[] = items.map(({ sku, name, condition }) => ({
    sku,
    name,
    condition,
    qty: 0,
    disposition: '',
  }));
  const form = useForm(`parcel ${case_id} ${items.map(({ qty }) => qty).join()}`, {
    lines: announced,
    photo_file_ids: [] as string[],
  });
  const { lines, photo_file_ids } = form.values;
  const change = (index: number, to: Partial<Line>) =>
    form.set((now) => ({ lines: now.lines.map((line, at) => (at === index ? { ...line, ...to } : line)) }));
  const counted = lines.filter(({ qty }) => Number(qty) > 0);

  const send = useAction(
    `arrived ${case_id}`,
    (_: void, event_id) => {
      const goods = counted.map(({ sku, qty, condition, disposition }) => ({
        sku,
        qty: Number(qty),
        condition,
        disposition: disposition || null,
      }));
      return api.post<CaseView>(
        path`/v1/cases/${case_id}/events`,
        { event_id, type: 'arrived', items: goods, location_id, photo_file_ids },
        WAIT,
      );
    },
    { form, inline: true, onDone, onDoneBefore: () => {} },
  );

  async function add(code: string): Promise<void> {
    const isIt = ({ sku, barcode }: { sku: string; barcode?: string | null }) =>
      barcode === code || sku.toLowerCase() === code.toLowerCase();
    const found =
      items.find(isIt) ?? (await api.get<Page<StockedProduct>>('/v1/products', { search: code })).items.find(isIt);
    if (!found) throw new Error(`${code} is not in the catalogue`);
    form.set((now) => {
      const at = now.lines.findLastIndex(({ sku }) => sku === found.sku);
      const fresh: Line = { sku: found.sku, name: found.name, qty: 1, condition: 'unworn', disposition: '' };
      return {
        lines:
          at < 0
            ? [...now.lines, fresh]
            : now.lines.map((line, index) => (index === at ? { ...line, qty: Number(line.qty) + 1 } : line)),
      };
    });
  }

  const { over } = sortOut(
    counted.map((line) => ({ ...line, qty: Number(line.qty) })),
    items,
  );
  const missing = sortOut(
    items,
    counted.map((line) => ({ ...line, qty: Number(line.qty) })),
  ).over;
  return (
    <Stack gap="md">
      <ScanItem takes_keys={Boolean(scans)} onScan={add} />
      {lines.map((line, index) => (
        <Stack key={index} gap={4} role="group" aria-label={`${line.name}, ${line.condition}`}>
          <Text fw={600} className="typed">
            {line.name}
          </Text>
          <Quiet>
            {items[index] ? `${line.sku} · ${items[index].qty} announced · ${words(items[index].reason)}` : line.sku}
          </Quiet>
          <Group gap="xs" align="flex-end">
            <QuantityInput label="Counted" w={96} value={line.qty} onChange={(qty) => change(index, { qty })} />
            <Input.Wrapper label="Condition" labelElement="div">
              <SegmentedControl
                display="flex"
                aria-label={`Condition of ${line.name}`}
                data={CONDITIONS}
                value={line.condition}
                onChange={(condition) => change(index, { condition: condition as Condition })}
              />
            </Input.Wrapper>
            <NativeSelect
              label="Goes to"
              data={DISPOSITIONS}
              value={line.disposition}
              onChange={({ target }) => change(index, { disposition: target.value })}
            />
            {Number(line.qty) > 1 && (
              <Button
                variant="subtle"
                onClick={() => {
                  change(index, { qty: Number(line.qty) - 1 });
                  form.set((now) => ({ lines: [...now.lines, { ...line, qty: 1, condition: 'worn' }] }));
                }}
              >
                Grade one apart
              </Button>
            )}
          </Group>
        </Stack>
      ))}
      <PhotoPicker
        unchecked
        ids={photo_file_ids}
        onChange={(update) => form.set((now) => ({ photo_file_ids: update(now.photo_file_ids) }))}
      />
      <div role="status">
        {counted.length > 0 && missing.length > 0 && (
          <Quiet>Not in the parcel, and not paid for: {everyItem(missing)}.</Quiet>
        )}
        {over.length > 0 && <Quiet>Not announced, so it goes into quarantine: {everyItem(over)}.</Quiet>}
      </div>
      <Problem error={send.error} />
      <Group gap="xs">
        <Button
          disabled={counted.length === 0}
          loading={send.pending}
          onClick={({ detail }) => detail < 2 && send.run()}
        >
          Receive the goods
        </Button>
        <Button
          variant="default"
          onClick={() =>
            form.set({
              lines: announced.map((line, index) => ({ ...line, ...lines[index], qty: items[index]?.qty ?? 0 })),
            })
          }
        >
          All that was announced is here
        </Button>
      </Group>
    </Stack>
  );
}

function ScanItem({ takes_keys, onScan }: { takes_keys: boolean; onScan: (code: string) => Promise<void> }) {
  const field = useScanField();
  const [typed, setTyped] = useInputState('');
  const causeOf = useCause();
  const [trouble, setTrouble] = useState<string | null>(null);
  function submit() {
    setTyped('');
    setTrouble(null);
    if (typed.trim()) onScan(typed.trim()).catch((error: Error) => setTrouble(causeOf(error)));
  }
  return (
    <Form onSubmit={submit}>
      <TextInput
        ref={takes_keys ? field : undefined}
        autoFocus={takes_keys}
        aria-label="Scan an item of the parcel"
        placeholder="Scan each item"
        autoComplete="off"
        maxLength={200}
        leftSection={<ScanBarcode size={18} />}
        value={typed}
        onChange={setTyped}
        error={trouble}
      />
    </Form>
  );
}
