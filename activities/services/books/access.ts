import type { Staff } from '../../../policy/contracts/staff.ts';
import { forbidden, notFound } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { issuedNotes, readNote } from '../../core/books/notes.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { creditNotePdf } from '../../files/credit-notes/pdf.ts';
import { creditNoteUbl } from '../../files/credit-notes/ubl.ts';

export async function tenantOfBooks(db: Db, { tenant_id, location_ids }: Staff): Promise<Tenant> {
  if (location_ids) throw forbidden('The books cover every location, and you work at only some');
  return loadTenant(db, tenant_id);
}

export async function creditNoteFile(db: Db, tenant: Tenant, number: string, format: 'pdf' | 'ubl') {
  const row = await issuedNotes(db, tenant.id).where({ number }).first();
  if (!row) throw notFound('credit note');
  const note = await readNote(db, row);
  return format === 'pdf'
    ? { name: `${number}.pdf`, content_type: 'application/pdf', content: await creditNotePdf(note) }
    : { name: `${number}.xml`, content_type: 'application/xml', content: creditNoteUbl(note) };
}
