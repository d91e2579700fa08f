const SPELLINGS: Record<string, string> = {
  api: 'API',
  eta: 'ETA',
  ideal: 'iDEAL',
  paypal: 'PayPal',
  qty: 'quantity',
  sku: 'SKU',
  sms: 'SMS',
  upi: 'UPI',
  whatsapp: 'WhatsApp',
};

/** Any code as words, so that a value this console has never seen still reads well: `over_cap` gives "Over cap". */
export const words = (code: string): string =>
  code
    .split('_')
    .map((word) => (Object.hasOwn(SPELLINGS, word) ? SPELLINGS[word] : word))
    .join(' ')
    .replace(/^(?!iD)./, (first) => first.toUpperCase());

/** A field of the API or a setting, as a label. */
export const labelOf = (name: string): string =>
  words(
    name
      .replace(/_(minor|ids?)$/, '')
      .replace(/_ttl$/, '_time')
      .replace(/_pct$/, ' (%)')
      .replace(/_usd$/, ' (USD)')
      .replace(/_90d$/, ' in 90 days')
      .replace(/_(line)?(\d)$/, ' $2'),
  );

/** Codes as a select's options. `none` labels a first option that chooses none of them. */
export const choices = (codes: string[], none?: string) => [
  ...(none ? [{ value: '', label: none }] : []),
  ...codes.map((value) => ({ value, label: words(value) })),
];

export function duration(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return `${Math.max(0, Math.round(seconds))} s`;
  if (hours < 1) return `${minutes} min`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

export const secondsSince = (instant: string): number => (Date.now() - Date.parse(instant)) / 1000;
