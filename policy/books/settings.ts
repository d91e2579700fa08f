import { z } from 'zod';
import { address, name, text } from '../contracts/common.ts';
import { paymentMethod } from '../contracts/retail.ts';

/** Each tender is an account too. docs/how-it-works/books.md says what each one holds. */
const accountName = z.enum([
  'returns',
  'shipping',
  'tax',
  'fees',
  'tips',
  'deposits',
  'gift_cards_sold',
  'rounding',
  'goodwill',
  'credit_bonus',
  'refunds_payable',
  'exchange_sales',
  'absorbed_differences',
  'credit_spent',
  'credit_in_shop',
  'write_offs',
  'inventory',
  'cost_of_goods',
  'suppliers',
  'supplier_credit',
  ...paymentMethod.options,
]);
export type AccountName = z.infer<typeof accountName>;

export const booksPolicy = z.strictObject({
  credit_notes: z.boolean().default(true).describe('Off if your own system issues them. The journal stays the same'),
  number_prefix: z
    .string()
    .regex(/^[A-Za-z][A-Za-z\d]{0,3}$/, 'must be up to four letters and digits, and begin with a letter')
    .default('CN')
    .describe("Up to four letters and digits before a credit note's number"),
  year_starts_in: z
    .int()
    .min(1)
    .max(12)
    .optional()
    .describe('The first month of the financial year: 4 in India, else 1'),
  seller: z
    .strictObject({
      legal_name: name.describe('As registered'),
      tax_id: text(40).min(1).describe('The VAT number with its country, or the GSTIN'),
      registration_id: text(40).optional().describe('Such as the number at the chamber of commerce'),
      address: address
        .extend({ country: z.string().regex(/^[A-Z]{2}$/, 'must be a code such as NL') })
        .strict()
        .describe('`line1`, `line2`, `city`, `region`, `postal_code` and a two-letter `country`'),
    })
    .optional()
    .describe('As credit notes name the shop'),
  shipping_tax_rate_pct: z
    .number()
    .min(0)
    .max(100)
    .optional()
    .describe('For orders that give none, from when they are stored'),
  accounts: z
    .partialRecord(accountName, text(40).min(1))
    .default({})
    .describe("Your own code for each account, such as `{ returns: '8050' }`. An entry keeps those of its day"),
});
