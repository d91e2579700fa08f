import { randomBytes } from 'node:crypto';
import { pipeline, type Readable } from 'node:stream';
import { stringify } from 'csv-stringify';
import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import type {
  ImportDetail,
  ImportOptions,
  ImportPreview,
  ImportRefusal,
  ImportReport,
  ImportView,
} from '../../../policy/contracts/imports.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { conflict, notFound, Refusal } from '../../../policy/refusal.ts';
import { requirePermission } from '../../../policy/staff/permissions.ts';
import { after } from '../../../policy/time.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { type Db, readPage, rowsOf } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { gridsOf } from '../../files/table/source.ts';
import type { ImportContext } from './importer.ts';
import { previewImport } from './preview.ts';
import { recognise, requireKind } from './recognise.ts';
import { openImport } from './run.ts';

// A file that was dropped in the console, from its upload until a week later.

export const MAX_IMPORT_BYTES = 64 * 2 ** 20;
const KEPT_FOR = '7d';
const UNDER_WAY = ['checking', 'running'];

declare module '../../db/rows.ts' {
  interface Holds {
    imports: { status: ImportView['status']; options: ImportOptions; report: ImportReport; refusal: ImportRefusal };
  }
}

export type ImportRow = Row<'imports'>;
export type ImportRun = Pick<ImportRow, 'tenant_id' | 'id' | 'run'>;

const viewImport = (row: ImportRow): ImportView => ({
  ...row,
  has_file: row.keep_until !== null,
  created_at: row.created_at.toISOString(),
});

async function requireImport(db: Db, { tenant_id }: Staff, id: string, { lock = false } = {}): Promise<ImportRow> {
  const query = db('imports').where({ tenant_id, id });
  const row = await (lock ? query.forNoKeyUpdate() : query).first();
  if (!row) throw notFound('import');
  return row;
}

export async function bytesOf(db: Db, import_id: string): Promise<Buffer> {
  const file = await db('import_files').where({ import_id }).first();
  if (!file) throw conflict('The file is no longer kept. Upload it again');
  return file.bytes;
}

export async function contextOf(db: Db, { tenant_id, options, created_by }: ImportRow): Promise<ImportContext> {
  return { db, tenant: await loadTenant(db, tenant_id), options, actor: staffActor({ id: created_by }) };
}

export async function uploadImport(db: Db, staff: Staff, name: string, bytes: Buffer): Promise<ImportDetail> {
  if (bytes.length === 0) throw new Refusal('invalid', 'The file is empty');
  // Any byte is a character of this encoding, so only what no option could mend is refused.
  await gridsOf(bytes, { encoding: 'windows-1252' });
  const id = `import-${randomBytes(8).toString('hex')}`;
  await db.transaction(async (trx) => {
    await trx('imports').insert({
      id,
      tenant_id: staff.tenant_id,
      name,
      created_by: staff.id,
      keep_until: after(new Date(), KEPT_FOR),
    });
    await trx('import_files').insert({ import_id: id, bytes });
  });
  return readImport(db, staff, id);
}

export async function readImport(db: Db, staff: Staff, id: string): Promise<ImportDetail> {
  const row = await requireImport(db, staff, id);
  const remarks = await db('import_remarks')
    .where({ import_id: id })
    .orderBy(['is_stored', 'line'])
    .limit(50)
    .select('line', 'text');
  return { ...viewImport(row), remarks };
}

export async function listImports(db: Db, { tenant_id }: Staff, query: PageQuery): Promise<Page<ImportView>> {
  const page = await readPage<ImportRow>(db('imports').where({ tenant_id }), query, 'desc');
  return { ...page, items: page.items.map(viewImport) };
}

export async function previewOf(db: Db, staff: Staff, id: string): Promise<ImportPreview> {
  const row = await requireImport(db, staff, id);
  return previewImport(await contextOf(db, row), await bytesOf(db, id));
}

/** What an earlier check or run found no longer holds. */
async function restart(trx: Db, id: string, changes: Partial<ImportRow>): Promise<void> {
  await trx('import_remarks').where({ import_id: id }).delete();
  await trx('imports')
    .where({ id })
    .update({ report: null, refusal: null, progress: 0, ...changes });
}

export async function setImportOptions(
  db: Db,
  staff: Staff,
  id: string,
  options: ImportOptions,
): Promise<ImportDetail> {
  await db.transaction(async (trx) => {
    const { status } = await requireImport(trx, staff, id, { lock: true });
    if (UNDER_WAY.includes(status)) throw conflict('This import is under way');
    await restart(trx, id, { options, status: 'draft' });
  });
  return readImport(db, staff, id);
}

/** Records the request. Asking again while it is under way is the same request. */
export async function requestRun(db: Db, staff: Staff, id: string, dry_run: boolean): Promise<ImportRun> {
  const asked = await requireImport(db, staff, id);
  const kind = requireKind(await recognise(await contextOf(db, asked), await bytesOf(db, id)));
  if (kind === 'staff') requirePermission(staff, 'administer');
  const status = dry_run ? 'checking' : 'running';

  return db.transaction(async (trx) => {
    const row = await requireImport(trx, staff, id, { lock: true });
    if (row.status === status) return row;
    if (UNDER_WAY.includes(row.status)) throw conflict('This import is under way');
    const [run, options] = [row.run + 1, { ...asked.options, kind }];
    await restart(trx, id, { status, run, options, created_by: staff.id, relay_at: after(new Date(), '10s') });
    const entry = {
      action: 'import.requested',
      actor: staffActor(staff),
      summary: `Asked to import ${kind}`,
      result: { import_id: id },
    };
    if (!dry_run) await appendAudit(trx, { tenant_id: row.tenant_id }, entry);
    return { ...row, run };
  });
}

/** Runs whose workflow may never have been started. */
export const leaseUnstartedImports = (db: Db): Promise<ImportRun[]> =>
  rowsOf(
    db,
    `update imports set relay_at = now() + interval '30s' where relay_at <= now() returning tenant_id, id, run`,
  );

/** The rows that were not used, each with its cause, as a file that can be corrected and imported. */
export async function unusedRows(db: Db, staff: Staff, id: string): Promise<Readable> {
  const [row, bytes] = [await requireImport(db, staff, id), await bytesOf(db, id)];
  const { table } = await openImport(await recognise(await contextOf(db, row), bytes), bytes);
  const remarks = await db('import_remarks').where({ import_id: id, is_stored: false });
  const causes = new Map(remarks.map(({ line, text }) => [line, text]));

  async function* rows() {
    let width: number | undefined;
    for await (const { line, cells } of table.asSaved()) {
      const own = width === undefined ? ['Line in file', 'Why not used'] : [String(line), causes.get(line)];
      width ??= cells.length;
      if (own[1]) yield [...own, ...cells, ...Array<string>(Math.max(0, width - cells.length)).fill('')];
    }
  }
  return pipeline(rows(), stringify({ bom: true, escape_formulas: true }), () => {});
}

/** A file holds customers' details, and no erasure could find them in it. So an erasure takes all of the tenant's. */
export async function forgetImportFiles(db: Db, tenant_id?: string): Promise<void> {
  if (tenant_id)
    await db('imports')
      .where({ tenant_id })
      .whereNotNull('keep_until')
      .update({ keep_until: new Date(0) });
  await db.raw(`with due as (update imports set keep_until = null, refusal = null, options = options - 'defaults',
                   report = jsonb_set(report, '{notes}', '[]')
                  where keep_until <= now() and status not in ('checking', 'running') returning id),
          remarks as (delete from import_remarks where import_id in (select id from due))
     delete from import_files where import_id in (select id from due)`);
}
