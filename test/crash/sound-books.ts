// Both sides' books of runs that break no promise, for the checker's tests to spoil.

const closed = { status: 'closed', waiting_for: null, last_seq: 2, handled_seq: 2, substitute_sku: null };
const sold = (id, phone, sku = 'SHOE') => ({
  id,
  phone,
  tenant_id: 'shop',
  lines: [{ line_id: '1', sku, qty: 1, unit_price_minor: 4950, tax_rate_pct: 10 }],
  payments: [{ provider_ref: `pi-${id}`, amount_minor: 4950 }],
  claimed: { [sku]: 1 },
  needs_person: false,
});
export const WARNING = 'Shop: we are recalling the clog.';
const PAID = 'You have received € 49,50 to your card.';
const text = (to, words, files = []) => ({ to, text: words, files });

/** Three returns: one refunded on Anna's approval, one exchanged, and one that waits for her. */
const threeReturns = () => ({
  theirs: {
    tenants: {
      shop: { cap_minor: 4000, goodwill_limit_minor: 500 },
      roomy: { cap_minor: 5000 },
      linked: { cap_minor: 5000, connected: true },
    },
    staff: { anna: { role: 'supervisor' } },
    orders: [sold('a', '+1'), sold('b', '+2'), sold('c', '+3')],
    stock: [{ sku: 'LARGER', received: 1, price_minor: 4600 }],
    cases: [{ id: 'refund' }, { id: 'swap' }, { id: 'open' }],
    events: [{ case_id: 'swap', event_id: 'collected' }],
    written: [{ sender: '+2' }],
    decisions: [{ approval_id: 'yes', by: 'anna', decision: 'approve', amount_minor: 4950, acknowledged: true }],
    clicked: ['yes'],
    cards: ['asked'],
    refunds: [{ id: 're_1', key: 'try', payment_ref: 'pi-a', amount_minor: 4950, status: 'succeeded' }],
    collected: [{ case_id: 'swap', sku: 'LARGER' }],
    received: [text('+1', `${PAID}\nhttps://shop.example/c/1`), text('+2', 'Exchanged.')],
    ...Object.fromEntries(
      [
        'issues',
        'cash',
        'pulled',
        'agreed',
        'told_in_person',
        'chats',
        'photos',
        'suppliers',
        'recalls',
        'shop_journal',
        'shop_stock',
      ].map((name) => [name, []]),
    ),
  },
  ours: {
    cases: [
      { ...closed, id: 'refund', kind: 'return', order_id: 'a', outcome: 'refunded' },
      { ...closed, id: 'swap', kind: 'return', order_id: 'b', outcome: 'exchanged' },
      { ...closed, id: 'open', kind: 'return', order_id: 'c', status: 'waiting', waiting_for: 'approval' },
    ],
    running: ['open'],
    events: [{ case_id: 'swap', event_id: 'collected' }],
    inbox: [{ sender: '+2', status: 'routed' }],
    approvals: [
      { id: 'yes', case_id: 'refund', remedy_id: 'r', entry_remedy_ids: [], status: 'approved', decided_by: 'anna' },
      { id: 'asked', case_id: 'open', status: 'pending', roles: ['supervisor'] },
    ],
    remedies: [
      {
        id: 'r',
        case_id: 'refund',
        order_id: 'a',
        kind: 'refund',
        status: 'settled',
        amount_minor: 4950,
        approval_id: 'yes',
        lines: [{ line_id: '1', sku: 'SHOE', qty: 1 }],
      },
    ],
    attempts: [
      { id: 'try', remedy_id: 'r', paid_by: 'stripe', status: 'settled', amount_minor: 4950, payment_ref: 'pi-a' },
    ],
    holds: [{ id: 'hold', case_id: 'swap', sku: 'LARGER', qty: 1, status: 'taken' }],
    stock: [{ sku: 'LARGER', on_hand: 0, held: 0 }],
    messages: [
      { id: 'm1', case_id: 'refund', phone: '+1', topic: 'status', text: PAID, channel: 'sms' },
      { id: 'm2', case_id: 'swap', phone: '+2', topic: 'status', text: 'Exchanged.', channel: 'sms' },
    ],
    notes: [
      {
        remedy_id: 'r',
        order_id: 'a',
        series: 'shop 2026',
        serial: 1,
        total_minor: 4950,
        lines: [{ line_id: '1', tax_minor: 450 }],
      },
    ],
    journal: [
      ['card', 0, 4950],
      ['returns', 4500, 0],
      ['tax', 450, 0],
    ].map(([account, debit_minor, credit_minor]) => ({
      entry_id: 'e',
      order_id: 'a',
      description: 'Refund',
      account,
      debit_minor,
      credit_minor,
    })),
    claims: [],
    operations: [],
    credits: [],
    amendments: [],
    issues: [],
  },
});

