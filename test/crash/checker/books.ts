import { asPaid } from './money.ts';
import { indexed, sum } from './rows.ts';

/** Holds the credit notes and the journal that finance reads against what customers really got. */
export function* misbooked(theirs, ours) {
  const [notesOf, linesOf] = [indexed(ours.notes, 'remedy_id'), indexed(ours.journal, 'entry_id')];
  for (const { id, kind, status, paid_minor } of asPaid(theirs, ours)) {
    if (notesOf(id).length > 1) yield `${id} has ${notesOf(id).length} credit notes`;
    if (notesOf(id).length > 0 && (status === 'released' || kind === 'goodwill'))
      yield `${id} refunded nothing, and has a credit note`;
    const noted = sum(notesOf(id), 'total_minor');
    if (status === 'settled' && kind !== 'goodwill' && noted !== paid_minor)
      yield `${id} paid ${paid_minor}, and its credit note says ${noted}`;
  }
  const inSeries = indexed(ours.notes, 'series');
  for (const series of new Set<string>(ours.notes.map((note) => note.series))) {
    const serials = inSeries(series)
      .map(({ serial }) => serial)
      .toSorted((a, b) => a - b);
    if (serials.some((serial, index) => serial !== index + 1)) yield `The numbers of ${series} have a gap`;
  }
  for (const id of new Set<string>(ours.journal.map(({ entry_id }) => entry_id)))
    if (sum(linesOf(id), 'debit_minor') !== sum(linesOf(id), 'credit_minor')) yield `The entry ${id} does not balance`;

  const [journalOf, refundsOf, notesOn] = [
    indexed(ours.journal, 'order_id'),
    indexed(theirs.refunds, 'payment_ref'),
    indexed(ours.notes, 'order_id'),
  ];
  const receivedBy = indexed(theirs.received, 'to');
  for (const { id, email, lines, payments } of theirs.orders) {
    for (const { name } of receivedBy(email).flatMap(({ files }) => files))
      if (name.startsWith('CN') && !notesOn(id).some(({ number }) => name === `${number}.pdf`))
        yield `${email} was sent ${name}, which is no credit note of their order`;
    const refunded = sum(
      payments.flatMap(({ provider_ref }) => refundsOf(provider_ref)).filter(({ status }) => status === 'succeeded'),
    );
    const at_providers = journalOf(id).filter(
      ({ account, description }) => ['card', 'upi'].includes(account) && description.startsWith('Refund'),
    );
    const booked = sum(at_providers, 'credit_minor') - sum(at_providers, 'debit_minor');
    if (booked !== refunded) yield `${id} got ${refunded} from its providers, and the journal says ${booked}`;
    for (const { line_id, qty, unit_price_minor, tax_rate_pct: rate = 0 } of lines) {
      const given = sum(
        notesOn(id).flatMap((note) => note.lines.filter((line) => line.line_id === line_id)),
        'tax_minor',
      );
      if (given > Math.round((qty * unit_price_minor * rate) / (100 + rate)))
        yield `${id} got ${given} of tax back, more than it was charged`;
    }
  }
}
