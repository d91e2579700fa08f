import { Text } from '@mantine/core';
import { diffLines } from 'diff';
import { stringify } from 'yaml';
import type { PolicyView } from '../../../../policy/contracts/policy.ts';
import { useFormat } from '../../lib/format.ts';
import { labelOf } from '../../lib/words.ts';
import { Quiet } from '../../ui/text.tsx';

/** Every setting by its dotted path, as text. */
function settingsOf(value: unknown, path: string, money: (minor: number) => string): [string, string][] {
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    return Object.entries(value).flatMap(([name, inner]) => settingsOf(inner, path ? `${path}.${name}` : name, money));
  return [[path, `${settingInWords(path, value, money)}\n`]];
}

export function settingInWords(path: string, value: unknown, money: (minor: number) => string): string {
  if (path.endsWith('_minor') && typeof value === 'number') return money(value);
  if (typeof value === 'boolean') return value ? 'On' : 'Off';
  return (typeof value === 'string' ? value : stringify(value)).trimEnd();
}

/** `returns.cap_minor` reads as "Returns: Cap". */
export const pathInWords = (path: string): string => path.split('.').map(labelOf).join(': ');

export function Diff({ from, to }: { from: PolicyView; to: PolicyView }) {
  const { money } = useFormat();
  const flatten = ({ version: _version, returns_policy_text: _text, ...policy }: PolicyView) =>
    new Map(settingsOf(policy, '', money));
  const [before, after] = [flatten(from), flatten(to)];
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
  if (changed.length === 0) return <Quiet>No setting differs.</Quiet>;
  return changed.map((path) => (
    <div key={path} className="diff typed">
      <Text size="xs" fw={700} py={4} bg="gray.0">
        {pathInWords(path)}
      </Text>
      {diffLines(before.get(path) ?? '', after.get(path) ?? '').map(({ added, removed, value }, index) => {
        const sign = added ? '+' : removed ? '-' : ' ';
        return (
          <div key={index} data-sign={sign}>
            {value.replace(/\n$/, '').replaceAll(/^/gm, `${sign} `)}
          </div>
        );
      })}
    </div>
  ));
}
