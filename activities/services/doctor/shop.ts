import type { Findings } from '../../../policy/finding.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { checkMcp } from '../../connectors/mcp/check.ts';
import type { ConnectorSettings } from '../../connectors/variables.ts';
import type { Db } from '../../db/database.ts';
import { connectShop } from '../setup/shop.ts';

/** Which system serves each capability, where any is connected, and what is wrong with the MCP server. */
export async function checkShop(db: Db, settings: ConnectorSettings, tenant: { id: string }): Promise<Findings> {
  try {
    const shop = connectShop(db, settings)(tenant);
    const { sales, stock, store } = shop;
    const says = `Sales: ${sales.name}. Stock: ${stock.name}. Store operations: ${store.name}`;
    return {
      Systems: [sales, stock, store].some(({ name }) => name !== 'builtin') ? [{ status: 'ok', says }] : undefined,
      MCP: await checkMcp(tenant.id, settings.ofTenant(tenant.id), shop),
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return {
      Systems: [{ status: 'fault', says: error.message, fix: 'Set that connector up, or change the variable' }],
    };
  }
}
