import { use } from 'react';
import { capitalised } from '../../../policy/words.ts';
import { currencyExponent, formatMoney } from '../../../policy/money.ts';
import { ApiError } from './api.ts';
import { formatsFor } from './format.ts';
import { SessionContext } from './session.ts';
import { labelOf } from './words.ts';

const INSTANT = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;

/** The server writes amounts and times one way for every tenant, also in records that never change. This shows them as the screen does. */
export function useProse(): (text: string) => string {
  const tenant = use(SessionContext)?.tenant;
  if (!tenant) return (text) => text;
  const digits = currencyExponent(tenant.currency);
  const sign = formatMoney(0, tenant.currency)
    .replace(/0[\d.]*$/, '')
    .replaceAll('$', '\\$');
  const amount = new RegExp(`${sign}(\\d{1,3}(?:,\\d{3})*${digits > 0 ? `\\.\\d{${digits}}` : ''})(?![\\d]|,\\d)`, 'g');
  return (text) =>
    text
      .replaceAll(amount, (_all, figures: string) =>
        formatMoney(Number(figures.replaceAll(/\D/g, '')), tenant.currency, tenant.locale),
      )
      .replaceAll(INSTANT, (instant) => formatsFor(tenant).dateTime(instant));
}

/** `items.0.qty` is "Quantity". */
const fieldInWords = (field: string): string =>
  labelOf(field.split('.').findLast((part) => !/^\d+$/.test(part)) ?? field);

/** Why a request failed, without the API's names for things. */
export function useCause(): (error: Error) => string {
  const prose = useProse();
  return (error) => {
    const problems =
      error instanceof ApiError && error.message.startsWith(`${error.errors[0]?.field}: `) ? error.errors : [];
    const causes = problems.map(({ field, cause }) =>
      ['body', 'request'].includes(field) ? capitalised(cause) : `${fieldInWords(field)}: ${cause}`,
    );
    return prose(causes.join('\n') || error.message);
  };
}
