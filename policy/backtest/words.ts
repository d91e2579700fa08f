import type { Example, Figures, Outcome } from '../contracts/backtest.ts';

// What the command line and the console both say.

type Money = (minor: number) => string;

const ROUTES = { none: '', automatic: 'without a person', bulk: 'approved in bulk', approval: 'put to a person' };

export const signed = (minor: number, money: Money): string =>
  `${minor > 0 ? '+' : minor < 0 ? '−' : ''}${money(Math.abs(minor))}`;

function describeOutcome({ verdict, route, amount_minor, reasons }: Outcome, money: Money): string {
  const why = reasons.length > 0 ? ` (${reasons.join(', ').replaceAll('_', ' ')})` : '';
  return (
    [amount_minor > 0 ? `${verdict}, ${money(amount_minor)}` : verdict, ROUTES[route]].filter(Boolean).join(', ') + why
  );
}

export function describeExample({ before, after, person_allowed_minor: allowed }: Example, money: Money) {
  const answer = allowed === null ? '' : allowed === 0 ? '; did not go ahead' : `; lowered to ${money(allowed)}`;
  return { was: describeOutcome(before, money) + answer, would_be: describeOutcome(after, money) };
}

export function headline({ decisions, changed }: Figures): string {
  if (decisions === 0) return 'No decisions were made in this period.';
  const all = `${decisions.toLocaleString('en')} ${decisions === 1 ? 'decision' : 'decisions'}`;
  return `${changed === 0 ? 'None' : changed.toLocaleString('en')} of ${all} would change.`;
}
