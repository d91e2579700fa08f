import { id } from '../../../policy/contracts/common.ts';
import type { ImportOptions } from '../../../policy/contracts/imports.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { creditNoteLine, customerInput, type Order, orderInput } from '../../../policy/contracts/retail.ts';
import { formatMoney } from '../../../policy/money.ts';
import { netOfLineDiscount, orderTotal } from '../../../policy/orders/paid-lines.ts';
import { statesMoreThan, withHigherRefunds } from '../../../policy/orders/stated-refunds.ts';
import { Refusal, refuseField } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { actOnOutsideRefunds } from '../../core/payments/refund-news.ts';
import { buyerId, saveBuyer } from '../../core/retail/buyers.ts';
import { refundLinesOf, saveCreditNoteLine, saveRefundLine } from '../../core/retail/credit-notes.ts';
import { findOrder, lockOrder, wasErased } from '../../core/retail/orders.ts';
import { saveOrder } from '../../core/shop/save-order.ts';
import type { Db, Saved } from '../../db/database.ts';
import { quoted, type Row } from '../../files/table/index.ts';
import { buildOrder } from './build-order.ts';
import { isCredit, isLaterRefund, refundKey, withLaterRefunds } from './credit-rows.ts';
import {
  type Group,
  type ImportContext,
  type Importer,
  orUnusable,
  type Outcomes,
  type Shown,
  without,
} from './importer.ts';
import { withRefundedUnits } from './kept-units.ts';
import { loadLocations, type Locations } from './named-records.ts';
import { type LineRow, orderColumns, type OrderColumns, type OrderRow, WORDS } from './order-columns.ts';
import { orderFields } from './order-fields.ts';
import { reviewHeadings } from './order-headings.ts';
import { lineOf, unsigned } from './order-lines.ts';
import { skuFinder } from './skus.ts';
import { choicesOf } from './vocabulary.ts';

export async function orderImporter(context: ImportContext): Promise<Importer<OrderColumns>> {
  const { db, tenant, options } = context;
  const locations = await loadLocations(context);
  for (const [name, read] of Object.entries(WORDS)) read(options.defaults?.[name]);
  const channel = WORDS.channel(options.defaults?.channel);
  const strays = new StrayRows();
  const needed: Saving['needed'] = [];
  const newly_refunded: string[] = [];
  const shared = { tenant, locations, needed, newly_refunded, options, skuFor: await skuFinder(context) };
  return {
    columns: orderColumns(options, !locations.implied(channel)),
    choices: { ...choicesOf(WORDS), location_id: locations.ids },
    review(table) {
      if (reviewHeadings(table, options).length > 0) needed.push('order_total');
      needed.push(...(['status', 'payment_status'] as const).filter((name) => name in table.headings));
    },
    observe: (row) => strays.observe(row),
    keyOf: (values) => values.order_id,
    save: (trx, group, outcomes) => saveDocument({ ...shared, trx, outcomes }, group, strays.beside(group.key)),
    async committed() {
      for (const order_id of newly_refunded.splice(0)) await actOnOutsideRefunds(db, tenant.id, order_id);
    },
  };
}

/** A line whose order is unknown most likely belongs to the order above or below it, so neither is safe to store. */
class StrayRows {
  readonly #lineByOrder = new Map<string, number>();
  #orderAbove?: string;
  #lineAbove?: number;

