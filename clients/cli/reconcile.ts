import { loadTenant, tenantIds } from '../../activities/core/tenants/policies.ts';
import { listDifferences } from '../../activities/services/reconciliation/differences.ts';
import type { DifferenceView } from '../../policy/contracts/reconciliation.ts';
import { formatMoney } from '../../policy/money.ts';
import { createLog } from '../../workers/log.ts';
import { reconcileHere } from '../../workers/reconcile.ts';
import { wire } from '../../workers/wiring.ts';
import { withDatabase } from './context.ts';

const MOST_SHOWN = 100;

function describe({ kind, provider, provider_ref, order_id, explanation, ...amounts }: DifferenceView): string {
  const money = (side: string, minor: number | null) =>
    minor !== null && `${side} ${formatMoney(minor, amounts.currency)}`;
  const facts = [
    provider_ref,
    order_id && `order ${order_id}`,
    money('ledger', amounts.ledger_minor),
    money('provider', amounts.provider_minor),
  ];
  return `  ${kind}: ${[provider, ...facts].filter(Boolean).join(', ')}\n    ${explanation}`;
}

/** Exits with 1 while any difference is open, whether or not this run found it. */
export const reconcile = ({ tenant }: { tenant?: string }): Promise<void> =>
  withDatabase(async (db, settings) => {
    const dependencies = wire(settings, db, createLog('warn'));
    for (const tenant_id of tenant ? [(await loadTenant(db, tenant)).id] : await tenantIds(db)) {
      const compared = (await reconcileHere(dependencies, tenant_id)).map(({ provider, refunds }) =>
        refunds === null ? `${provider} could not be read` : `${provider}, refunds compared: ${refunds}`,
      );
      const { items, next_cursor } = await listDifferences(
        db,
        { tenant_id, location_ids: null },
        { status: 'open', limit: MOST_SHOWN },
      );
      const verdict =
        items.length === 0 ? 'no differences' : `open differences: ${items.length}${next_cursor ? '+' : ''}`;
      console.log(`${tenant_id}: ${compared.join('; ') || 'no payment provider'}; ${verdict}`);
      for (const difference of items) console.log(describe(difference));
      if (items.length > 0) process.exitCode = 1;
    }
  });
