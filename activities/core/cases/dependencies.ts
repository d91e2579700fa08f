import type { Logger } from 'pino';
import type { Tenant } from '../../../policy/tenant.ts';
import type { StockSystem } from '../../connectors/capabilities/stock.ts';
import type { Connectors } from '../../connectors/index.ts';
import type { Db } from '../../db/database.ts';
import type { ModelGateway } from '../../model/gateway.ts';

export interface Dependencies {
  db: Db;
  connectors: Connectors;
  stock: (tenant: Tenant) => StockSystem;
  model: ModelGateway;
  log: Logger;
}
