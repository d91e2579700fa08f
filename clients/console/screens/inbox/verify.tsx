import { Button, Group, Stack, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { FoundCustomer } from '../../../../policy/contracts/retail.ts';
import { type Chat, useSpecialistAction } from '../../case/specialist-action.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useGet } from '../../lib/queries.ts';
import { Loaded, Problem } from '../../ui/states.tsx';
import { Caption, Quiet, Strong } from '../../ui/text.tsx';

export function Verify({ chat }: { chat: Chat }) {
  const [typed, setTyped] = useDraft(`verification ${chat.id}`, '');
  const [search] = useDebouncedValue(typed.trim(), 300);
  const found = useGet<{ items: FoundCustomer[] }>(search ? '/v1/customers' : null, { search });
  const verify = useSpecialistAction(chat, 'verify', { inline: true });
  const sendCode = useSpecialistAction(chat, 'send_code', { inline: true, done: 'Code sent' });

  return (
    <Stack gap="xs">
      <TextInput label="Email, phone or order number" value={typed} onChange={({ target }) => setTyped(target.value)} />
      {search && (
        <Loaded query={found}>
          {({ items }) =>
            items.length === 0 ? (
              <Quiet>No customer has that email, phone or order.</Quiet>
            ) : (
              items.map(({ id, name, email, phone }) => (
                <Stack key={id} gap={4} role="group" aria-label={name ?? id}>
                  <Strong>{name ?? id}</Strong>
                  <Quiet>{[email, phone].filter(Boolean).join(' · ')}</Quiet>
                  <Group gap="xs">
                    <Button size="xs" {...sendCode.button({ customer_id: id })} disabled={!email && !phone}>
                      Send a code
                    </Button>
                    <Button size="xs" variant="light" {...verify.button({ customer_id: id })}>
                      Mark as verified
                    </Button>
                  </Group>
                </Stack>
              ))
            )
          }
        </Loaded>
      )}
      <Caption>
        Mark someone only once you are sure who they are: they can then see and change that account’s orders.
      </Caption>
      <Problem error={verify.error ?? sendCode.error} />
    </Stack>
  );
}
