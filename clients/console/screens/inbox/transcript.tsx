import { Paper, Stack, Text } from '@mantine/core';
import { useEffect, useRef } from 'react';
import type { MessageView } from '../../../../policy/contracts/cases.ts';
import { useFormat } from '../../lib/format.ts';
import { Photos } from '../../ui/photos.tsx';

function fateOf({ status, channel }: Pick<MessageView, 'status' | 'channel'>): string {
  if (status === 'queued') return 'not seen yet';
  if (status === 'failed') return 'did not reach them';
  return channel === 'api' ? 'in the chat' : [status, channel].filter(Boolean).join(' by ');
}

export function Transcript({ messages }: { messages: MessageView[] }) {
  const format = useFormat();
  const log = useRef<HTMLDivElement>(null);
  useEffect(() => {
    log.current?.scrollTo(0, log.current.scrollHeight);
  }, [messages.length]);
  return (
    <Stack ref={log} role="log" aria-label="Messages" tabIndex={0} gap="xs" mah="45vh" style={{ overflowY: 'auto' }}>
      {messages.map(({ id, direction, text, language, at, from, file_ids, ...fate }) => (
        <Paper
          key={id}
          px="sm"
          py={8}
          maw="88%"
          bg={direction === 'in' ? 'gray.1' : 'brand.0'}
          style={{ alignSelf: direction === 'in' ? 'start' : 'end' }}
        >
          <Text size="sm" className="typed" lang={language} dir="auto">
            {text}
          </Text>
          {direction === 'in' && file_ids.length > 0 && <Photos ids={file_ids} />}
          <Text size="xs" c={fate.status === 'failed' ? 'red' : 'dimmed'}>
            {direction === 'in' ? (from ?? 'Customer') : `Shop · ${fateOf(fate)}`} · {format.dateTime(at)}
          </Text>
        </Paper>
      ))}
    </Stack>
  );
}
