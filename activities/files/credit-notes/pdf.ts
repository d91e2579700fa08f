import { countryOf, type CreditNote } from '../../../policy/books/credit-note.ts';
import { gstSupply } from '../../../policy/books/gst.ts';
import { rateInWords, taxesOf } from '../../../policy/books/tax.ts';
import { addressInWords } from '../../../policy/messages/goods.ts';
import { formatMoney, prorate, sum } from '../../../policy/money.ts';
import { renderDocument } from '../pdf.ts';

const figures = (...labels: string[]) => labels.map((label) => ({ label, align: 'right' as const }));

export function creditNotePdf(note: CreditNote): Promise<Buffer> {
  const { number, issued_at, policy, sale, buyer, lines } = note;
  const { seller } = policy.books;
  const money = (minor: number) => formatMoney(minor, policy.currency, policy.locale);
  const gst = countryOf(policy) === 'IN' ? gstSupply(note) : null;
  const tax_names = gst?.taxes ?? [countryOf(policy) === 'US' ? 'Tax' : 'VAT'];
  const net = gst ? 'Taxable value' : 'Net';

  const fields: [string, string | null | undefined][] = [
    ['Seller', seller?.legal_name ?? policy.name],
    ['Address', seller && addressInWords(seller.address)],
    [gst ? 'GSTIN' : `${tax_names[0]} number`, seller?.tax_id],
    ['Registration', seller?.registration_id],
    ['Customer', [buyer?.name, buyer?.address && addressInWords(buyer.address)].filter(Boolean).join(', ')],
    [gst ? 'Original invoice' : 'Original sale', `${sale.number}, of ${sale.date}`],
    ['Place of supply', gst?.place],
  ];
  return renderDocument({
    title: 'Credit note',
    issuer: policy.name,
    reference: number,
    issued_at,
    time_zone: policy.time_zone,
    sections: [
      { fields: fields.flatMap(([label, value]): [string, string][] => (value ? [[label, value]] : [])) },
      {
        heading: 'Credited',
        table: {
          columns: [{ label: 'Item' }, ...figures('Quantity', net, 'Rate', 'Tax', 'Total')],
          rows: lines.map(({ name, sku, qty, gross_minor, tax_minor, rate_pct }) => [
            sku && sku !== name ? `${name} (${sku})` : name,
            qty === 0 ? 'Price difference' : String(qty),
            money(gross_minor - tax_minor),
            rateInWords(rate_pct),
            rate_pct === null && tax_minor === 0 ? 'unknown' : money(tax_minor),
            money(gross_minor),
          ]),
        },
      },
      {
        heading: 'By rate',
        table: {
          columns: [{ label: 'Rate' }, ...figures(net, ...tax_names)],
          rows: taxesOf(lines).map(({ rate_pct, net_minor, tax_minor }) => [
            rateInWords(rate_pct),
            money(net_minor),
            ...prorate(
              Math.max(0, tax_minor),
              tax_names.map(() => 1),
            ).map((part) => (rate_pct === null && tax_minor === 0 ? 'unknown' : money(part))),
          ]),
        },
      },
      { fields: [['Total credited', money(sum(lines.map((line) => line.gross_minor)))]] },
    ],
    footer: gst ? 'Issued under section 34 of the CGST Act. Authorised signatory: ____________________' : undefined,
  });
}
