import type { BooksView, CreditNoteView } from '../../../policy/contracts/books.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import { formatMoney } from '../../../policy/money.ts';
import { bringBack } from './shoe-shop.ts';
import type { Scene } from './stage.ts';

const euros = (minor: unknown) => formatMoney(Number(minor), 'EUR');

export const BOOK_SCENES: Scene[] = [
  {
    title: 'Closing a month',
    tenant: 'sallie',
    async play(stage) {
      const [order_id, shoes, book] = [stage.id('order-cash'), stage.id('CLOG-40'), stage.id('WALKS')];
      await stage.call('integration', 'PUT', `/v1/orders/${order_id}`, {
        location_id: 'amsterdam',
        channel: 'store',
        currency: 'EUR',
        status: 'delivered',
        placed_at: new Date().toISOString(),
        lines: [
          { line_id: '1', sku: shoes, name: 'Clog 40', qty: 1, unit_price_minor: 3999, tax_rate_pct: 21 },
          { line_id: '2', sku: book, name: 'Book of walks', qty: 1, unit_price_minor: 1000, tax_rate_pct: 9 },
        ],
        rounding_minor: 1,
        payments: [{ method: 'cash', amount_minor: 5000 }],
      });
      stage.say('Clogs at 21% and a book at 9% cost €49.99, and were paid as €50.00 in cash. Both come back.');
      const items = [shoes, book].map((sku) => ({ sku, qty: 1 }));
      const waiting = await bringBack(stage, { order_id, sku: shoes, email: '' }, { items });
      stage.show(await stage.event('associate', waiting, 'paid_out', { told_in_person: true }), { link: false });

      const notes = await stage.call<Page<CreditNoteView>>('finance', 'GET', `/v1/credit-notes?order_id=${order_id}`);
      for (const { number, total_minor, taxes, pdf_url } of notes.items) {
        const rates = taxes.flatMap(({ rate_pct, tax_minor }) =>
          rate_pct ? `${euros(tax_minor)} at ${rate_pct}%` : [],
        );
        stage.say(`  → credit note ${number}: ${euros(total_minor)}, with ${rates.join(' and ')} (${pdf_url})`);
      }

      const { from, to, reports, credit_liability_minor, unknown_rates } = await stage.call<BooksView>(
        'finance',
        'GET',
        '/v1/books',
      );
      stage.say(`Finance reads the month, ${from} to ${to}.`);
      for (const { title, columns, rows, total } of reports) {
        const headings = columns.flatMap(({ label, unit }) =>
          unit === 'money' ? label.slice(0, 14).padStart(15) : [],
        );
        stage.say(`  → ${title.padEnd(36)}${headings.join('')}`);
        for (const row of [...rows, total]) {
          const names = columns.flatMap(({ key, unit }) =>
            ['money', 'count'].includes(unit) || key === 'account_name' ? [] : (row[key] ?? []),
          );
          const amounts = columns.flatMap(({ key, unit }) => (unit === 'money' ? euros(row[key]).padStart(15) : []));
          stage.say(`      ${(names.join(' ') || 'Total').padEnd(34)}${amounts.join('')}`);
        }
      }
      stage.say(
        `  → store credit outstanding: ${euros(credit_liability_minor)}; notes with an unknown rate: ${unknown_rates}`,
      );
      stage.say(`"makegood books export --tenant sallie --month ${from.slice(0, 7)}" writes it all to files.`);
    },
  },
];
