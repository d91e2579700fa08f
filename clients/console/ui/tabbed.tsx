import { Tabs } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  tabs: Record<string, [label: string, panel: ReactNode]>;
  value: string;
  onChange: (value: string) => void;
}

/** Only the open panel is mounted, so the others read nothing. */
export const Tabbed = ({ tabs, value, onChange }: Props) => (
  <Tabs value={value} onChange={(next) => next && onChange(next)} keepMounted={false}>
    <Tabs.List mb="lg">
      {Object.entries(tabs).map(([name, [label]]) => (
        <Tabs.Tab key={name} value={name}>
          {label}
        </Tabs.Tab>
      ))}
    </Tabs.List>
    {Object.entries(tabs).map(([name, [, panel]]) => (
      <Tabs.Panel key={name} value={name}>
        {panel}
      </Tabs.Panel>
    ))}
  </Tabs>
);
