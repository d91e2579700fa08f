import type { Amendment, PaymentMethod } from '../contracts/retail.ts';
import { account } from '../ledger/accounts.ts';
import { shareOf, sum } from '../money.ts';
import type { NoteLine } from './crediting.ts';
import type { AccountName } from './settings.ts';
import { taxCharged } from './tax.ts';

/** Something that happened to money or stock. Each comes from a record that never changes. */
export type Movement =
  | { type: 'credited'; lines: NoteLine[] }
  /** Below zero, a payment that had settled and has failed. */
  | { type: 'paid'; account: string; method: PaymentMethod; paid_by: string; amount_minor: number }
  | { type: 'amended'; amendment: Amendment }
  /** Below zero, a spend that was reversed. */
  | { type: 'spent'; kind: 'store_credit' | 'gift_card'; amount_minor: number }
  | { type: 'written_off'; was_sold: boolean; amount_minor: number }
  | { type: 'supplier_credited'; amount_minor: number };

/** A debit above zero, a credit below. */
export interface Posting {
  name: AccountName;
  amount_minor: number;
  rate_pct?: number | null;
}

const ACCOUNT_OF: Record<NoteLine['kind'], AccountName> = {
  goods: 'returns',
  other: 'returns',
  shipping: 'shipping',
  fee: 'fees',
  return_fee: 'fees',
  tip: 'tips',
  deposit: 'deposits',
  gift_card: 'gift_cards_sold',
  rounding: 'rounding',
};

const move = (debit: AccountName, credit: AccountName, amount_minor: number): Posting[] => [
  { name: debit, amount_minor },
  { name: credit, amount_minor: -amount_minor },
];

function withTax(
  name: AccountName,
  { gross_minor, tax_minor, rate_pct }: Pick<NoteLine, 'gross_minor' | 'tax_minor' | 'rate_pct'>,
  sign = 1,
): Posting[] {
  return [
    { name, amount_minor: sign * (gross_minor - tax_minor), rate_pct },
    { name: 'tax', amount_minor: sign * tax_minor, rate_pct },
  ];
}

const isCredit = (method: PaymentMethod) => method === 'store_credit' || method === 'gift_card';

/** Our own balances have accounts of their own, which a balance in the shop's system must not disturb. */
const tenderAccount = (method: PaymentMethod, is_ours: boolean): AccountName =>
  isCredit(method) && !is_ours ? 'credit_in_shop' : method;

/** An exchange is a return and a sale. A difference that is charged or absorbed raises that sale. */
function ofAmendment({ lines, replaces, repriced = [], payment, absorbed_minor = 0 }: Amendment): Posting[] {
  const on_top = payment?.amount_minor ?? 0;
  const supplied = [
    ...lines.map((line) => ({
      gross_minor: line.paid_minor,
      tax_minor: taxCharged(line),
      rate_pct: line.tax_rate_pct ?? null,
    })),
    ...repriced.map((line) => {
      const paid_minor = line.paid_minor - on_top;
      const before = {
        ...line,
        paid_minor,
        tax_minor: line.tax_minor && shareOf(line.tax_minor, paid_minor, line.paid_minor),
      };
      return {
        gross_minor: on_top,
        tax_minor: taxCharged(line) - taxCharged(before),
        rate_pct: line.tax_rate_pct ?? null,
      };
    }),
  ];
  const supplied_minor = sum(supplied.map((part) => part.gross_minor));
  const carried_minor = supplied_minor - on_top;
  // Format 1 does not say what was replaced, so that bears the tax of what was supplied.
  const tax_minor =
    supplied_minor && shareOf(carried_minor, sum(supplied.map((part) => part.tax_minor)), supplied_minor);
  return [
    ...(replaces ?? [{ gross_minor: carried_minor, tax_minor, rate_pct: null }]).flatMap((part) =>
      withTax('returns', part),
    ),
    // What is spent of our own credit leaves it by a spend, which this meets.
    ...(payment
      ? [{ name: isCredit(payment.method) ? 'credit_spent' : payment.method, amount_minor: on_top } as const]
      : []),
    ...supplied.flatMap((part) => withTax('exchange_sales', part, -1)),
    ...move('absorbed_differences', 'exchange_sales', absorbed_minor),
  ];
}

function postingsOf(movement: Movement): Posting[] {
  switch (movement.type) {
    case 'credited':
      return [
        ...movement.lines.flatMap((line) => withTax(ACCOUNT_OF[line.kind], line)),
        { name: 'refunds_payable', amount_minor: -sum(movement.lines.map((line) => line.gross_minor)) },
      ];
    case 'paid': {
      const { account: source, method, paid_by, amount_minor } = movement;
      const cost =
        source === account.goodwill ? 'goodwill' : source === account.bonus ? 'credit_bonus' : 'refunds_payable';
      return move(cost, tenderAccount(method, paid_by === 'books'), amount_minor);
    }
    case 'amended':
      return ofAmendment(movement.amendment);
    case 'spent':
      return move(movement.kind, 'credit_spent', movement.amount_minor);
    case 'written_off':
      return move('write_offs', movement.was_sold ? 'cost_of_goods' : 'inventory', movement.amount_minor);
    case 'supplier_credited':
      return move('suppliers', 'supplier_credit', movement.amount_minor);
  }
}

/** One posting for each account and rate, debits first. A refund that is paid at once never shows as payable. */
export function journalEntry(movements: readonly Movement[]): Posting[] {
  const merged = new Map<string, Posting>();
  for (const posting of movements.flatMap(postingsOf)) {
    const key = `${posting.name} ${posting.rate_pct}`;
    merged.set(key, { ...posting, amount_minor: posting.amount_minor + (merged.get(key)?.amount_minor ?? 0) });
  }
  return [...merged.values()]
    .filter(({ amount_minor }) => amount_minor !== 0)
    .toSorted((a, b) => Math.sign(b.amount_minor) - Math.sign(a.amount_minor));
}
