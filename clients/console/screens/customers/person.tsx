import { Button, Group } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { FileDown } from 'lucide-react';
import type { ErasureView, PersonalData, PersonView } from '../../../../policy/contracts/privacy.ts';
import { describeSubject, KEPT_BY_LAW } from '../../../../policy/privacy/words.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { ConfirmButton } from '../../ui/confirm.tsx';
import { Facts, Section } from '../../ui/page.tsx';
import { Strong } from '../../ui/text.tsx';
import { Status, Waits, Withdraw } from './requests.tsx';

function download(data: PersonalData): void {
  const href = URL.createObjectURL(new Blob([JSON.stringify(data, null, 2)], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: 'personal-data.json' }).click();
  URL.revokeObjectURL(href);
}

const OUTCOMES = { waiting: 'Recorded. It completes by itself', erased: 'Erased', withdrawn: 'Withdrawn' };

export function Person({ subject, name, email, phone, credit_minor, waits_for, erasure, ...held }: PersonView) {
  const { money, dateTime } = useFormat();
  const save = useAction('export', () => api.post<PersonalData>('/v1/exports', subject), { onDone: download });
  const erase = useAction('erase', () => api.post<ErasureView>('/v1/erasures', subject), {
    onDone: ({ status }) => notifications.show({ message: OUTCOMES[status] }),
  });
  const warning = [
    'Their details, messages, photos and documents go for good, and no sync brings them back. Amounts stay.',
    KEPT_BY_LAW,
    credit_minor > 0 &&
      `They have ${money(credit_minor)} of credit, whose code still spends it. The export has the code.`,
    waits_for.length > 0 && 'It happens once nothing of theirs is open.',
  ];
  return (
    <Section title={name ?? describeSubject(subject)} actions={erasure && <Status of={erasure} />}>
      <Facts
        cols={3}
        facts={{
          'Customer id': subject.customer_id ?? 'None',
          Email: email,
          Phone: phone,
          Orders: held.orders,
          Cases: held.cases,
          Complaints: held.issues,
          'Unspent credit': credit_minor > 0 && money(credit_minor),
          Erased: erasure?.erased_at && dateTime(erasure.erased_at),
          'Now known as': erasure?.erased_at && subject.customer_id && erasure.id,
        }}
      />
      {waits_for.length > 0 && (
        <div>
          <Strong>{erasure?.status === 'waiting' ? 'The erasure waits' : 'An erasure would wait'}</Strong>
          <Waits waits={waits_for} />
        </div>
      )}
      <Group gap="xs">
        {erasure?.status !== 'erased' && (
          <Button variant="default" leftSection={<FileDown size={16} />} {...save.button()}>
            Export
          </Button>
        )}
        {erasure?.status !== 'waiting' && (
          <ConfirmButton
            label={erasure?.status === 'erased' ? 'Erase what came since' : 'Erase'}
            warning={warning.filter(Boolean).join(' ')}
            loading={erase.pending}
            onConfirm={() => erase.run()}
          />
        )}
        {erasure && <Withdraw of={erasure} />}
      </Group>
    </Section>
  );
}
