import { Alert, Badge, List, Title } from '@mantine/core';
import type { HandoffPacket } from '../../../../policy/conversations/contracts.ts';
import { words } from '../../lib/words.ts';
import { Section } from '../../ui/page.tsx';
import { Typed } from '../../ui/text.tsx';

export const Packet = ({ packet }: { packet: HandoffPacket }) => (
  <Section
    title={packet.ended_at === null ? 'Hand-off' : 'Earlier hand-off'}
    actions={<Badge color={packet.ended_at === null ? 'orange' : 'gray'}>{words(packet.reason)}</Badge>}
  >
    <Typed>{packet.summary}</Typed>
    <Alert title="Recommended" role="note" p="sm" className="typed">
      {packet.recommendation}
    </Alert>
    <Lines title="From the record" lines={packet.facts} />
    <Lines title="In the agent’s words, not checked" lines={packet.agent_facts} />
    <Lines title="Policy" lines={packet.policy_citations} />
  </Section>
);

const Lines = ({ title, lines }: { title: string; lines: string[] }) =>
  lines.length > 0 && (
    <div>
      <Title order={3} mb={4}>
        {title}
      </Title>
      <List size="sm" spacing={4}>
        {lines.map((line, index) => (
          <List.Item key={index} className="typed">
            {line}
          </List.Item>
        ))}
      </List>
    </div>
  );
