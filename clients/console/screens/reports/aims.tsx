import { Badge, Group, Progress, Stack, Text } from '@mantine/core';
import type { Report, Unit } from '../../../../policy/contracts/reports.ts';
import { useShow } from '../../lib/report-values.ts';
import { Strong } from '../../ui/text.tsx';

export function Aims({ report: { rows } }: { report: Report }) {
  const show = useShow();
  return rows.map((row) => {
    const { measure, unit, value, aim } = row as {
      measure: string;
      unit: Unit;
      value: number | null;
      aim: number | null;
    };
    const judged = value !== null && aim !== null;
    // A share should reach its aim, and a time should stay under it.
    const met = judged && (unit === 'share' ? value >= aim : value <= aim);
    return (
      <Stack key={measure} gap={6}>
        <Group justify="space-between" gap="xs">
          <Text size="sm">{measure}</Text>
          <Group gap="xs">
            <Strong>{show(value, unit)}</Strong>
            {aim !== null && (
              <Badge color={judged ? (met ? 'teal' : 'orange') : 'gray'}>
                {judged && (met ? 'Meets ' : 'Misses ')}
                {judged ? 'aim' : 'Aim'} of {show(aim, unit)}
              </Badge>
            )}
          </Group>
        </Group>
        {judged && (
          <Progress
            aria-label={measure}
            color={met ? 'teal.7' : 'orange.6'}
            value={100 * (unit === 'share' ? value : Math.min(1, value / aim))}
          />
        )}
      </Stack>
    );
  });
}
