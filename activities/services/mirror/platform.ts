import { z } from 'zod';
import type { Finding } from '../../../policy/finding.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { PaymentProvider } from '../../connectors/capabilities/payments.ts';
import type { SalesSystem } from '../../connectors/capabilities/sales.ts';
import type { StockSystem } from '../../connectors/capabilities/stock.ts';
import type { ShopVariables } from '../../connectors/shop.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import type { Db } from '../../db/database.ts';
import type { Stored } from './record.ts';

// A commerce platform serves sales, stock and payments at once, and its records are copied into our tables.

export interface TheirLocation {
  id: string;
  name: string;
  sends_orders: boolean;
}

/** What copying needs to know of one tenant's store. */
export interface Mirror {
  /** Also the prefix of its variables. */
  name: string;
  db: Db;
  tenant_id: string;
  /** Tells one store from another. */
  domain: string;
  locations: [ours: string, theirs: string][];
  online_location: string | undefined;
  /** False where another system does, whose figures the platform's must not replace. */
  keeps_stock: boolean;
  readLocations(): Promise<TheirLocation[]>;
}

export const IMPORTED_KINDS = ['products', 'customers', 'orders'] as const;
export type ImportedKind = (typeof IMPORTED_KINDS)[number];

/** Reads and stores page after page: all that follows an earlier page's `after`, or all that has changed `since`. */
export type Feed = (
  tenant: Tenant,
  from: { after?: string; since?: Date },
) => AsyncGenerator<{ after: string; read: number; results: (Stored | undefined)[] }>;

/** One tenant's. Making it calls nobody. */
export interface Platform {
  mirror: Mirror;
  sales: SalesSystem;
  stock: StockSystem;
  payments: PaymentProvider;
  feeds: Record<ImportedKind, Feed>;
  poll_every_ms: number;
  /** If present, the first import begins by itself, once this has not thrown. */
  admit?(tenant: Tenant): Promise<void>;
  /** What else each poll does. */
  keepUp(context: CommandContext, is_imported: boolean, stopping?: AbortSignal): Promise<void>;
  /** For `doctor`. It changes nothing. */
  check(tenant: Tenant, public_url: string | undefined): Promise<Finding[]>;
}

export interface PlatformConnector<Variables extends z.ZodRawShape = z.ZodRawShape> {
  title: string;
  variables: Variables;
  /** The variables without which it is off, by name. */
  needs(given: z.output<z.ZodObject<Variables>>): Record<string, string | undefined>;
  connect(db: Db, tenant_id: string, given: z.output<z.ZodObject<Variables>> & ShopVariables): Platform | undefined;
}
