import type { Logger } from 'pino';
import { createConnectors } from '../activities/connectors/index.ts';
import { labelPrinter } from '../activities/connectors/printer/index.ts';
import { connectShop } from '../activities/connectors/shop-connectors.ts';
import { slackConnector } from '../activities/connectors/slack/index.ts';
import type { Dependencies } from '../activities/core/dependencies.ts';
import { mirrored } from '../activities/core/shop/stock.ts';
import { attachShops } from '../activities/core/shop/systems.ts';
import type { Db } from '../activities/db/database.ts';
import { createModelGateway } from '../activities/model/gateway.ts';
import { modelSettings } from '../activities/model/settings.ts';
import { modelUsage } from '../activities/services/admin/model-budget.ts';
import type { Settings } from './settings.ts';

export function wire(settings: Settings, db: Db, log: Logger): Dependencies {
  const model = createModelGateway({
    settings: (id) => modelSettings(settings.ofTenant(id)),
    usage: modelUsage(db),
    log,
  });
  const connectors = createConnectors(db, settings, slackConnector(settings, db, log));
  const shopOf = connectShop(db, settings);
  attachShops(db, shopOf);
  return {
    db,
    log,
    model,
    connectors,
    stock: (tenant) => mirrored(db, shopOf(tenant).stock),
    printer: ({ id }, location_id) => labelPrinter(settings.ofTenant(id), location_id),
  };
}
