import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { Order } from '../../../../policy/contracts/retail.ts';
import type { Claim } from '../../../../policy/ledger/claims.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import { localDate } from '../../../../policy/time.ts';
import { fileDocument, goodsTable } from '../../../core/cases/documents.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { findLocation } from '../../../core/retail/locations.ts';

/** Stands in for a lost receipt. It shows only the goods brought back, since the bearer may not be the buyer. */
export async function issueReplacementProof(scope: CaseScope, order: Order, claim: Claim): Promise<string> {
  const { trx, tenant, time_zone } = scope;
  const store = await findLocation(trx, tenant.id, order.location_id);
  const names = new Map(paidLines(order).map((line) => [line.line_id, line.name]));
  return fileDocument(scope, 'proof', {
    title: 'Replacement proof of purchase',
    reference: order.receipt_number ?? order.id,
    sections: [
      {
        fields: [
          ['Order', order.id],
          ['Bought at', store?.name ?? order.location_id],
          ['Bought on', localDate(new Date(order.placed_at), store?.time_zone ?? time_zone)],
          ['Paid by', [...new Set(order.payments.map(({ method }) => method.replaceAll('_', ' ')))].join(', ')],
          ['Return', referenceOf(scope.case.id)],
        ],
      },
      goodsTable(
        scope,
        claim.lines.map((line) => ({ ...line, name: names.get(line.line_id) ?? '' })),
      ),
    ],
    footer: 'Issued from our sales records for this return. It is not a tax invoice.',
  });
}
