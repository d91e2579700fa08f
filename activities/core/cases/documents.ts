import { formatMoney } from '../../../policy/money.ts';
import { type BusinessDocument, renderDocument, type Section } from '../../files/pdf.ts';
import { saveFile } from './files.ts';
import type { CaseScope } from './scope.ts';

/** Renders a PDF, keeps it with the case, and returns its file id. */
export async function fileDocument(
  scope: CaseScope,
  name: string,
  content: Omit<BusinessDocument, 'issuer' | 'issued_at' | 'time_zone'>,
): Promise<string> {
  const { tenant, time_zone, now } = scope;
  return filePdf(
    scope,
    name,
    await renderDocument({ ...content, issuer: tenant.policy.name, issued_at: now, time_zone }),
  );
}

export async function filePdf(
  { trx, tenant, case: { id: case_id } }: CaseScope,
  name: string,
  bytes: Buffer,
): Promise<string> {
  const id = `${case_id}-${name}`;
  await saveFile(trx, {
    tenant_id: tenant.id,
    id,
    case_id,
    name: `${name}.pdf`,
    kind: 'pdf',
    content_type: 'application/pdf',
    bytes,
  });
  return id;
}

/** With a column for what was paid, if the goods say. */
export function goodsTable(
  { tenant: { policy } }: CaseScope,
  goods: { sku: string; name: string; qty: number; amount_minor?: number }[],
): Section {
  const priced = goods.some(({ amount_minor }) => amount_minor !== undefined);
  const figures = ['Quantity', ...(priced ? ['Amount'] : [])].map((label) => ({ label, align: 'right' as const }));
  const rows = goods.map(({ sku, name, qty, amount_minor }) => [
    sku,
    name,
    String(qty),
    ...(amount_minor === undefined ? [] : [formatMoney(amount_minor, policy.currency, policy.locale)]),
  ]);
  return { heading: 'Goods', table: { columns: [{ label: 'SKU' }, { label: 'Item' }, ...figures], rows } };
}
