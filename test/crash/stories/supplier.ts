import { replyTo } from '../../support/dovecot.ts';
import { attend } from './attend.ts';
import { waitFor } from './wait.ts';

const STEPS = {
  credited: ['acknowledged', 'accepted', 'credited'],
  'credited in part': ['accepted', 'credited'],
  rejected: ['acknowledged', 'rejected'],
};

/** A product with a supplier of its own. Returns the diary's note of their terms. */
export async function supplied(run, shop, id, roll, { sku, name, unit_price_minor }, on_hand) {
  // Both are round, so that no sum of claims needs rounding.
  const [cost_minor, credit_pct] = [roll.between(10, 25) * 100, roll.oneOf([100, 60])];
  const supplier = { sku, email: `claims@${id}.example`, credit_each_minor: (cost_minor * credit_pct) / 100 };
  await shop.put(`/v1/suppliers/${id}`, { name: 'Lasts & Soles', email: supplier.email, claim_terms: { credit_pct } });
  await shop.stock(sku, { name, price_minor: unit_price_minor, cost_minor, supplier_id: id }, on_hand);
  run.diary.suppliers.push(supplier);
  return supplier;
}

/** The supplier answers the claim's mail, and purchasing records that. If no mail came, purchasing takes it up by phone. */
export async function settleClaim(run, shop, supplier, claim_id, roll) {
  const hasTask = async (...subjects) =>
    (await shop.call('purchasing', 'GET', `/v1/tasks?case_id=${claim_id}`)).items.some(({ subject }) =>
      subjects.includes(subject),
    );
  const mailed = () => run.mail.inboxOf(supplier.email).find(({ attachments }) => attachments.length > 0);
  await waitFor(run, async () => mailed() ?? (supplier.passed_on = await hasTask('supplier_unreached')));
  const answer = roll.weighted({ credited: 50, 'credited in part': 20, rejected: 30 });
  if (mailed()) {
    await run.mail.write(shop, replyTo(mailed(), supplier.email, `Your claim is ${answer}.`), roll);
    await waitFor(run, () => hasTask('supplier_wrote'));
  }

  const claim = await shop.follow(claim_id);
  const amount_minor = Math.floor(claim.state.claimed_minor / (answer === 'credited' ? 1 : 2));
  for (const step of STEPS[answer])
    await shop.event('purchasing', claim, step, step, step === 'accepted' ? { amount_minor } : {});
  supplier.credited_minor = answer === 'rejected' ? 0 : amount_minor;
  await attend(run, shop, await shop.follow(claim_id));
}
