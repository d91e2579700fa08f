import { useMutation } from '@tanstack/react-query';
import { type RefObject, useEffect } from 'react';
import type { CustomerCase } from '../../../policy/contracts/customer-page.ts';
import { sendShown } from './link.ts';

/**
 * Reports the latest answer once the messages are on the screen. Until then it may follow by email or text, so a tab in
 * the background or a chat that is folded away must not count.
 */
export function useReportShown(log: RefObject<Element | null>, token: string, messages: CustomerCase['messages']) {
  const until = messages.findLast(({ direction }) => direction === 'out')?.at;
  const { mutate } = useMutation({ mutationFn: (at: string) => sendShown(token, at), retry: 3 });
  useEffect(() => {
    if (!token || !until || !log.current) return undefined;
    let in_view = false;
    const stop = () => {
      observer.disconnect();
      document.removeEventListener('visibilitychange', report);
    };
    const report = () => {
      if (!in_view || document.hidden) return;
      stop();
      mutate(until);
    };
    const observer = new IntersectionObserver((changes) => {
      in_view = changes.at(-1)?.isIntersecting ?? false;
      report();
    });
    observer.observe(log.current);
    document.addEventListener('visibilitychange', report);
    return stop;
  }, [log, token, until, mutate]);
}
