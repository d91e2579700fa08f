import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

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
