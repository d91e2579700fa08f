import { currencyExponent } from '../../../policy/money.ts';
import { useSession } from '../lib/session.ts';
import { DecimalInput, type DecimalProps } from './decimal-input.tsx';

/** Its value is in minor units. */
export function MoneyInput({ currency, ...props }: DecimalProps & { currency?: string }) {
  const { tenant } = useSession();
  const code = currency ?? tenant.currency;
  const parts = new Intl.NumberFormat(tenant.locale, { style: 'currency', currency: code }).formatToParts(1);
  const symbol = parts.find(({ type }) => type === 'currency')?.value;
  return <DecimalInput leftSection={symbol} digits={currencyExponent(code)} {...props} />;
}
