import { ReceiptReading } from '../../../../../policy/contracts/model.ts';
import type { ModelTask } from '../../../../model/task.ts';

export interface ReceiptFiles {
  files: { type: 'jpeg' | 'pdf'; bytes: Buffer }[];
}

/** Is told nothing about the sale, so that a match with the sale means something. */
export const readReceipt: ModelTask<ReceiptFiles, ReceiptReading> = {
  name: 'read_receipt',
  tier: 'economy',
  system: `You read a customer's proof of purchase so that a shop can find the sale in its records.
It may be a till receipt, an invoice or an order confirmation, in any language, over several images or pages.

Copy only what is printed. Give null for a field that is absent, or of which any character is in doubt: \
a guess could match another customer's sale. Do not add up, convert or complete anything.
The total is the final amount paid, not a subtotal, the cash tendered or the change.
Do not take a phone, tax, loyalty or terminal number for a receipt, order or card number.
If the files show several purchases, read the first.
If this is not a proof of purchase, or no field can be read, legible is false and every other field is null.`,
  content: ({ files }) => [...files, { type: 'instruction', text: 'Read this proof of purchase.' }],
  output: ReceiptReading,
  max_output_tokens: 300,
  timeout_s: 25,
  sample: (bytes) => ({ files: [{ type: 'jpeg', bytes }] }),
  check: ({ legible, ...fields }) => legible === Object.values(fields).some((field) => field !== null),
  offline: () => null,
};
