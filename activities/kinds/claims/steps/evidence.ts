import { referenceOf } from '../../../../policy/case-protocol.ts';
import { formatMoney } from '../../../../policy/money.ts';
import { localDate } from '../../../../policy/time.ts';
import { fileDocument, goodsTable } from '../../../core/cases/documents.ts';
import { readFiles } from '../../../core/cases/files.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { requestOf, stateOf } from '../record/state.ts';

const MOST_PHOTOS = 12;

/** Everything that the supplier needs in one PDF. It does not name the customer. */
export async function fileEvidence(scope: CaseScope, supplier_name: string): Promise<string> {
  const { trx, tenant, time_zone } = scope;
  const { order_id, lines, photo_file_ids, fault_description, fault_type, confidence, explanation, confirmed_by } =
    requestOf(scope);
  const order = order_id === null ? undefined : await findOrder(trx, tenant.id, order_id);
  const photos = await readFiles(trx, tenant.id, photo_file_ids.slice(-MOST_PHOTOS));
  const sale: [string, string][] = order
    ? [
        ['Order', order.id],
        ['Sold on', `${localDate(new Date(order.placed_at), time_zone)} at ${order.location_id}`],
        ['Returned on', `${localDate(scope.case.opened_at, time_zone)} at ${scope.case.location_id}`],
      ]
    : [];
  const fault: [string, string | null][] = [
    ['Reported as', fault_description],
    [
      'Classification',
      confidence === null ? null : `${fault_type.replaceAll('_', ' ')} (by a model, confidence ${confidence})`,
    ],
    ['Seen in the photos', explanation],
    ['Confirmed by', confirmed_by === 'model' ? 'The classification, within our policy' : 'Inspection by our staff'],
  ];
  return fileDocument(scope, 'evidence', {
    title: fault_type === 'recall' ? 'Recall claim' : 'Defect claim',
    reference: referenceOf(scope.case.id),
    sections: [
      {
        fields: [
          ['Supplier', supplier_name],
          ['Amount claimed', formatMoney(stateOf(scope).claimed_minor, tenant.policy.currency, tenant.policy.locale)],
          ...sale,
        ],
      },
      goodsTable(scope, lines),
      {
        heading: 'Fault',
        fields: fault.flatMap(([label, value]) => (value ? [[label, value] as [string, string]] : [])),
      },
      ...(photos.length > 0
        ? [
            {
              heading: 'Photos',
              photos: photos.map(({ bytes }, index) => ({ jpeg: bytes, caption: `Photo ${index + 1}` })),
            },
          ]
        : []),
    ],
  });
}
