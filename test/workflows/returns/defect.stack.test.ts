import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { endUnanswered } from '../../../activities/core/approvals/requests.ts';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { assessCondition } from '../../../activities/kinds/returns/steps/tasks/assess-condition.ts';
import { classifyDefect } from '../../../activities/kinds/returns/steps/tasks/classify-defect.ts';
import { replies, startAnthropicServer } from '../../support/anthropic-server.ts';
import { unique } from '../../support/database.ts';
import { lastText, pdfText, staffNotes, stockProduct, uploadPhotos } from '../../support/shoes.ts';
import { daysAgo, pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';

const anthropic = await startAnthropicServer();
afterAll(() => anthropic.close());

// One tenant has a key of its own; the others run offline.
const seeing_id = unique('seeing');
const own = (name) => `${seeing_id.toUpperCase().replace('-', '_')}_${name}`;
const stack = await useStack({
  env: Object.fromEntries(Object.entries(anthropic.variables).map(([name, value]) => [own(name), value])),
});
const seeing = await stack.shop('sallie', { id: seeing_id });
const offline = await stack.shop();

const BLURRED = { angle: 1, blurred: true };
const AS_NEW = { shows_product: true, is_worn: false, defect_suspected: false, condition_score: 1, confidence: 0.9 };
const LOOSE_SOLE = {
  shows_product: true,
  fault_type: 'sole_separation',
  confidence: 0.95,
  missing_angles: [],
  explanation: 'The sole gapes.',
};

function modelSees({ condition = {}, fault = {}, receipt = {} }) {
  anthropic.respond((request) => {
    if (request.asks(assessCondition)) return replies.json({ ...AS_NEW, ...condition });
    if (request.asks(classifyDefect)) return replies.json({ ...LOOSE_SOLE, ...fault });
    return replies.json({
      legible: true,
      receipt_number: null,
      order_id: null,
      date: null,
      total: null,
      card_last_four: null,
      ...receipt,
    });
  });
}

async function claimDefect(shop, shots = [0, 1, 2], sale = {}, fields = {}) {
  const photo_file_ids = await uploadPhotos(shop, ...shots);
  return shop.bringBack(await shop.sell(sale), {
    reason: 'defect',
    condition: 'worn',
    fault_description: 'Sole is loose',
    photo_file_ids,
    ...fields,
  });
}
const sendPhotos = async (shop, aCase, ...shots) =>
  shop.event(aCase, 'photos', { photo_file_ids: await uploadPhotos(shop, ...shots) });

describe('with a model', () => {
  beforeEach(() => anthropic.reset());

  test('0.85 authorises the remedy and submits the claim; 0.84 goes to a person', async () => {
    modelSees({ fault: { confidence: 0.85 } });
    const sure = await claimDefect(seeing, undefined, { placed_at: daysAgo(200) });
    expect(sure).toMatchObject({
      status: 'closed',
      approvals: [],
      state: { rma_status: 'submitted', defect_classification: { fault_type: 'sole_separation' } },
    });
    expect(settledMinor(sure)).toBe(10_000);
    expect(sure.model_calls.map(({ task, offline: was_offline }) => [task, was_offline])).toEqual([
      ['assess_condition', false],
      ['classify_defect', false],
    ]);
    expect(sure.model_calls[1].cost_micro_usd).toBeGreaterThan(0);

    modelSees({ fault: { confidence: 0.84 } });
    const unsure = await claimDefect(seeing);
    expect(pendingApproval(unsure)).toMatchObject({
      reason: 'defect_inspection',
      photo_file_ids: unsure.state.photo_file_ids,
    });
    expect([settledMinor(unsure), unsure.state.supplier_claim_id]).toEqual([0, null]);
  });

  test('the cap still holds, and the claim does not wait for it', async () => {
    modelSees({});
    const aCase = await claimDefect(seeing, undefined, { lines: [{ unit_price_minor: 20_000 }] });
    expect(pendingApproval(aCase).reasons).toEqual(['over_cap']);
    expect(await seeing.read({ id: aCase.state.supplier_claim_id })).toMatchObject({ waiting_for: 'supplier' });
    expect((await seeing.tryDecide(aCase, 'approve', {}, 'purchasing')).status).toBe(403);
  });

  test.each([
    ['confident wear and tear', { fault_type: 'wear_and_tear' }],
    ['photos of something else', { shows_product: false }],
  ])('%s is no defect by itself, and no refusal either', async (_, fault) => {
    modelSees({ fault });
    expect(pendingApproval(await claimDefect(seeing))).toMatchObject({ subject: 'defect' });
  });

  test('no model is asked until the photos pass in code', async () => {
    modelSees({});
    const waiting = await claimDefect(seeing, [0, BLURRED, 2]);
    expect([waiting.waiting_for, anthropic.requests.length]).toEqual(['photos', 0]);
    expect(await sendPhotos(seeing, waiting, 1)).toMatchObject({ status: 'closed', outcome: 'refunded' });
  });

  test('missing angles are asked for once, then a person judges', async () => {
    modelSees({ fault: { missing_angles: ['sole'] } });
    const waiting = await claimDefect(seeing);
    expect([waiting.waiting_for, lastText(waiting)]).toEqual([
      'photos',
      expect.stringMatching(/Please send a photo of the sole\./),
    ]);
    expect(await sendPhotos(seeing, waiting, 3)).toMatchObject({ waiting_for: 'approval' });
  });

  test('a verdict that contradicts the associate goes to a supervisor, and one that agrees does not', async () => {
    const bring = async () => seeing.bringBack(await seeing.sell(), { photo_file_ids: await uploadPhotos(seeing, 0) });
    modelSees({ condition: { is_worn: true, condition_score: 0.4 } });
    expect(await bring()).toMatchObject({
      approvals: [{ reason: 'condition_disputed' }],
      state: { condition_verdict: { is_worn: true, condition_score: 0.4 } },
    });
    modelSees({});
    expect(await bring()).toMatchObject({ outcome: 'refunded', approvals: [] });
  });

  test('a defect suspected from one photo needs three, and if dismissed leaves an ordinary return', async () => {
    modelSees({ condition: { defect_suspected: true }, fault: { confidence: 0.5 } });
    const waiting = await seeing.bringBack(await seeing.sell(), { photo_file_ids: await uploadPhotos(seeing, 0) });
    expect(lastText(waiting)).toMatch(/2 more photos/);
    const dismissed = await seeing.decide(await sendPhotos(seeing, waiting, 1, 2), 'reject');
    expect(dismissed).toMatchObject({ outcome: 'refunded', state: { supplier_claim_id: null } });
  });

  test.each([
    ['a refusal', replies.refusal],
    ['truncated JSON', replies.truncated],
    ['a long rate limit', replies.rateLimited(120)],
  ])('%s from both models ends with a person', async (_, reply) => {
    anthropic.respond(() => reply);
    const aCase = await claimDefect(seeing);
    expect(aCase).toMatchObject({
      waiting_for: 'approval',
      state: { defect_classification: null, condition_verdict: null },
    });
    expect(new Set(aCase.model_calls.map(({ model }) => model)).size).toBe(2);
  });

  test('Temporal retries an overload, after the wait that was asked for', async () => {
    modelSees({});
    anthropic.script(replies.rateLimited(1), replies.overloaded);
    const aCase = await claimDefect(seeing);
    expect(aCase.outcome).toBe('refunded');
    expect(aCase.model_calls.map(({ outcome }) => outcome)).toEqual([
      'rate_limited',
      'overloaded',
      'answered',
      'answered',
    ]);
  });

  describe('a receipt', () => {
    async function showReceipt(read, fields = {}) {
      const order = await seeing.sell({
        receipt_number: unique('R'),
        customer: { email: `${unique('buyer')}@example.com` },
      });
      modelSees({ receipt: read(order) });
      const lookup = fields.search && { customer_id: order.customer_id };
      return {
        order,
        aCase: await seeing.bringBack(undefined, { receipt_file_ids: await uploadPhotos(seeing, 0), lookup }),
      };
    }

    test('that agrees with its sale is proof', async () => {
      const { order, aCase } = await showReceipt(({ receipt_number }) => ({ receipt_number, total: '€ 100,00' }));
      expect(aCase).toMatchObject({
        outcome: 'refunded',
        order_id: order.id,
        state: { proof_verified: true, replacement_proof_ref: null },
      });
    });

    test.each([
      ['a number and nothing else', {}],
      ['a total that differs', { total: '€ 59,00' }],
    ])('with %s is only a candidate for a supervisor', async (_, more) => {
      const { order, aCase } = await showReceipt(({ receipt_number }) => ({ receipt_number, ...more }));
      expect(aCase).toMatchObject({ remedies: [], state: { proof_verified: false } });
      expect(pendingApproval(aCase).candidates.map(({ order_id }) => order_id)).toEqual([order.id]);
    });

    test('that is illegible falls into the search', async () => {
      const { order, aCase } = await showReceipt(() => ({ legible: false }), { search: true });
      expect(aCase).toMatchObject({ outcome: 'refunded', order_id: order.id });
      expect(aCase.state.tried).toContain('The receipt is not legible');
    });
  });

  test('past the daily budget no model is asked, and a person inspects', async () => {
    await seeing.patchPolicy({ models: { daily_budget_usd: 0.000_001 } });
    modelSees({});
    await claimDefect(seeing);
    anthropic.reset();
    const aCase = await claimDefect(seeing);
    await seeing.patchPolicy({ models: null });
    expect([aCase.waiting_for, anthropic.requests.length]).toEqual(['approval', 0]);
    expect(aCase.state.tried.join()).toMatch(/over budget/);
  });
});

describe.concurrent('offline', () => {
  test('nothing is claimed to be seen: the associate’s word stands, and a receipt is searched for', async () => {
    const order = await offline.sell();
    const files = await uploadPhotos(offline, 0);
    const aCase = await offline.bringBack(undefined, {
      photo_file_ids: files,
      receipt_file_ids: files,
      lookup: { customer_id: order.customer_id },
    });
    expect(aCase).toMatchObject({ outcome: 'refunded', state: { condition_verdict: null, receipt_reading: null } });
    expect(aCase.model_calls.map(({ offline: labelled }) => labelled)).toEqual([true, true]);
  });

  test('a failing set says which photo to retake and why, each time', async () => {
    const waiting = await claimDefect(offline, [0, BLURRED, 0]);
    expect(waiting.state.photo_request.retakes.map(({ position, problem }) => [position, problem])).toEqual([
      [2, 'blurred'],
      [3, 'duplicate'],
    ]);
    expect(lastText(waiting)).toMatch(/photo 2 again \(it is blurred\) and another angle for photo 3/);

    expect(lastText(await sendPhotos(offline, waiting, BLURRED, 2))).toMatch(/send photo 1 again \(it is blurred\)\./);
    expect(await sendPhotos(offline, waiting, 1)).toMatchObject({
      waiting_for: 'approval',
      state: { photo_request: null },
    });
  });

  test('photos that never come leave the defect to a person', async () => {
    const brief = await stack.shop('sallie', { policy: { returns: { photo_deadline: '300ms' } } });
    const inspected = await brief.until(await claimDefect(brief, []), ({ waiting_for }) => waiting_for === 'approval');
    expect(pendingApproval(inspected).policy_lines[0]).toMatch(/did not come/);
  });

  test('an inspector may ask for better photos, then lower and confirm', async () => {
    const asked = await offline.decide(
      await claimDefect(offline),
      'request_photos',
      { customer_note: 'the left heel' },
      'purchasing',
    );
    expect([asked.waiting_for, lastText(asked)]).toEqual(['photos', expect.stringContaining('the left heel')]);
    const again = await sendPhotos(offline, asked, 3);
    expect(pendingApproval(again).photo_file_ids).toHaveLength(4);

    const done = await offline.decide(again, 'approve', { amount_minor: 6000 }, 'purchasing');
    expect([done.outcome, settledMinor(done), done.state.rma_status]).toEqual(['refunded', 6000, 'submitted']);
  });

  test('photos that come while an inspector is asked join the approval', async () => {
    const aCase = await sendPhotos(offline, await claimDefect(offline), 3);
    expect(pendingApproval(aCase).photo_file_ids).toHaveLength(4);
    expect(staffNotes(aCase)).toMatch(/supervisor.*has new photos/);
  });

  test('a supervisor who asks for photos of an ordinary return gets it back', async () => {
    const worn = await offline.bringBack(await offline.sell(), { condition: 'worn' });
    const again = await sendPhotos(offline, await offline.decide(worn, 'request_photos'), 0);
    expect(pendingApproval(again)).toMatchObject({ reason: 'worn', photo_file_ids: [expect.any(String)] });
  });

  test('the store hears that a declined return’s goods go back to the customer', async () => {
    expect(staffNotes(await offline.decide(await claimDefect(offline), 'reject'))).toMatch(/associate.*give them back/);
  });

  test('a rejected defect releases the goods and claims nothing', async () => {
    const done = await offline.decide(await claimDefect(offline), 'reject');
    expect(done).toMatchObject({
      outcome: 'rejected',
      remedies: [{ status: 'released' }],
      state: { supplier_claim_id: null },
    });
  });

  test('a defect outside the warranty is for a supervisor alone', async () => {
    const asked = await claimDefect(offline, undefined, { placed_at: daysAgo(800) });
    expect(pendingApproval(asked).reasons).toEqual(['defect_inspection', 'outside_warranty']);
    expect((await offline.tryDecide(asked, 'approve', {}, 'purchasing')).status).toBe(403);
  });

  test('a defective pair is replaced by the same again at no charge, whatever it costs now', async () => {
    const sku = await stockProduct(offline, { amsterdam: 1 }, { price_minor: 14_000 });
    const confirmed = await offline.decide(
      await claimDefect(offline, undefined, { lines: [{ sku }] }, { resolution: 'exchange' }),
    );
    expect(confirmed).toMatchObject({ waiting_for: 'collection', state: { exchange: { price_difference_minor: 0 } } });
  });
});

describe.concurrent('the supplier claim', () => {
  async function claimWith(supplier) {
    const supplier_id = unique('supplier');
    await offline.put(`/v1/suppliers/${supplier_id}`, { name: 'Lasts & Soles', ...supplier });
    const sku = await stockProduct(offline, {}, { supplier_id });
    const refunded = await offline.decide(
      await claimDefect(offline, undefined, { lines: [{ sku, name: 'Brogue 43' }] }),
    );
    return { refunded, claim: await offline.read({ id: refunded.state.supplier_claim_id }) };
  }
  const toSupplier = (claim) => claim.timeline.filter(({ type }) => type === 'message.supplier');

  test('outlives the return, sends one package, and tracks the answer back to the return', async () => {
    const { refunded, claim } = await claimWith({ email: 'claims@example.com', claim_terms: { credit_pct: 60 } });
    expect([refunded.status, claim.kind, claim.waiting_for, claim.state.claimed_minor]).toEqual([
      'closed',
      'supplier_claim',
      'supplier',
      6000,
    ]);
    expect(toSupplier(claim)).toHaveLength(1);
    const evidence = await pdfText(offline, claim.state.evidence_ref);
    for (const part of ['Lasts & Soles', refunded.order_id, 'Brogue 43', 'Sole is loose', 'Photo 3'])
      expect(evidence).toContain(part);

    expect((await offline.tryEvent(claim, 'accepted', {}, 'associate')).status).toBe(403);
    await offline.event(claim, 'acknowledged', {}, 'purchasing');
    expect((await offline.tryEvent(claim, 'accepted', { amount_minor: 6001 })).status).toBe(422);
    await offline.event(claim, 'accepted', { amount_minor: 5000 }, 'purchasing');
    expect((await offline.tryEvent(claim, 'acknowledged')).status).toBe(409);
    const credited = await offline.event(claim, 'credited', {}, 'purchasing');

    expect(credited).toMatchObject({ status: 'closed', outcome: 'credited', state: { credited_minor: 5000 } });
    for (const who of ['purchasing', 'associate at amsterdam']) {
      expect(
        staffNotes(credited)
          .split('\n')
          .filter((note) => note.includes(who)),
      ).toHaveLength(4);
    }
    expect(await offline.read(refunded)).toMatchObject({ status: 'closed', state: { rma_status: 'credited' } });
  });

  test('a rejection leaves the customer’s refund as it is', async () => {
    const { refunded, claim } = await claimWith({ email: 'claims@example.com' });
    await offline.event(claim, 'rejected');
    expect(await offline.read(refunded)).toMatchObject({
      remedies: refunded.remedies,
      messages: refunded.messages,
      state: { rma_status: 'rejected' },
    });
  });

  test('a cancelled claim shows so on its return, and takes no answer', async () => {
    const { refunded, claim } = await claimWith({ email: 'claims@example.com' });
    expect(await offline.event(claim, 'cancel')).toMatchObject({ status: 'closed', outcome: 'cancelled' });
    expect((await offline.tryEvent(claim, 'credited')).status).toBe(409);
    expect((await offline.read(refunded)).state.rma_status).toBe('cancelled');
  });

  async function claimAheadOfRefund() {
    await offline.put('/v1/suppliers/soles', { name: 'Soles', email: 'claims@example.com' });
    const lines = [{ sku: await stockProduct(offline, {}, { supplier_id: 'soles' }), unit_price_minor: 20_000 }];
    const asked = await claimDefect(offline, undefined, { lines });
    // A reason that the inspector was not shown needs an approval of its own.
    await offline.refundElsewhere({ id: asked.order_id }, 1);
    const waiting = await offline.decide(await offline.read(asked));
    return { waiting, claim: await offline.read({ id: waiting.state.supplier_claim_id }) };
  }

  test.each([
    ['rejected', (waiting) => offline.decide(waiting, 'reject')],
    ['cancelled', (waiting) => offline.event(waiting, 'cancel')],
    [
      'expired',
      async ({ id, approvals }) => {
        await withCase(stack.db, id, (scope) => endUnanswered(scope, approvals.at(-1), 'expired'));
        await offline.event({ id }, 'resume');
      },
    ],
  ])('is withdrawn when its return is %s, and the supplier is told', async (outcome, end) => {
    const { waiting, claim } = await claimAheadOfRefund();
    await end(waiting);
    const withdrawn = await offline.until(claim, ({ status }) => status === 'closed');
    expect(withdrawn).toMatchObject({ outcome: 'cancelled', state: { rma_status: 'cancelled' } });
    expect(toSupplier(withdrawn).at(-1).summary).toContain('withdraws claim');
    expect(await offline.read(waiting)).toMatchObject({
      status: 'closed',
      outcome,
      state: { rma_status: 'cancelled' },
    });
  });

  test('that was already credited when its return is rejected is put to purchasing', async () => {
    const { waiting, claim } = await claimAheadOfRefund();
    await offline.event(claim, 'credited');
    await offline.decide(waiting, 'reject');
    const told = await offline.until(claim, (read) =>
      /purchasing.*Settle that with the supplier/.test(staffNotes(read)),
    );
    expect(told.outcome).toBe('credited');
  });

  test('with no mail server, purchasing gets the package at once, and once', async () => {
    const live = await stack.shop('sallie', { demo: false });
    await live.put('/v1/suppliers/lasts', { name: 'Lasts & Soles', email: 'claims@example.com' });
    const sku = await stockProduct(live, {}, { supplier_id: 'lasts' });
    const { state } = await live.decide(await claimDefect(live, undefined, { lines: [{ sku }] }));
    const claim = await live.read({ id: state.supplier_claim_id });
    expect(claim.state.submitted_to).toBe('purchasing');
    const notes = await stack.db('messages').where({ case_id: claim.id, audience: 'staff' });
    expect(
      notes.filter(({ template, recipient }) => template !== 'claim_changed' && recipient.role !== 'admin'),
    ).toMatchObject([{ recipient: { role: 'purchasing' }, file_ids: [claim.state.evidence_ref] }]);
  });

  test('silence is chased, and then flagged', async () => {
    const { claim } = await claimWith({ email: 'claims@example.com', claim_terms: { respond_within: '1s' } });
    const flagged = await offline.until(claim, ({ attention }) => attention.includes('overdue'));
    expect(toSupplier(flagged).length).toBeGreaterThanOrEqual(3);
    const mails = await stack.db('messages').where({ case_id: claim.id, audience: 'supplier' }).pluck('file_ids');
    expect(mails.flat()).toEqual([claim.state.evidence_ref]);
    expect(await offline.event(claim, 'credited')).toMatchObject({ status: 'closed', attention: [] });
  });

  test('with no address for the supplier, purchasing gets the package to pass on', async () => {
    const { claim } = await claimWith({});
    expect([claim.state.submitted_to, toSupplier(claim)]).toEqual(['purchasing', []]);
    expect(staffNotes(claim)).toMatch(/Pass the attached evidence on/);
  });
});
