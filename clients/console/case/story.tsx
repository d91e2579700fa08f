import { Badge, Box, Button, Group, Paper, Stack, Text, Timeline } from '@mantine/core';
import { useState } from 'react';
import { countOf } from '../../../policy/words.ts';
import type { CaseView, RemedyStatus, RemedyView, TenderView } from '../../../policy/contracts/cases.ts';
import { isUnconfirmed } from '../../../policy/ledger/tenders.ts';
import { useFormat } from '../lib/format.ts';
import { useNames } from '../lib/names.ts';
import { useProse } from '../lib/prose.ts';
import { words } from '../lib/words.ts';
import { Caption, Quiet } from '../ui/text.tsx';
import { usePaidOnTop } from './state.ts';

const REMEDY: Record<RemedyStatus, [label: string, color: string]> = {
  reserved: ['Reserved', 'yellow'],
  submitted: ['On its way', 'blue'],
  unknown: ['Awaiting the provider', 'orange'],
  settled: ['Settled', 'green'],
  failed: ['Failed, still owed', 'red'],
  released: ['Not paid', 'gray'],
};

export const tenderName = ({ method, paid_by }: TenderView): string =>
  (paid_by === 'outside' ? 'Refunded outside Makegood' : words(method)) +
  (paid_by === 'sandbox' ? ' (sandbox: no real money)' : '');

const MOST_REMEDIES = 5;
const MOST_STEPS = 25;

type Shown = RemedyView & { standing?: [label: string, color: string] };

/** A batch's remedies are too many to list, so they are added up by kind and standing. */
function totalsOf(remedies: RemedyView[]): Shown[] {
  const totals = new Map<string, Shown>();
  for (const remedy of remedies) {
    const standing = standingOf(remedy);
    const id = `${remedy.kind} ${standing[0]}`;
    const amount_minor = (totals.get(id)?.amount_minor ?? 0) + remedy.amount_minor;
    totals.set(id, { ...remedy, id, amount_minor, tenders: [], standing });
  }
  return [...totals.values()];
}

/** Where the remedy's own status would mislead, its tenders say more. */
function standingOf({ status, tenders }: RemedyView): [label: string, color: string] {
  if (tenders.some((tender) => tender.status === 'held')) return ['Held', 'red'];
  if (status === 'failed' && tenders.some(isUnconfirmed)) return ['May have been paid', 'red'];
  if (status === 'submitted' && tenders.some((tender) => tender.status === 'awaiting_person'))
    return ['To pay out', 'yellow'];
  return REMEDY[status] ?? [words(status), 'gray'];
}

function Remedy({ remedy }: { remedy: Shown }) {
  const { money } = useFormat();
  const { kind, status, amount_minor, currency } = remedy;
  const [label, color] = remedy.standing ?? standingOf(remedy);
  const released = status === 'released';
  const tenders = released ? [] : remedy.tenders;
  return (
    <Box>
      <Group gap="xs">
        <Text fw={600}>{words(kind)}</Text>
        <Badge color={color}>{label}</Badge>
        <Text fw={650} size="lg" ml="auto" {...(released && { td: 'line-through', c: 'dimmed' })}>
          {kind === 'exchange' && amount_minor === 0 ? 'In goods' : money(amount_minor, currency)}
        </Text>
      </Group>
      {remedy.fee_minor ? <Quiet>After a return fee of {money(remedy.fee_minor, currency)}</Quiet> : null}
      {remedy.bonus_minor ? <Quiet>With a bonus of {money(remedy.bonus_minor, currency)}</Quiet> : null}
      {tenders.map((tender, index) => (
        <Group key={index} justify="space-between" wrap="nowrap">
          <Quiet>{[tenderName(tender), tender.credit_account_id].filter(Boolean).join(' · ')}</Quiet>
          {tenders.length > 1 && <Quiet>{money(tender.amount_minor, currency)}</Quiet>}
        </Group>
      ))}
    </Box>
  );
}

export function Money({ of }: { of: CaseView }) {
  const { money } = useFormat();
  const [{ remedies }, on_top] = [of, usePaidOnTop(of)];
  if (remedies.length + on_top.length === 0) return <Quiet>No money is reserved or paid on this case.</Quiet>;
  return (
    <>
      {(remedies.length > MOST_REMEDIES ? totalsOf(remedies) : remedies).map((remedy) => (
        <Remedy key={remedy.id} remedy={remedy} />
      ))}
      {on_top.map(({ method, amount_minor }, index) => (
        <Box key={index}>
          <Group gap="xs" justify="space-between">
            <Text fw={600}>{method === 'cash_on_delivery' ? 'Added to the amount due' : 'Paid by the customer'}</Text>
            <Text fw={650} size="lg">
              {money(amount_minor)}
            </Text>
          </Group>
          <Quiet>{words(method)}</Quiet>
        </Box>
      ))}
    </>
  );
}

export function Messages({ of: { kind, messages } }: { of: CaseView }) {
  const { dateTime } = useFormat();
  if (messages.length === 0 && kind === 'safety_report') return <Quiet>Nothing has been sent from this report.</Quiet>;
  if (messages.length === 0) return <Quiet>Nothing has been said to or by the customer.</Quiet>;
  return messages.map(({ id, direction, text, language, channel, transport, status, at }) => (
    <Stack key={id} gap={2} align={direction === 'in' ? 'flex-start' : 'flex-end'}>
      <Paper px="md" py="xs" maw="88%" radius="lg" bg={direction === 'in' ? 'gray.1' : 'brand.0'}>
        <Text size="sm" className="typed" lang={language}>
          {text}
        </Text>
      </Paper>
      <Caption>
        {[
          direction === 'in' ? 'Customer' : words(status),
          channel && words(channel),
          transport === 'local' && 'kept in Makegood only',
          dateTime(at),
        ]
          .filter(Boolean)
          .join(' · ')}
      </Caption>
    </Stack>
  ));
}

export function History({ of: { timeline } }: { of: CaseView }) {
  const { dateTime } = useFormat();
  const [{ person }, prose] = [useNames(), useProse()];
  const [whole, setWhole] = useState(false);
  const shown = whole ? timeline : timeline.filter(({ type }) => type !== 'tool.called').slice(-MOST_STEPS);
  const hidden = timeline.length - shown.length;
  return (
    <>
      {hidden > 0 && (
        <Button variant="default" onClick={() => setWhole(true)}>
          Show {countOf(hidden, 'more step')}
        </Button>
      )}
      <Timeline active={shown.length} bulletSize={10} lineWidth={2} color="brand.3">
        {shown.map(({ at, actor, summary, type }, index) => (
          <Timeline.Item key={index} mt={index === 0 ? 0 : 'sm'}>
            <Text size="sm" lh={1.35} className="typed" c={type.startsWith('message.') ? 'dimmed' : undefined}>
              {prose(summary)}
            </Text>
            <Caption>
              {dateTime(at)} · {person(actor)}
            </Caption>
          </Timeline.Item>
        ))}
      </Timeline>
    </>
  );
}
