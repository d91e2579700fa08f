import type { ShopOperationView } from '../../../policy/contracts/cases.ts';
import type { Operation } from '../../connectors/shop.ts';
import type { Db } from '../../db/database.ts';
import type { CaseRow } from '../cases/scope.ts';
import { operationCount, unfinishedOf } from './rows.ts';

const MOST_SHOWN = 100;

const listed = (goods: { sku: string; qty: number }[]) => goods.map(({ sku, qty }) => `${qty} × ${sku}`).join(', ');

/** For the timeline, and for a person who must do it by hand. It names nothing personal. */
export function inWords(operation: Operation): string {
  switch (operation.kind) {
    case 'cancel_order':
      return `Cancel order ${operation.order_id}`;
    case 'change_address':
      return `Change the address of order ${operation.order_id}`;
    case 'amend_order':
      return `In order ${operation.order_id}, replace ${listed(operation.remove)} with ${listed(operation.add) || 'nothing'}`;
    case 'reship':
      return `Send ${listed(operation.goods)} for order ${operation.order_id}`;
    case 'place_hold':
      return `Hold ${listed([operation])} at ${operation.location_id}`;
    case 'move_hold':
      return `Move the held ${listed([operation])} from ${operation.location_id} to ${operation.to_location_id}`;
    case 'release_hold':
      return `${operation.missing ? 'Write off' : 'Release'} the held ${listed([operation])} at ${operation.location_id}`;
    case 'take_hold':
      return `Book out the held ${listed([operation])} at ${operation.location_id}`;
    case 'restock':
      return `Restock ${listed(operation.lines)} at ${operation.location_id}`;
    case 'write_off':
      return `Write off ${listed([operation])}, batch ${operation.batch_id}, at ${operation.location_id}`;
    case 'instruct_picker':
      return `Tell the picker of order ${operation.order_id} to bag ${operation.substitute?.sku ?? 'nothing'} for ${operation.sku}`;
    case 'apply_markdown':
      return `Mark down ${operation.sku}, batch ${operation.batch_id}, by ${operation.markdown_pct}% at ${operation.location_id}`;
    case 'flag_out_of_stock':
      return `Flag ${operation.sku} as out of stock at ${operation.location_id}`;
  }
}

export async function viewUnconfirmed(db: Db, aCase: CaseRow): Promise<ShopOperationView[]> {
  const rows = operationCount(aCase) === 0 ? [] : await unfinishedOf(db, aCase.id).limit(MOST_SHOWN);
  return rows.map(({ id, system, operation, status, asked, failures, code, message }) => ({
    id,
    system,
    kind: operation.kind,
    summary: inWords(operation),
    status: status === 'refused' ? status : failures > 0 ? 'failing' : 'queued',
    cause: message ?? code,
    may_give_up: asked,
  }));
}
