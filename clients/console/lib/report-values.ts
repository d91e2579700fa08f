import type { Unit } from '../../../policy/contracts/reports.ts';
import { useFormat } from './format.ts';
import { useSession } from './session.ts';
import { duration, words } from './words.ts';

/** Shows a report's cell in its column's unit. */
export function useShow(): (value: string | number | null | undefined, unit: Unit) => string {
  const format = useFormat();
  const { locale } = useSession().tenant;
  const numeric = {
    count: (value: number) => format.number(Math.round(value * 10) / 10),
    money: (value: number) => format.money(Math.round(value)),
    share: (share: number) => share.toLocaleString(locale, { style: 'percent', maximumFractionDigits: 1 }),
    seconds: duration,
    usd: (value: number) =>
      value.toLocaleString(locale, { style: 'currency', currency: 'USD', maximumFractionDigits: 4 }),
  };
  return (value, unit) => {
    if (value == null) return '–';
    if (unit === 'name') return String(value);
    if (unit === 'text') return words(String(value));
    return unit === 'date' ? format.date(String(value)) : numeric[unit](Number(value));
  };
}
