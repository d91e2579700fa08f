import type { OrderInput } from '../contracts/retail.ts';
import { LIMITS } from '../limits.ts';
import { currencyExponent, sum } from '../money.ts';
import type { FieldProblem } from '../refusal.ts';
import { netOfLineDiscount, orderTotal, placeDiscount } from './paid-lines.ts';

/** What is wrong with an order whose fields are each well formed. */
export function orderProblems(order: OrderInput, currency: string): FieldProblem[] {
  const problems: FieldProblem[] = [];
  const wrong = (field: string, cause: string) => problems.push({ field, cause });

  if (order.currency !== currency) wrong('currency', `must be ${currency}, this tenant's currency`);

  const seen = new Set<string>();
  for (const [index, line] of order.lines.entries()) {
    if (seen.has(line.line_id)) wrong(`lines.${index}.line_id`, 'is used by an earlier line');
    seen.add(line.line_id);
    if (line.unit_price_minor < 0 && line.kind !== 'fee' && line.kind !== 'deposit')
      wrong(`lines.${index}.unit_price_minor`, 'may be below zero only on a line of the kind fee or deposit');
    else if (line.discount_minor > 0 && netOfLineDiscount(line) < 0)
      wrong(`lines.${index}.discount_minor`, "exceeds the line's price");
    if ((line.refunded_qty ?? 0) > line.qty) wrong(`lines.${index}.refunded_qty`, "exceeds the line's quantity");
  }
  if ((order.shipping_discount_minor ?? 0) > order.shipping_minor)
    wrong('shipping_discount_minor', 'exceeds the shipping');
  if (problems.length > 0) return problems;

  const total = orderTotal(order);
  const paid = sum(order.payments.map((payment) => payment.amount_minor));
  const rounding_minor = order.rounding_minor ?? 0;
  if (placeDiscount(order).over > 0) wrong('discount_minor', 'exceeds the lines and the shipping');
  else if (total < 0) wrong('lines', 'add up to less than nothing, so this is a payout and no sale');
  else if (Math.abs(rounding_minor) > total - rounding_minor) wrong('rounding_minor', "exceeds the order's total");
  else if (
    Math.abs(rounding_minor) > 10 ** Math.max(2, currencyExponent(currency)) &&
    !order.payments.some(({ method }) => method.startsWith('cash'))
  )
    wrong('rounding_minor', 'is too large for a sale that was not paid in cash');
  else if (total > LIMITS.amount_minor) wrong('lines', `add up to more than ${LIMITS.amount_minor}`);
  else if (paid !== total)
    wrong('payments', `add up to ${paid}, but the order's total is ${total}${hintAtRounding(order)}`);
  else if ((order.refunded_minor ?? 0) > total) wrong('refunded_minor', `exceeds the order's total of ${total}`);
  return problems;
}

const hintAtRounding = ({ payments, rounding_minor }: OrderInput): string =>
  !rounding_minor && payments.some(({ method }) => method === 'cash') ? '. Give cash rounding as rounding_minor' : '';
