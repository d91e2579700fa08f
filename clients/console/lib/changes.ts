import { useDocumentVisibility } from '@mantine/hooks';
import { useEffect } from 'react';
import { referenceOf } from '../../../policy/case-protocol.ts';
import { queryClient } from './queries.ts';

const RECONNECT_MS = 2000;

/** Any other list follows the topic of its own name. */
const FOLLOWS: Partial<Record<string, string[]>> = {
  counts: ['approvals', 'tasks', 'messages', 'handoffs', 'attention', 'payment-differences'],
  orders: ['cases'],
  issues: ['issues', 'cases'],
  'issue-reports': ['cases'],
  recalls: ['cases'],
  'safety-reports': ['cases'],
  sweeps: ['tasks'],
  'webhook-endpoints': ['webhook-deliveries'],
};

function topicsOf([address, id]: readonly unknown[]): string[] {
  const [, , list = '', item] = address === 'case' ? ['', '', 'cases', String(id)] : String(address).split('/');
  return list === 'cases' && item ? [`case:${referenceOf(item)}`, 'case:any'] : (FOLLOWS[list] ?? [list]);
}

const unread = new Set<string>();
let reading = false;

/** One round at a time, with a rest as long as the round took, so that a slow server is asked less. */
async function readAgain(topics: string[]): Promise<void> {
  for (const topic of topics) unread.add(topic);
  if (reading) return;
  reading = true;
  while (unread.size > 0) {
    const [changed, began] = [new Set(unread), Date.now()];
    unread.clear();
    await queryClient.invalidateQueries({
      predicate: ({ meta, queryKey }) =>
        meta?.live === true && (changed.has('all') || topicsOf(queryKey).some((topic) => changed.has(topic))),
    });
    await new Promise((resolve) => setTimeout(resolve, Math.min(Date.now() - began, RECONNECT_MS)));
  }
  reading = false;
}

/** Keeps the live queries fresh. A hidden tab lets go, because a browser allows a host only six connections. */
export function useChanges(): void {
  const visible = useDocumentVisibility() === 'visible';
  useEffect(() => {
    if (!visible) return undefined;
    let source: EventSource;
    let reconnecting: number | undefined;
    function connect(): void {
      source = new EventSource('/v1/changes');
      source.addEventListener('message', ({ data }: MessageEvent<string>) => void readAgain(data.split(' ')));
      // Reading shows what is wrong: the network, or a session that has ended.
      source.addEventListener('error', () => {
        source.close();
        void readAgain(['all']);
        reconnecting = window.setTimeout(connect, RECONNECT_MS);
      });
    }
    connect();
    return () => {
      clearTimeout(reconnecting);
      source.close();
    };
  }, [visible]);
}
