import { phrase } from '../../../../policy/messages/render.ts';
import type { ReturnScan } from '../../../connectors/capabilities/carrier.ts';
import { applyEvent, type Recorded } from '../../../core/cases/events.ts';
import { audit, withCase } from '../../../core/cases/scope.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { type Db, rowsOf } from '../../../db/database.ts';
import type { Row } from '../../../db/rows.ts';
import { type WriteRow, writesOf } from './writes.ts';

type ReturnShipmentRow = Row<'return_shipments'>;

/** Counts one more try at the write's label, before any call is made. */
export async function beginLabelTry(db: Db, { id, tenant_id, case_id }: WriteRow): Promise<ReturnShipmentRow> {
  const [row] = await rowsOf<ReturnShipmentRow>(
    db,
    `insert into return_shipments (write_id, tenant_id, case_id) values (:id, :tenant_id, :case_id)
         on conflict (write_id) do update set tries = return_shipments.tries + 1 returning *`,
    { id, tenant_id, case_id },
  );
  if (!row) throw new Error('The try was not stored');
  return row;
}

/** Returns the one to buy. Of two tries that overlap, the first to get here chooses it for both. */
export async function keepShipment(db: Db, write_id: string, shipment_ref: string): Promise<string> {
  const [row] = await rowsOf<{ shipment_ref: string }>(
    db,
    `update return_shipments set shipment_ref = coalesce(shipment_ref, :shipment_ref)
      where write_id = :write_id returning shipment_ref`,
    { write_id, shipment_ref },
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
    return applyEvent(scope, { key: `${type}:${ours.write_id}`, type, actor: 'carrier' }, async () => {
      const summary = `The carrier reports the return as ${status}`;
      await audit(scope, { action: `event.${type}`, actor: 'carrier', summary, result: { write_id: ours.write_id } });
      const writes = await writesOf(scope);
      const { order_id } = writes.find(({ id }) => id === ours.write_id) ?? {};
      const returns = writes.filter((write) => write.order_id === order_id);
      const awaited = returns.find(({ waiting_for }) => waiting_for === 'delivery');
      const work = phrase(type, { tracking_number });
      // A scan can come after the parcel has been counted in.
      if (!awaited && returns.some(({ progress }) => progress.arrived))
        await tellStaff(scope, work, { role: 'specialist' });
      else await assignTask(scope, work, { role: 'specialist', about: awaited?.id });
    });
  });
}
