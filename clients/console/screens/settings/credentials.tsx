import { Button, CopyButton, Group, TextInput } from '@mantine/core';
import { useState } from 'react';
import type { InvitationView, KeyView } from '../../../../policy/contracts/sessions.ts';
import { useAction } from '../../lib/action.ts';
import { api, path } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { ConfirmButton } from '../../ui/confirm.tsx';
import { Section } from '../../ui/page.tsx';
import { Caption, Typed } from '../../ui/text.tsx';
import type { Person } from './person.tsx';

const Secret = ({ label, hint, value }: Record<'label' | 'hint' | 'value', string>) => (
  <Group align="flex-end" gap="xs">
    <TextInput
      label={label}
      description={hint}
      readOnly
      flex={1}
      value={value}
      onFocus={({ target }) => target.select()}
    />
    <CopyButton value={value}>
      {({ copied, copy }) => (
        <Button variant="default" onClick={copy}>
          {copied ? 'Copied' : 'Copy'}
        </Button>
      )}
    </CopyButton>
  </Group>
);

export function Credentials({ person: { id, role }, keys }: { person: Person; keys: KeyView[] }) {
  const { dateTime } = useFormat();
  const [invitation, setInvitation] = useState<InvitationView>();
  const [made, setMade] = useState<{ key: string }>();
  const invite = useAction('invite', () => api.post<InvitationView>(path`/v1/staff/${id}/invitation`), {
    onDone: setInvitation,
  });
  const endSignIn = useAction('end sign-in', () => api.delete(path`/v1/staff/${id}/sign-in`), {
    done: 'They can no longer sign in',
    onDone: () => setInvitation(undefined),
  });
  const createKey = useAction('key', () => api.post<{ key: string }>(path`/v1/staff/${id}/keys`), { onDone: setMade });
  const revoke = useAction('revoke', (key_id: string) => api.delete(path`/v1/keys/${key_id}`), {
    done: 'Revoked',
    onDone: () => setMade(undefined),
  });
  return (
    <>
      {role !== 'integration' && (
        <Section title="Signing in" description="An invitation also replaces a forgotten password.">
          {invitation && (
            <Secret
              label="Invitation link"
              hint={`Works once, until ${dateTime(invitation.expires_at)}`}
              value={invitation.url}
            />
          )}
          <Group gap="xs">
            <Button variant="default" disabled={Boolean(invitation)} {...invite.button()}>
              Make an invitation
            </Button>
            <ConfirmButton
              label="End their sign-in"
              warning="Their password, single sign-on, sessions and links stop working. Keys are revoked one by one."
              onConfirm={() => endSignIn.run()}
            />
          </Group>
        </Section>
      )}
      <Section
        title="Keys"
        actions={
          <Button variant="default" disabled={Boolean(made)} {...createKey.button()}>
            Make a key
          </Button>
        }
      >
        {made && <Secret label="New key" hint="It is shown only this once" value={made.key} />}
        {keys.map((key) => (
          <Group key={key.id} justify="space-between" wrap="nowrap">
            <div>
              <Typed>{key.id}</Typed>
              <Caption>Made {dateTime(key.created_at)}</Caption>
            </div>
            <ConfirmButton
              label="Revoke"
              size="compact-sm"
              warning="Whatever uses this key stops working at once."
              onConfirm={() => revoke.run(key.id)}
            />
          </Group>
        ))}
      </Section>
    </>
  );
}
