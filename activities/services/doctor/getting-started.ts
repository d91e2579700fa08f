import { type GettingStarted, setupStep, type SetupStep } from '../../../policy/contracts/setup.ts';
import type { Finding, Findings } from '../../../policy/finding.ts';
import { formatMoney } from '../../../policy/money.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { fault, ok, warning } from '../../connectors/findings.ts';
import type { Connectors } from '../../connectors/index.ts';
import { STAFF_CHANNELS } from '../../core/outbox/staff-addresses.ts';
import { type Db, rowsOf } from '../../db/database.ts';

/** Which step shows each of the doctor's checks. Any other goes under `others`. */
const CHECKS: Partial<Record<SetupStep['id'], string[]>> = {
  customers: ['Customers', 'Email', 'Twilio'],
  alerts: ['Staff', 'Slack', 'Telegram'],
  payments: ['Stripe', 'Razorpay'],
};

export function checkSeller({ demo, policy: { books } }: Tenant): Finding[] {
  if (books.seller || !books.credit_notes) return [];
  const fix = 'Give its legal name, address and tax number under Settings, Shop';
  return [(demo ? warning : fault)('Credit notes cannot name the shop as the law requires', fix)];
}

/** The doctor's `findings` beside what is stored, as steps towards going live. */
export async function stepsToGoLive(
  db: Db,
  connectors: Connectors,
  tenant: Tenant,
  findings: Findings,
): Promise<GettingStarted> {
  const [has] = await rowsOf<Record<'locations' | 'products' | 'orders' | 'staff' | 'first_refund', boolean>>(
    db,
    `select exists (select from locations where tenant_id = :id) as locations,
            exists (select from products where tenant_id = :id) as products,
            exists (select from orders where tenant_id = :id) as orders,
            exists (select from staff where tenant_id = :id and role not in ('admin', 'integration') and removed_at is null) as staff,
            exists (select from payment_attempts where tenant_id = :id and settled_at is not null) as first_refund`,
    { id: tenant.id },
  );
  const { returns, currency, locale } = tenant.policy;
  const cap = formatMoney(returns.cap_minor, currency, locale);
  const own: Partial<Record<SetupStep['id'], Finding[]>> = {
    shop: checkSeller(tenant),
    policy: [
      returns.cap_minor > 0
        ? ok(`Returns are taken for ${returns.window_days} days, and need no supervisor up to ${cap}`)
        : warning('A supervisor must approve every refund', 'Set a cap under Returns'),
    ],
    others: Object.entries(findings).flatMap(([name, found = []]) =>
      name === 'Books' || Object.values(CHECKS).flat().includes(name)
        ? []
        : found.map((one) => ({ ...one, says: `${name}: ${one.says}` })),
    ),
  };
  const payers = connectors.payments(tenant).map(({ name }) => name);
  own.payments = [
    payers.length > 0
      ? ok(`Refunds go through ${payers.join(', ')}`)
      : warning(
          'No payment provider is connected, so staff pay each refund by hand and mark it as paid',
          'Set the STRIPE_, RAZORPAY_, SHOPIFY_ or MEDUSA_ variables',
        ),
  ];

  const done: Partial<Record<SetupStep['id'], boolean>> = {
    ...has,
    policy: returns.cap_minor > 0,
    payments: payers.length > 0,
  };
  const steps = setupStep.shape.id.options.map((id) => {
    const found = [...(own[id] ?? []), ...(CHECKS[id] ?? []).flatMap((name) => findings[name] ?? [])];
    return { id, findings: found, done: (done[id] ?? true) && found.every(({ status }) => status !== 'fault') };
  });
  const transports = connectors.transports(tenant);
  return {
    steps,
    customer_channels: (['email', 'sms', 'whatsapp'] as const).filter((channel) => transports[channel]),
    staff_channels: STAFF_CHANNELS.filter((channel) => transports[channel]),
  };
}
