import type { Finding, Findings } from '../../../policy/finding.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { codeOf } from '../../connectors/capabilities/messaging.ts';
import { fault, ok, warning } from '../../connectors/findings.ts';
import type { PaymentVariables } from '../../connectors/gateways/settings.ts';
import { razorpayApi } from '../../connectors/razorpay/api.ts';
import { stripeClient } from '../../connectors/stripe/account.ts';
import { hasKnownUnits } from '../../connectors/stripe/units.ts';

interface Gateway {
  /** In its variables' names. */
  prefix: 'STRIPE' | 'RAZORPAY';
  /** The variables that hold its key. */
  key: string;
  test_mode: boolean;
  /** Each reads one page of something that the connector needs. */
  probes: Record<string, () => Promise<unknown>> | undefined;
}

/** Findings for the gateways that the tenant has. Nothing is paid or created. */
export async function checkPayments(
  given: PaymentVariables,
  tenant: Tenant,
  public_url: string | undefined,
): Promise<Findings> {
  async function check({ prefix, key, test_mode, probes }: Gateway): Promise<Finding[] | undefined> {
    const secret = given[`${prefix}_WEBHOOK_SECRET`];
    if (!probes) return undefined;
    const findings = await Promise.all(
      Object.entries(probes).map(([what, probe]) =>
        probe().then(
          () => ok(`The key reads ${what}`),
          (error: unknown) => faultOf(error, what, { prefix, key }),
        ),
      ),
    );
    if (test_mode && !tenant.demo)
      findings.push(warning('This is a test key, so no real money moves', `Set a live ${key}`));
    const address = `${public_url ?? 'PUBLIC_URL'}/webhooks/${prefix.toLowerCase()}/${tenant.id}`;
    findings.push(
      secret
        ? ok(`Signed webhooks are taken at ${address}`)
        : warning(
            'Without webhooks, a late failure or a dashboard refund may go unseen until the daily reconciliation',
            `Add a webhook for ${address}, and set ${prefix}_WEBHOOK_SECRET`,
          ),
    );
    return [...new Map(findings.map((finding) => [finding.says, finding])).values()];
  }

  const [stripe, razorpay] = [stripeClient(given), razorpayApi(given)];
  const [Stripe, Razorpay] = await Promise.all([
    check({
      prefix: 'STRIPE',
      key: 'STRIPE_SECRET_KEY',
      test_mode: /^\w\w_test_/.test(given.STRIPE_SECRET_KEY ?? ''),
      probes: stripe && {
        refunds: () => stripe.refunds.list({ limit: 1 }),
        'payment links': () => stripe.paymentLinks.list({ limit: 1 }),
        'Checkout sessions': () => stripe.checkout.sessions.list({ limit: 1 }),
      },
    }),
    check({
      prefix: 'RAZORPAY',
      key: 'RAZORPAY_KEY_ID and RAZORPAY_KEY_SECRET',
      test_mode: given.RAZORPAY_KEY_ID?.startsWith('rzp_test_') ?? false,
      probes: razorpay && {
        refunds: () => razorpay('/refunds?count=1'),
        'payment links': () => razorpay('/payment_links?reference_id=makegood-doctor'),
      },
    }),
  ]);
  const { currency } = tenant.policy;
  if (!hasKnownUnits(currency))
    Stripe?.push(
      warning(`Its units for ${currency} are in doubt, so it refunds nothing`, 'Have staff pay refunds out'),
    );
  return { Stripe, Razorpay };
}

/** Never the provider's own words, in which Stripe repeats a part of the key. */
function faultOf(error: unknown, what: string, { prefix, key }: Pick<Gateway, 'prefix' | 'key'>): Finding {
  const { statusCode, detail } = error as { statusCode?: number; detail?: unknown };
  if (statusCode === 401) return fault('The key is refused', `Copy ${key} again`);
  if (statusCode === 403) return fault(`The key may not read ${what}`, `Let it write ${what}`);
  const says = statusCode ? `It answers ${statusCode}` : `No answer (${codeOf(detail ?? error)})`;
  return fault(says, `Check ${key}, ${prefix}_API_URL and the network`);
}