/** Adds a closed case that refunded an order's first line, and told the buyer so. */
function addRefund({ theirs, ours }, order, aCase, approval_id = null) {
  const { id: order_id, phone, email, lines, payments } = order;
  const [id, payment_ref, amount_minor] = [`r-${order_id}`, payments[0].provider_ref, 4950];
  theirs.orders.push(order);
  theirs.refunds.push({ id: `re-${order_id}`, key: id, payment_ref, amount_minor, status: 'succeeded' });
  theirs.received.push(text(phone ?? email, PAID));
  ours.cases.push({ ...closed, kind: 'return', order_id, outcome: 'refunded', ...aCase });
  ours.remedies.push({ ...ours.remedies[0], id, case_id: aCase.id, order_id, approval_id, lines });
  ours.attempts.push({ ...ours.attempts[0], id, remedy_id: id, payment_ref });
  ours.messages.push({ id: `m-${order_id}`, case_id: aCase.id, phone, email, topic: 'status', text: PAID });
  const serial = ours.notes.length + 1;
  ours.notes.push({ ...ours.notes[0], remedy_id: id, order_id, serial, number: `CN-${serial}` });
  ours.journal.push(...ours.journal.slice(0, 3).map((line) => ({ ...line, entry_id: id, order_id })));
}

function addClaim({ theirs, ours }, supplier, claimed_minor) {
  const [id, email, credited_minor] = [`claim-${supplier.sku}`, `${supplier.sku}@maker`, 1000];
  theirs.suppliers.push({ ...supplier, email, credit_each_minor: 1200, credited_minor });
  theirs.received.push(text(email, `We claim €${claimed_minor / 100}.00`, [{ name: 'evidence.pdf', photos: 3 }]));
  ours.cases.push({ ...closed, id, kind: 'supplier_claim', outcome: 'credited' });
  ours.claims.push({ id, sku: supplier.sku, status: 'credited', claimed_minor, credited_minor });
  ours.journal.push(
    { entry_id: id, account: 'suppliers', debit_minor: credited_minor, credit_minor: 0 },
    { entry_id: id, account: 'supplier_credit', debit_minor: 0, credit_minor: credited_minor },
  );
}

function addDefect(books) {
  const order = { ...sold('d', null, 'FAULTY'), tenant_id: 'roomy', email: 'dee@mail', quoted_minor: 4950 };
  addRefund(books, order, { id: 'defect', photo_file_ids: ['sole'] });
  books.theirs.received.at(-1).files.push({ name: 'CN-2.pdf', photos: 0 });
  books.theirs.photos.push({ case_id: 'defect', file_id: 'sole' });
  books.theirs.written.push({ sender: 'dee@mail' });
  books.ours.inbox.push({ sender: 'dee@mail', status: 'routed' });
  addClaim(books, { sku: 'FAULTY', order_id: 'd' }, 1200);
}

function addRecall(books) {
  const { theirs, ours } = books;
  addRefund(
    books,
    sold('e', '+5', 'UNSAFE'),
    { id: 'recall', kind: 'recall', order_id: null, outcome: 'recalled' },
    'pay',
  );
  theirs.orders.push({ ...sold('f', '+6', 'UNSAFE'), claimed: {} });
  theirs.recalls.push({ case_id: 'recall', sku: 'UNSAFE', order_ids: ['e'] });
  theirs.pulled.push({ case_id: 'recall', sku: 'UNSAFE', qty: 2 });
  theirs.received.push(text('+5', WARNING));
  ours.messages.push({ id: 'warning', case_id: 'recall', phone: '+5', topic: 'recall e', text: WARNING });
  for (const [id, subject, entry_remedy_ids] of [
    ['stop', 'recall', []],
    ['pay', 'entries', ['r-e']],
  ]) {
    ours.approvals.push({ id, case_id: 'recall', subject, entry_remedy_ids, status: 'approved', decided_by: 'anna' });
    theirs.decisions.push({ ...theirs.decisions[0], approval_id: id });
  }
  addClaim(books, { sku: 'UNSAFE' }, 3600);
}

/** Its return's news is shown in the chat, and has no other way to the customer. */
function addChat(books) {
  const { theirs, ours } = books;
  addRefund(books, { ...sold('g', '+7'), tenant_id: 'roomy' }, { id: 'child', chat_id: 'chat' });
  theirs.received.pop();
  theirs.agreed.push('chat');
  theirs.chats.push({ case_id: 'chat', order_id: 'g', shown: [`Done. ${PAID}`, 'Goodbye.'] });
  ours.cases.push({ ...closed, id: 'chat', kind: 'conversation', outcome: 'resolved', child_ids: ['child'] });
  ours.messages.push({ id: 'line', case_id: 'chat', phone: '+7', topic: null, text: 'Goodbye.', channel: 'api' });
}

/** A refund with its restock, which was refused once, and one of two pairs collected. */
function addConnectedShop(books) {
  const { theirs, ours } = books;
  addRefund(books, { ...sold('h', '+8'), tenant_id: 'linked' }, { id: 'there' });
  theirs.shop_journal.push(
    { tool: 'restock', idempotency_key: 'op-1-try-2', order_id: 'h', lines: [{ sku: 'SHOE', qty: 1 }] },
    { tool: 'place_hold', idempotency_key: 'op-2', sku: 'THEIRS' },
    { tool: 'take_hold', idempotency_key: 'op-3', sku: 'THEIRS' },
    { tool: 'post_refund', idempotency_key: 'r-h' },
  );
  theirs.shop_stock.push({ sku: 'THEIRS', received: 2, available: 1 });
  theirs.collected.push({ case_id: 'swap', sku: 'THEIRS' });
  ours.operations.push(...['op-1', 'op-2', 'op-3'].map((id) => ({ id, status: 'applied' })));
}

export function soundBooks() {
  const books = threeReturns();
  for (const add of [addDefect, addRecall, addChat, addConnectedShop]) add(books);
  return books;
}
