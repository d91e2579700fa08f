import type { Logger } from 'pino';
import { createGuards } from '../activities/connectors/guard.ts';
import type { Dependencies } from '../activities/core/cases/dependencies.ts';
import { installKinds } from '../activities/core/cases/kind.ts';
import { mirrored } from '../activities/core/shop/stock.ts';
import { attachShops } from '../activities/core/shop/systems.ts';
import type { Db } from '../activities/db/database.ts';
import * as kinds from '../activities/kinds/index.ts';
import { createModelGateway } from '../activities/model/gateway.ts';
import { modelSettings } from '../activities/model/settings.ts';
import { modelUsage } from '../activities/services/admin/model-budget.ts';
import { createConnectors } from '../activities/services/setup/connectors.ts';
import { guardConnectors } from '../activities/services/setup/guarding.ts';
import { connectShop } from '../activities/services/setup/shop.ts';
import { slackConnector } from '../activities/services/slack/connector.ts';
import type { Settings } from './settings.ts';

export function wire(settings: Settings, db: Db, log: Logger): Dependencies {
  installKinds(kinds);
  const model = createModelGateway({
    settings: (id) => modelSettings(settings.ofTenant(id)),
    usage: modelUsage(db),
    log,
  });
  const guards = createGuards();
  const connectors = guardConnectors(guards, createConnectors(db, settings, slackConnector(settings, db, log)));
  const shopOf = connectShop(db, settings, guards);
  attachShops(db, shopOf);
  return {
    db,
    log,
    model,
    connectors,
    stock: (tenant) => mirrored(db, shopOf(tenant).stock),
  };
}
