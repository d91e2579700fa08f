import { phrase } from '../../../policy/messages/render.ts';
import type { ReturnScan } from '../../connectors/capabilities/carrier.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { applyEvent, type Recorded } from '../cases/events.ts';
import { kindOf } from '../cases/kind.ts';
import { withCase } from '../cases/scope.ts';
import { tellStaff } from '../outbox/queue.ts';
import { assignTask } from '../outbox/tasks.ts';

type ReturnShipmentRow = Row<'return_shipments'>;

/** Counts one more try at a label, before any call is made. */
export async function beginLabelTry(
  db: Db,
  label: Pick<ReturnShipmentRow, 'key' | 'tenant_id' | 'case_id'>,
): Promise<ReturnShipmentRow> {
  const [row] = await db('return_shipments')
    .insert(label)
    .onConflict('key')
    .merge({ tries: db.raw('return_shipments.tries + 1') })
    .returning('*');
  if (!row) throw new Error('The try was not stored');
  return row;
}

/** Returns the one to buy. Of two tries that overlap, the first to get here chooses it for both. */
export async function keepShipment(db: Db, key: string, shipment_ref: string): Promise<string> {
  const [row] = await rowsOf<{ shipment_ref: string }>(
    db,
    `update return_shipments set shipment_ref = coalesce(shipment_ref, :shipment_ref) where key = :key
     returning shipment_ref`,
    { key, shipment_ref },
  );
  if (!row) throw new Error('The shipment was not stored');
  return row.shipment_ref;
}

/**
 * Tells staff, once, and moves no money: a scan does not say what is in the parcel. Undefined for a shipment that is
 * not one of our returns, such as the shop's own outbound parcels.
 */
export async function recordScan(db: Db, tenant_id: string, scan: ReturnScan): Promise<Recorded | undefined> {
  const { shipment_ref, tracking_number, status } = scan;
  const ours = await db('return_shipments').where({ tenant_id, shipment_ref }).first();
  if (!ours) return undefined;
  return withCase(db, ours.case_id, async (scope) => {
    const type = `parcel_${status}` as const;
    return applyEvent(scope, { key: `${type}:${ours.key}`, type, actor: 'carrier' }, async () => {
      const work = phrase(type, { tracking_number });
      // A scan can come after the parcel has been counted in.
      const { counted = false } = (await kindOf(scope.case).onParcelScan?.(scope, tracking_number)) ?? {};
      const about = scope.case.waiting_for === 'delivery' ? scope.case.id : undefined;
      await (counted
        ? tellStaff(scope, work, { role: 'specialist' })
        : assignTask(scope, work, { role: 'specialist', about }));
      return `The carrier reports the return as ${status}`;
    });
  });
}
