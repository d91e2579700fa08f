import { phrase } from '../../../../policy/messages/render.ts';
import { sweepState } from '../../../../policy/sweeps/contracts.ts';
import { localDate } from '../../../../policy/time.ts';
import type { StoreSystem } from '../../../connectors/capabilities/store.ts';
import { typedState } from '../../../core/cases/record.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import type { Db } from '../../../db/database.ts';
import { asStep } from './operations.ts';

const flags = typedState(sweepState.pick({ out_of_stock_skus: true }).partial());

/** The floor's messages, the markdowns that tills read from the API, and the sweep's own list of what has run out. */
export const builtinStore = (db: Db): StoreSystem => ({
  name: 'builtin',
  operations: {
    instruct_picker: asStep(db, async (scope, { order_id, location_id, sku, qty, substitute }) => {
      const words = { order_id, goods: `${qty} × ${sku}`, substitute: `${substitute?.name} (${substitute?.sku})` };
      const instruction = phrase(substitute ? 'picker_swap' : 'picker_skip', words);
      await tellStaff(scope, instruction, { role: 'floor', location_id, urgent: true });
    }),
    apply_markdown: asStep(db, async ({ trx, now, time_zone }, operation) => {
      const { key, recorded_at: _, currency: __, ...markdown } = operation;
      const sweep = { revision: 0, entry_id: key, sweep_date: localDate(now, time_zone), applied_at: now };
      const action = { action: 'MARKDOWN', name: markdown.sku, removed_qty: 0 } as const;
      await trx('sweep_actions').insert({ ...markdown, ...sweep, ...action });
    }),
    flag_out_of_stock: asStep(db, async (scope, { sku }) => {
      const flagged = flags.stateOf(scope).out_of_stock_skus ?? [];
      flags.updateState(scope, { out_of_stock_skus: [...new Set([...flagged, sku])] });
    }),
  },
});
