import type { Address } from '../../../policy/contracts/common.ts';
import type { CustomerInput, OrderInput, SuppliedLine } from '../../../policy/contracts/retail.ts';
import type { Handlers } from './operations.ts';

/** A sale must fit everything that is given. */
export interface SaleQuery {
  /** An order's id or its receipt number: a scanner cannot tell them apart. */
  reference?: string;
  customer_id?: string;
  email?: string;
  /** In E.164. */
  phone?: string;
  card_last_four?: string;
  /** The sale holds every one of these. */
  skus?: string[];
  /** Instants, both included. */
  from?: string;
  to?: string;
  limit: number;
}

export interface Sale {
  id: string;
  order: OrderInput;
  /** Whoever `order.customer_id` names. */
  customer?: CustomerInput | null;
}

/** Units of one of an order's lines. A line that Makegood added has the `line_id` that it was given in `add`. */
export interface LineUnits {
  line_id: string;
  sku: string;
  qty: number;
}

/** None of these moves money or tells the customer. Makegood does both, once the system has confirmed. */
export interface SalesOperations {
  /** Refused once the order has left. An order that is already cancelled counts as applied. */
  cancel_order: {
    order_id: string;
    /** What is owed and needs no person. A system that refunds as it cancels must refuse if it would pay more. */
    may_refund_minor?: number;
  };
  /** Refused once the order has left. */
  change_address: { order_id: string; address: Address };
  /** Changes what an order that has not left will hold. `add` is empty where goods are only left out. */
  amend_order: { order_id: string; currency: string; remove: LineUnits[]; add: SuppliedLine[] };
  /** Sends goods for an order that has left, at no charge. They are held at their `location_id`. */
  reship: {
    order_id: string;
    address: Address | null;
    goods: { sku: string; qty: number; location_id: string }[];
  };
}

export interface SalesSystem {
  name: string;
  /** It tells us of its own refunds, so an order that has ended need not be read again. */
  reports_refunds?: boolean;
  /** In every store and online, newest first. It throws when it cannot answer. */
  search(tenant_id: string, query: SaleQuery): Promise<Sale[]>;
  /** Whether we hold a copy of every sale since `from`, or else of all time. */
  hasGivenAll?(tenant_id: string, from?: string): Promise<boolean>;
  operations: Handlers<SalesOperations>;
}

export type Fulfilment = Pick<OrderInput, 'status' | 'delivered_at' | 'shipping_address' | 'shipments'>;
