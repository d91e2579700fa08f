import { Alert, Button, Group, Text, Textarea } from '@mantine/core';
import { getHotkeyHandler } from '@mantine/hooks';
import { LIMITS } from '../../../../policy/limits.ts';
import { type Chat, useSpecialistAction } from '../../case/specialist-action.ts';
import { useDraft } from '../../lib/drafts.ts';
import { Form } from '../../ui/form.tsx';
import { Problem } from '../../ui/states.tsx';
import { Caption } from '../../ui/text.tsx';

export function Reply({ chat }: { chat: Chat }) {
  const { draft } = chat.state;
  const [text, setText, clear] = useDraft(`reply ${chat.id}`, '');
  const reply = useSpecialistAction(chat, 'reply', { inline: true, onDone: (_chat, sent) => sent.text && clear() });
  const send = () => text.trim() && reply.run({ text });
  return (
    <Form onSubmit={send} gap="sm">
      {draft && (
        <Alert color="violet" title="The agent’s draft" role="status">
          <Text size="sm" className="typed" mb="sm">
            {draft.text}
          </Text>
          <Group gap="xs">
            <Button size="xs" disabled={reply.pending} onClick={() => reply.run({ draft_id: draft.id })}>
              Send the draft
            </Button>
            {/* A confirmation question follows any reply by itself, so a copy would ask it twice. */}
            {draft.confirm.length === 0 && (
              <Button size="xs" variant="default" disabled={text !== ''} onClick={() => setText(draft.text)}>
                Edit it first
              </Button>
            )}
          </Group>
        </Alert>
      )}
      <Textarea
        label="Reply"
        rows={3}
        maxLength={LIMITS.text_length}
        value={text}
        readOnly={reply.pending}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={getHotkeyHandler([['mod+Enter', send]])}
      />
      <Problem error={reply.error} />
      <Group justify="space-between">
        <Caption>Ctrl or ⌘ + Enter sends</Caption>
        <Button type="submit" loading={reply.pending} disabled={!text.trim()}>
          Send reply
        </Button>
      </Group>
    </Form>
  );
}
