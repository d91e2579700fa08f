import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useProse } from '../lib/prose.ts';

export const Quiet = ({ children }: { children: ReactNode }) => (
  <Text size="sm" c="dimmed" className="typed">
    {children}
  </Text>
);

export const Strong = ({ children }: { children: ReactNode }) => (
  <Text size="sm" fw={600}>
    {children}
  </Text>
);

/** The small print under a line. */
export const Caption = ({ children }: { children: ReactNode }) => (
  <Text size="xs" c="dimmed">
    {children}
  </Text>
);

/** What someone typed, or a line that may quote it. */
export const Typed = ({ children }: { children: ReactNode }) => (
  <Text size="sm" className="typed">
    {children}
  </Text>
);

/** A sentence of the server's. */
export function Prose({ children }: { children: ReactNode }) {
  const prose = useProse();
  return <Typed>{typeof children === 'string' ? prose(children) : children}</Typed>;
}
