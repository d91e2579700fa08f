import { create } from 'xmlbuilder2';
import { countryOf, type CreditNote } from '../../../policy/books/credit-note.ts';
import type { NoteLine } from '../../../policy/books/crediting.ts';
import type { Address } from '../../../policy/contracts/common.ts';
import { sum, toDecimal } from '../../../policy/money.ts';
import { localDate } from '../../../policy/time.ts';

// UBL 2.1 under EN 16931. The order of the elements is the schema's.

const SCHEMAS = 'urn:oasis:names:specification:ubl:schema:xsd';
const VAT = { 'cac:TaxScheme': { 'cbc:ID': 'VAT' } };

const netOf = (line: NoteLine): number => line.gross_minor - line.tax_minor;

/** The standard has no unknown rate. Tax that was added on top shows its own, and the rest says why it has none. */
function categoryOf(line: NoteLine): { 'cbc:ID': string; 'cbc:Percent': number } {
  const rate = line.rate_pct ?? (netOf(line) && Math.round((10_000 * line.tax_minor) / netOf(line)) / 100);
  return { 'cbc:ID': rate > 0 ? 'S' : line.rate_pct === 0 ? 'Z' : 'E', 'cbc:Percent': rate };
}

const postalAddress = (address: Address | null | undefined, country: string) => ({
  'cbc:StreetName': address?.line1,
  'cbc:AdditionalStreetName': address?.line2 || undefined,
  'cbc:CityName': address?.city,
  'cbc:PostalZone': address?.postal_code || undefined,
  'cbc:CountrySubentity': address?.region || undefined,
  'cac:Country': { 'cbc:IdentificationCode': countryCode(address?.country) ?? country },
});

const REGIONS = new Intl.DisplayNames('en', { type: 'region' });
const LETTERS = Array.from({ length: 26 }, (_, index) => String.fromCodePoint(65 + index));
const COUNTRIES = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).filter(
  (code) => REGIONS.of(code) !== code && new Intl.Locale('und', { region: code }).region === code,
);

/** Our addresses hold a country as it was typed. */
const countryCode = (typed = ''): string | undefined =>
  COUNTRIES.find((code) => [code, REGIONS.of(code)?.toUpperCase()].includes(typed.toUpperCase().replace(/^UK$/, 'GB')));

export function creditNoteUbl({ number, order_id, issued_at, policy, sale, buyer, lines: all }: CreditNote): string {
  const {
    currency,
    books: { seller },
  } = policy;
  const amount = (minor: number) => ({ '@currencyID': currency, '#': toDecimal(minor, currency) });
  const lines = all.filter(({ kind }) => kind !== 'rounding');
  const [net_minor, tax_minor] = [sum(lines.map(netOf)), sum(lines.map((line) => line.tax_minor))];
  const total_minor = sum(all.map((line) => line.gross_minor));
  const keyOf = (line: NoteLine) => Object.values(categoryOf(line)).join();
  const country = countryOf(policy);

  const subtotals = [...new Map(lines.map((line) => [keyOf(line), categoryOf(line)]))].map(([key, category]) => {
    const own = lines.filter((line) => keyOf(line) === key);
    const reason = category['cbc:ID'] === 'E' ? 'The rate of the original sale is unknown' : undefined;
    return {
      'cbc:TaxableAmount': amount(sum(own.map(netOf))),
      'cbc:TaxAmount': amount(sum(own.map((line) => line.tax_minor))),
      'cac:TaxCategory': { ...category, 'cbc:TaxExemptionReason': reason, ...VAT },
    };
  });

  const document = {
    '@xmlns': `${SCHEMAS}:CreditNote-2`,
    '@xmlns:cac': `${SCHEMAS}:CommonAggregateComponents-2`,
    '@xmlns:cbc': `${SCHEMAS}:CommonBasicComponents-2`,
    'cbc:CustomizationID': 'urn:cen.eu:en16931:2017',
    'cbc:ID': number,
    'cbc:IssueDate': localDate(issued_at, policy.time_zone),
    'cbc:CreditNoteTypeCode': '381',
    'cbc:DocumentCurrencyCode': currency,
    'cac:OrderReference': { 'cbc:ID': order_id },
    'cac:BillingReference': { 'cac:InvoiceDocumentReference': { 'cbc:ID': sale.number, 'cbc:IssueDate': sale.date } },
    'cac:AccountingSupplierParty': {
      'cac:Party': {
        'cac:PartyName': { 'cbc:Name': policy.name },
        'cac:PostalAddress': postalAddress(seller?.address, country),
        'cac:PartyTaxScheme': seller && {
          'cbc:CompanyID': seller.tax_id,
          // A GSTIN or an EIN is a tax registration, and no VAT number.
          'cac:TaxScheme': { 'cbc:ID': /^[A-Z]{2}/.test(seller.tax_id) ? 'VAT' : 'TAX' },
        },
        'cac:PartyLegalEntity': {
          'cbc:RegistrationName': seller?.legal_name ?? policy.name,
          'cbc:CompanyID': seller?.registration_id ?? seller?.tax_id,
        },
      },
    },
    'cac:AccountingCustomerParty': {
      'cac:Party': {
        'cac:PostalAddress': postalAddress(buyer?.address, country),
        'cac:PartyLegalEntity': { 'cbc:RegistrationName': buyer?.name?.trim() || 'Consumer' },
      },
    },
    'cac:PaymentTerms': { 'cbc:Note': 'Paid back when this note was issued' },
    'cac:TaxTotal': { 'cbc:TaxAmount': amount(tax_minor), 'cac:TaxSubtotal': subtotals },
    'cac:LegalMonetaryTotal': {
      'cbc:LineExtensionAmount': amount(net_minor),
      'cbc:TaxExclusiveAmount': amount(net_minor),
      'cbc:TaxInclusiveAmount': amount(net_minor + tax_minor),
      'cbc:PayableRoundingAmount': lines.length < all.length ? amount(total_minor - net_minor - tax_minor) : undefined,
      'cbc:PayableAmount': amount(total_minor),
    },
    'cac:CreditNoteLine': lines.map((line, index) => {
      const units = (qty: number) => ({ '@unitCode': 'C62', '#': qty });
      const qty = line.qty || 1;
      return {
        'cbc:ID': index + 1,
        // A price may not be below zero, so a fee has its sign on the quantity.
        'cbc:CreditedQuantity': units(netOf(line) < 0 ? -qty : qty),
        'cbc:LineExtensionAmount': amount(netOf(line)),
        'cac:Item': {
          'cbc:Name': line.qty === 0 ? `Price difference: ${line.name}` : line.name,
          'cac:SellersItemIdentification': line.sku === null ? undefined : { 'cbc:ID': line.sku },
          'cac:ClassifiedTaxCategory': { ...categoryOf(line), ...VAT },
        },
        'cac:Price': { 'cbc:PriceAmount': amount(Math.abs(netOf(line))), 'cbc:BaseQuantity': units(qty) },
      };
    }),
  };
  return create({ encoding: 'UTF-8', invalidCharReplacement: ' ' }, { CreditNote: document }).end({
    prettyPrint: true,
  });
}
