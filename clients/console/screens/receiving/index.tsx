import { Alert, Button, Card, Group, NativeSelect, TextInput } from '@mantine/core';
import { useInputState, useLocalStorage } from '@mantine/hooks';
import { MapPin, ScanBarcode } from 'lucide-react';
import { useState } from 'react';
import type { CaseView } from '../../../../policy/contracts/cases.ts';
import type { ParcelView } from '../../../../policy/contracts/goods.ts';
import { ApiError } from '../../../sdk/transport.ts';
import { CaseLink, CaseStatus } from '../../case/labels.tsx';
import { ReceiveParcel } from '../../case/receive-parcel.tsx';
import { useParcels } from '../../case/return-steps.tsx';
import { useCase } from '../../case/state.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useLocations } from '../../lib/locations.ts';
import { useScanField } from '../../lib/scanner.ts';
import { useSession } from '../../lib/session.ts';
import { Form } from '../../ui/form.tsx';
import { Page, Section } from '../../ui/page.tsx';
import { Empty, Loaded, Problem } from '../../ui/states.tsx';
import { Typed } from '../../ui/text.tsx';
import { Quarantine } from './quarantine.tsx';

export default function Receiving() {
  const { tenant } = useSession();
  const { mine, query } = useLocations();
  const [kept, keep] = useLocalStorage({
    key: `receiving ${tenant.id}`,
    defaultValue: '',
    getInitialValueInEffect: false,
  });
  const location_id = mine.length === 1 ? mine[0]?.value : mine.find(({ value }) => value === kept)?.value;
  const [code, setCode] = useDraft<string>('receiving code', '');
  const [done, setDone] = useState<CaseView | null>(null);

  return (
    <Page
      title="Receiving"
      actions={
        <NativeSelect
          aria-label="Where you are"
          leftSection={<MapPin size={16} />}
          data={[...(location_id ? [] : [{ value: '', label: 'Choose' }]), ...mine]}
          value={location_id ?? ''}
          onChange={({ target }) => keep(target.value)}
        />
      }
    >
      <Loaded query={query} quiet>
        {() =>
          !location_id ? (
            <Card>
              <Empty icon={MapPin} title="Where are you?">
                Choose the location above. This device will remember.
              </Empty>
            </Card>
          ) : code ? (
            <Parcels
              code={code}
              location_id={location_id}
              onLeave={(received) => {
                setDone(received);
                setCode('');
              }}
            />
          ) : (
            <>
              <ScanParcel onFound={setCode} />
              {done && <Receipt id={done.id} />}
              <Quarantine location_id={location_id} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function ScanParcel({ onFound }: { onFound: (code: string) => void }) {
  const field = useScanField();
  const [typed, setTyped] = useInputState('');
  const find = useAction(
    'scan parcel',
    async (code: string) => {
      field.current?.select();
      if ((await api.get<{ items: ParcelView[] }>('/v1/parcels', { code })).items.length > 0) return onFound(code);
      throw new ApiError(
        404,
        `No return expects goods under ${code}. Try the slip or the order number. For goods that nobody announced, open a return at the till.`,
      );
    },
    { inline: true },
  );
  return (
    <Card>
      <Form onSubmit={() => typed.trim() && !find.pending && find.run(typed.trim())}>
        <Group align="flex-end" gap="xs">
          <TextInput
            ref={field}
            label="Label, slip or order"
            placeholder="Scan or type the number"
            size="lg"
            flex={1}
            autoFocus
            autoComplete="off"
            maxLength={200}
            leftSection={<ScanBarcode size={22} />}
            value={typed}
            onChange={setTyped}
          />
          <Button type="submit" size="lg" loading={find.pending}>
            Find
          </Button>
        </Group>
        <Problem error={find.error} />
      </Form>
    </Card>
  );
}

function Parcels({
  code,
  location_id,
  onLeave,
}: {
  code: string;
  location_id: string;
  onLeave: (received: CaseView | null) => void;
}) {
  const leave = (
    <Button variant="subtle" color="gray" onClick={() => onLeave(null)}>
      Another parcel
    </Button>
  );
  return (
    <Loaded
      query={useParcels(code)}
      empty={
        <Card>
          <Empty title="All that was announced has arrived" action={leave} />
        </Card>
      }
    >
      {(parcels) =>
        parcels.map((parcel, index) => (
          <Section
            key={parcel.case_id}
            title={`Return ${parcel.reference}`}
            description={`Order ${parcel.order_id}${parcel.is_late ? '. This return has been settled or has ended, so these goods get a return of their own.' : ''}`}
            actions={leave}
          >
            <ReceiveParcel parcel={parcel} location_id={location_id} scans={index === 0} onDone={onLeave} />
          </Section>
        ))
      }
    </Loaded>
  );
}

/** What became of the last parcel, and where its goods go. */
function Receipt({ id }: { id: string }) {
  const aCase = useCase(id).data;
  if (!aCase) return null;
  const since = aCase.timeline.slice(aCase.timeline.findLastIndex(({ type }) => type === 'event.arrived'));
  const before_it = aCase.timeline.slice(0, -since.length);
  const own = [
    ...before_it.slice(before_it.findLastIndex(({ type }) => !/^(goods\.|parcel\.|message)/.test(type)) + 1),
    ...since,
  ];
  const lines = own.filter(({ type }) => ['goods.booked', 'parcel.late'].includes(type)).map(({ summary }) => summary);
  return (
    <Alert color="green" title={`Received for return ${aCase.reference}`} role="status" className="typed">
      <Typed>{lines.join('\n') || 'Set the goods aside until the return is decided.'}</Typed>
      <Group gap="xs" mt="xs">
        <CaseLink of={aCase} />
        <CaseStatus of={aCase} />
      </Group>
    </Alert>
  );
}
