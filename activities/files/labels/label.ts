import { currencyExponent } from '../../../policy/money.ts';
import { inBrackets } from '../../../policy/sweeps/label-code.ts';

export interface Label {
  name: string;
  batch_id: string;
  expiry_date: string;
  regular_price_minor: number;
  price_minor: number;
  markdown_pct: number;
  barcode: string;
}

const graphemes = new Intl.Segmenter();

function oneLine(text: string, most: number): string {
  const flat = text.replaceAll(/\p{Cc}/gu, ' ');
  if (flat.length <= most) return flat;
  const letters = Array.from(graphemes.segment(flat), ({ segment }) => segment);
  return letters.length <= most ? flat : `${letters.slice(0, most - 3).join('')}...`;
}

/** The currency goes by its code, because a label printer's own font lacks signs such as ₹. */
export function labelText(label: Label, currency: string) {
  const exponent = currencyExponent(currency);
  const price = (minor: number) => `${currency} ${(minor / 10 ** exponent).toFixed(exponent)}`;
  return {
    name: oneLine(label.name, 34),
    was: `Was ${price(label.regular_price_minor)} (${label.markdown_pct}% off)`,
    now: `Now ${price(label.price_minor)}`,
    date: `Expires ${label.expiry_date}`,
    code: inBrackets(label.barcode) ?? oneLine(label.barcode, 44),
  };
}
