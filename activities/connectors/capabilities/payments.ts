import type { Order, Payment, PaymentMethod } from '../../../policy/contracts/retail.ts';
import type { Claim } from '../../../policy/ledger/claims.ts';
import type { ProviderRefund } from '../../../policy/ledger/provider-refunds.ts';
import { amountDue, paymentsOf } from '../../../policy/orders/paid-lines.ts';
import type { Db } from '../../db/database.ts';
import type { WebhookReader } from './webhooks.ts';

/** One part of a remedy, on its way back to the customer. */
export interface Tender {
  order: Order;
  /** The payment that it is drawn from. Goodwill has none. */
  payment: Payment | undefined;
  /** How it is to reach the customer: as they paid, or `store_credit`. */
  method: PaymentMethod;
}

export interface RefundRequest {
  /** Our attempt's id: the same on every call for this refund. Tag the refund with it, so that it can be found. */
  key: string;
  tenant_id: string;
  order_id: string;
  method: PaymentMethod;
  /** The provider's id for the payment that is refunded. */
  payment_ref: string | null;
  /** In ISO 4217's minor units, which a connector converts if its provider counts otherwise. */
  amount_minor: number;
  currency: string;
  /**
   * What the remedy is for. Only its first tender with this provider carries the goods, so that a remedy that goes
   * back to two cards gives up its units once.
   */
  lines: Claim['lines'];
  shipping_minor: number;
}

export type RefundResult =
  | { status: 'settled' | 'pending'; provider_ref: string }
  /** The provider will not pay. It has not paid either, unless the code is `unconfirmed`. */
  | { status: 'failed'; code: string; provider_ref?: string };

export interface LinkRequest {
  /** Our link's id. Tag the link with it, so that it can be found. */
  key: string;
  amount_minor: number;
  currency: string;
  description: string;
}

export interface PaymentLink {
  link_ref: string;
  url: string;
}

export interface LinkPayment {
  link_ref: string;
  payment_ref: string;
  method: PaymentMethod;
}

/** Pages on which a customer pays one fixed amount, once. */
export interface PaymentLinks {
  create(request: LinkRequest): Promise<PaymentLink | { refused: string }>;
  /** The link that an earlier call made, if it did. */
  find(request: LinkRequest): Promise<PaymentLink | null>;
  paymentOf(link_ref: string): Promise<LinkPayment | null>;
  /** Safe to repeat, and on one that has been paid. */
  close(link_ref: string): Promise<void>;
}

/** What is kept of a gateway's webhook. */
export type ProviderWebhookNews = { refund: ProviderRefund } | { paid: LinkPayment };

/** Every method throws when it does not know. A refund is then unknown, never failed. */
export interface PaymentProvider {
  /** Stored with each attempt as `paid_by`. */
  name: string;
  /** True if it settles in our own database, so that a case may pay without a child workflow. */
  local: boolean;
  /** Whether this tender is its own. Asked inside a transaction, so it calls nobody. */
  pays(tender: Tender): boolean;
  /** A `local` one may be given the case's own transaction. */
  refund(request: RefundRequest, trx?: Db): Promise<RefundResult>;
  /** What became of an earlier call, or null if the provider has no such refund. It must not rest on the key's lifetime. */
  findRefund(request: RefundRequest): Promise<RefundResult | null>;
  /**
   * Every refund of the request's payment, whoever made it. Where it exists, it is read in place of `findRefund`, and
   * before the first call too, so that a dashboard refund whose webhook never came is not paid again.
   */
  refundsOfPayment?(request: RefundRequest): Promise<ProviderRefund[]>;
  /**
   * For reconciliation: every refund made since then, ours or not, as it stands now. Without it, the provider is only
   * asked about each of our own with `findRefund`.
   */
  listRefunds?(query: { tenant_id: string; since: Date }): AsyncIterable<ProviderRefund>;
  links?: PaymentLinks;
  /** For a gateway whose webhook secret is set. Its events carry `ProviderWebhookNews`. */
  readWebhook?: WebhookReader;
}

/**
 * The one place that decides who pays a tender: the first of the tenant's providers to claim it. With none, it stays in
 * our own books or a person pays it.
 */
export const providerFor = (providers: readonly PaymentProvider[], tender: Tender): PaymentProvider | undefined =>
  providers.find((provider) => provider.pays(tender));

/** Who collects an extra charge: for choice, the gateway that took the order's money. Nobody, if the rider collects anyway. */
export function linkProviderFor(providers: readonly PaymentProvider[], order: Order): PaymentProvider | undefined {
  const gateways = amountDue(order) > 0 ? [] : providers.filter(({ links }) => links);
  const took = (gateway: PaymentProvider) =>
    paymentsOf(order).some((payment) => gateway.pays({ order, payment, method: payment.method }));
  return gateways.find(took) ?? gateways[0];
}
