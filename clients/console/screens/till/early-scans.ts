import { useWindowEvent } from '@mantine/hooks';
import { useState } from 'react';

/** A scanner does not wait for the sale to load. This keeps what it types from the receipt's scan until then. */
export function useEarlyScans() {
  const [early] = useState(() => ({ typed: null as string | null }));
  useWindowEvent('keydown', ({ key }) => {
    if (early.typed !== null && (key.length === 1 || key === 'Enter')) early.typed += key === 'Enter' ? '\n' : key;
  });
  return {
    listen: () => void (early.typed = ''),
    /** Stops listening. A code that was cut short is marked, so that it is refused and not taken for a shorter one. */
    take(): string[] {
      const codes = (early.typed ?? '')
        .replace(/[^\n]$/, '$&…')
        .split('\n')
        .filter((code) => code.trim());
      early.typed = null;
      return codes;
    },
  };
}
export type EarlyScans = ReturnType<typeof useEarlyScans>;