  observe(row: Row<OrderColumns>): void {
    const { order_id, sku, qty } = row.values;
    if (order_id !== undefined) {
      if (this.#lineAbove) this.#lineByOrder.set(order_id, this.#lineAbove);
      [this.#orderAbove, this.#lineAbove] = [order_id, undefined];
    } else if ((sku ?? qty) !== undefined || (!row.ok && row.misaligned)) {
      if (this.#orderAbove) this.#lineByOrder.set(this.#orderAbove, row.line);
      this.#lineAbove = row.line;
    }
  }

  beside(order_id: string): number | undefined {
    return this.#lineByOrder.get(order_id);
  }
}

interface Saving {
  trx: Db;
  tenant: Tenant;
  locations: Locations;
  outcomes: Outcomes;
  options: ImportOptions;
  skuFor: (name: string) => string | undefined;
  /** Columns of this file that a new order must fill, since an empty cell does not say that all is well. */
  needed: ('order_total' | 'status' | 'payment_status')[];
  /** Stored orders whose waiting payouts must be looked at again. */
  newly_refunded: string[];
}

const describesOrder = ({ values: { sku, name, qty, payment_amount, order_total } }: OrderRow): boolean =>
  (sku ?? name ?? qty) === undefined && (payment_amount ?? order_total) !== undefined;

function asLine(row: OrderRow, { skuFor }: Saving): LineRow {
  const { name, qty, sku = name && skuFor(name) } = row.values;
  if (!sku || qty === undefined) throw refuseField(sku ? 'qty' : 'sku', 'is empty');
  return { ...row, values: { ...row.values, sku, qty } };
}

/** A sale is stored whole or not at all. Each credit line is stored if it can be, since it guards against paying twice. */
async function saveDocument(saving: Saving, group: Group<OrderColumns>, stray?: number): Promise<void> {
  const { key, rows, bad_lines } = group;
  const { tenant, outcomes } = saving;
  const places = [...rows.map((row) => row.line), ...bad_lines].sort((a, b) => a - b);
  const unusable = new Set(places);
  const [sold, refunds, lines]: [LineRow[], LineRow[], LineRow[]] = [[], [], []];
  let credited_minor = 0;

  for (const row of rows) {
    await orUnusable([row], outcomes, () => {
      const { currency = tenant.policy.currency } = row.values;
      if (currency.toUpperCase() !== tenant.policy.currency)
        throw refuseField('currency', `must be ${tenant.policy.currency}, this tenant's currency`);
      if (describesOrder(row)) unusable.delete(row.line);
      else lines.push(asLine(row, saving));
    });
  }
  if (lines.some(({ values }) => values.kept_qty !== undefined)) {
    const listed = lines.splice(0);
    await orUnusable(listed, outcomes, async () => {
      const stored = () => findOrder(saving.trx, tenant.id, key);
      lines.push(...(await withRefundedUnits(listed, orderFields(rows, saving.locations), stored)));
    });
  }
  for (const row of lines) {
    await orUnusable([row], outcomes, async () => {
      const line_id = String(places.indexOf(row.line) + 1);
      if (isCredit(row)) {
        const amount_minor = await saveCredit(saving, row, { rows, lines }, line_id);
        if (isLaterRefund(row, lines)) refunds.push(row);
        else credited_minor += amount_minor;
      } else {
        lineOf(row, { line_id });
        sold.push(row);
      }
      unusable.delete(row.line);
    });
  }

  const others = rows.filter((row) => describesOrder(row) && !unusable.has(row.line));
  const [first] = sold;
  if (lines.length > 0 && lines.every(isCredit)) await orUnusable(lines, outcomes, () => refundStoredSale(saving, key));
  if (!first && (lines.length > 0 || others.length === 0)) return;
  const notStored = (line: number, cause: string) =>
    outcomes.unusable(line, `order ${quoted(key)} is not stored: ${cause}`);
  await orUnusable([...sold, ...others], { ...outcomes, unusable: notStored }, async () => {
    const [bad] = unusable;
    if (bad) throw new Refusal('invalid', `its line ${bad} cannot be used`);
    if (stray) throw new Refusal('invalid', `line ${stray} names no order, and may belong to it`);
    if (!first) throw new Refusal('invalid', 'it has no lines');
    outcomes.saved('orders', ...(await saveSale(saving, group, { sold, refunds, credited_minor })));
    if (credited_minor > 0) {
      outcomes.notice(first.line, `order ${quoted(key)} also has credit lines; their value counts as paid by "other"`);
    }
  });
}

/** Returns the amount credited. */
async function saveCredit(
  { trx, tenant, outcomes }: Saving,
  row: LineRow,
  { rows: all, lines }: { rows: OrderRow[]; lines: LineRow[] },
  line_id: string,
): Promise<number> {
  const line = lineOf(unsigned(row), { line_id });
  const given = <Name extends keyof OrderRow['values']>(name: Name) =>
    row.values[name] ?? all.find(({ values }) => values[name] !== undefined)?.values[name];
  if (given('placed_at') === undefined) throw refuseField('placed_at', 'is empty');

  const contact = { name: given('customer_name'), email: given('email'), phone: given('phone') };
  // The sale of a refund under its own number may have come in an earlier file.
  const has_own_sale =
    isLaterRefund(row, lines) ||
    (lines.every(isCredit) &&
      (await findOrder(trx, tenant.id, row.values.order_id))?.lines.some(({ sku }) => sku === line.sku));
  // Its sale may also come in a later one.
  const is_refund =
    (given('original_order_id') ?? row.values.order_id) === row.values.order_id &&
    (has_own_sale || (lines.every(isCredit) && row.values.provider_ref));
  const credit = parseOrRefuse(creditNoteLine, {
    ...line,
    ...(is_refund && { line_id: refundKey(row, lines) }),
    credit_note_id: row.values.order_id,
    customer_id: given('customer_id') ?? (await buyerId(trx, tenant, contact)),
    order_id: given('original_order_id') ?? (has_own_sale ? row.values.order_id : undefined),
    amount_minor: netOfLineDiscount(line) + line.tax_minor,
    issued_at: given('placed_at'),
  });
  outcomes.saved('credit note lines', await (is_refund ? saveRefundLine : saveCreditNoteLine)(trx, tenant.id, credit), {
    id: credit.credit_note_id,
    sku: credit.sku,
    qty: credit.qty,
    amount: credit.amount_minor,
  });
  // With a record, a guest's credit notes follow them when they turn out to be a customer.
  const { data: details } = customerInput.safeParse(contact);
  if (credit.customer_id && details && !given('customer_id')) await saveBuyer(trx, tenant, credit.customer_id, details);
  return credit.amount_minor;
}

/** For refunds that come in a later file than their sale. */
async function refundStoredSale({ trx, tenant, newly_refunded }: Saving, order_id: string): Promise<void> {
  const refunds = await refundLinesOf(trx, tenant.id, order_id);
  const stored = refunds.length > 0 ? await lockOrder(trx, tenant.id, order_id) : undefined;
  const order = stored && withLaterRefunds(orderInput.parse(stored), refunds);
  if (!order || !statesMoreThan(order, stored)) return;
  await saveOrder(trx, tenant, order_id, order);
  newly_refunded.push(order_id);
}

const buyer = customerInput.omit({ never_substitute: true }).extend({ order_id: id });

async function saveSale(
  saving: Saving,
  group: Group<OrderColumns>,
  { sold: rows, refunds, credited_minor }: { sold: LineRow[]; refunds: LineRow[]; credited_minor: number },
): Promise<[Saved, Shown]> {
  const { trx, tenant, locations, outcomes } = saving;
  const stored = (await lockOrder(trx, tenant.id, group.key)) ?? (await connectorsCopy(trx, tenant.id, group.key));
  const order_id = stored?.id ?? group.key;
  const of_sale = group.rows.filter((row) => refunds.every(({ line }) => line !== row.line));
  const fields = without(orderFields(of_sale, locations), stored ? group.assumed : []);
  const empty = !stored && saving.needed.find((name) => fields[name] === undefined);
  if (empty) throw refuseField(empty, 'is empty');
  const contact = parseOrRefuse(buyer, {
    order_id,
    name: fields.customer_name,
    email: fields.email,
    phone: fields.phone,
  });
  const location_id = fields.location_id ?? stored?.location_id ?? locations.implied(WORDS.channel(fields.channel));
  if (location_id === undefined) throw refuseField('location_id', 'is empty');
  const location = await locations.require(trx, location_id, outcomes);
  const customer_id = fields.customer_id ?? stored?.customer_id ?? (await buyerId(trx, tenant, contact));
  const { currency } = tenant.policy;
  const payment_rows = of_sale.filter(({ values }) => values.payment_amount !== undefined);
  const sale = { rows, payment_rows, credited_minor, location, tenant, any_tender: saving.options.any_tender };
  const built = buildOrder({ ...sale, fields: { ...fields, customer_id } }, stored);
  const refunded = refunds.length > 0 || fields.provider_ref ? await refundLinesOf(trx, tenant.id, group.key) : [];
  const order = withHigherRefunds(withLaterRefunds(built, refunded), saving.options.overwrite ? undefined : stored);
  const saved = await saveOrder(trx, tenant, order_id, order);
  if (stored && statesMoreThan(order, stored)) saving.newly_refunded.push(order_id);
  if (stored && orderTotal(stored) !== orderTotal(order)) {
    const [was, is] = [stored, order].map((version) => formatMoney(orderTotal(version), currency));
    outcomes.notice(rows[0]?.line ?? 0, `the total of order ${quoted(order_id)} changes from ${was} to ${is}`);
  }
  const shown = {
    id: order_id,
    date: order.placed_at,
    location: location.name ?? location.id,
    status: order.status,
    goods: order.lines
      .slice(0, 5)
      .map(({ qty, name, sku }) => `${qty} × ${name || sku}`)
      .join(', '),
    paid_by: order.payments.map(({ method }) => method).join(' + '),
    total: orderTotal(order),
    refunded: order.refunded_minor,
  };
  if (customer_id === undefined || (stored && (await wasErased(trx, tenant.id, order_id)))) return [saved, shown];
  const customerSaved = await saveBuyer(trx, tenant, customer_id, contact);
  return [saved === 'unchanged' && customerSaved !== 'unchanged' ? 'updated' : saved, shown];
}

/** A connector stores `#1001` as `1001`. A second copy could be refunded again. */
async function connectorsCopy(trx: Db, tenant_id: string, number: string): Promise<Order | undefined> {
  const order = number.startsWith('#') ? await lockOrder(trx, tenant_id, number.slice(1)) : undefined;
  return order?.receipt_number === number ? order : undefined;
}
