import { Text } from '@mantine/core';
import type { Finding } from '../../../policy/finding.ts';
import { Quiet } from './text.tsx';

export const Findings = ({ findings }: { findings: Finding[] }) =>
  findings.map(({ status, says, fix }, index) => (
    <div key={index}>
      <Text size="sm" className="typed" c={status === 'fault' ? 'red' : undefined}>
        {says}
      </Text>
      {fix && <Quiet>{fix}</Quiet>}
    </div>
  ));
