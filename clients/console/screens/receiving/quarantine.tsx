import { Alert, Divider, Group, Stack, Text } from '@mantine/core';
import type { GoodsRelease, QuarantinedGoods, SafetyConcern } from '../../../../policy/contracts/goods.ts';
import { path } from '../../../sdk/transport.ts';
import { CaseLink } from '../../case/labels.tsx';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { usePages } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { ConfirmButton } from '../../ui/confirm.tsx';
import { Section } from '../../ui/page.tsx';
import { Loaded, More } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';

const WAYS_OUT: Record<GoodsRelease['disposition'], { label: string; warning: string }> = {
  restock: { label: 'Restock', warning: 'The goods go back on sale here.' },
  write_off: { label: 'Write off', warning: 'The goods leave the books.' },
  supplier: { label: 'To the supplier', warning: 'The goods leave the books, and are kept for their supplier.' },
  customer: { label: 'Back to the sender', warning: 'Do this once they have been sent or handed back.' },
};

function warningOf({ kind, not_for_sale }: SafetyConcern): string {
  if (kind === 'safety_report') return 'A customer may have been harmed by these goods.';
  return not_for_sale ? 'These goods are recalled.' : 'This product has a recall. Check the lot on the pack.';
}

export function Quarantine({ location_id }: { location_id: string }) {
  const goods = usePages<QuarantinedGoods>('/v1/quarantine', { location_id }, { live: true });
  return (
    <Section title="Quarantine" description="Not for sale until they are released.">
      <Loaded query={goods} empty={<Quiet>Nothing is in quarantine here.</Quiet>}>
        {(items) => items.map((item) => <Held key={item.id} goods={item} />)}
      </Loaded>
      <More query={goods} />
    </Section>
  );
}

function Held({
  goods: { id, case_id, reference, name, sku, qty, condition, received_at, unpaid, concerns },
}: {
  goods: QuarantinedGoods;
}) {
  const { date } = useFormat();
  const release = useAction(`release ${id}`, (disposition: string) =>
    api.post(path`/v1/quarantine/${id}/release`, { disposition }),
  );
  const is_barred = concerns.some(({ not_for_sale }) => not_for_sale);
  const ways = Object.entries(WAYS_OUT).filter(([way]) => way !== 'restock' || !is_barred);
  return (
    <Stack gap="xs" role="group" aria-label={name}>
      <Divider />
      <Group justify="space-between" gap="xs">
        <div>
          <Text fw={600} className="typed">
            {qty} × {name}
          </Text>
          <Quiet>
            {[
              sku,
              condition && words(condition),
              `since ${date(received_at)}`,
              unpaid && "not paid for, so still the sender's",
            ]
              .filter(Boolean)
              .join(' · ')}
          </Quiet>
        </div>
        <CaseLink of={{ id: case_id, reference }} />
      </Group>
      {concerns.map((concern) => (
        <Alert key={concern.case_id} color="red" role="note" py="xs">
          {warningOf(concern)} <CaseLink of={{ id: concern.case_id, reference: concern.reference }} />
        </Alert>
      ))}
      <Group gap="xs">
        {ways.map(([way, { label, warning }]) => (
          <ConfirmButton
            key={way}
            label={label}
            warning={[...(way === 'restock' ? concerns.map(warningOf) : []), warning].join(' ')}
            loading={release.pending && release.input === way}
            onConfirm={() => release.run(way)}
          />
        ))}
      </Group>
    </Stack>
  );
}
