import type { Tenant } from '../../../policy/tenant.ts';
import { after } from '../../../policy/time.ts';
import { codeOf } from '../../connectors/capabilities/messaging.ts';
import { readNewMail } from '../../connectors/imap/mailbox.ts';
import type { Mailbox } from '../../connectors/imap/settings.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { receiveMail } from './mail.ts';

/** Renewed with every mail. Another process takes over after it, and a mail that is read twice counts once. */
const LEASE = '90s';

/** Unprefixed settings serve every tenant, so a mailbox is the first real tenant's, and a demo's only until then. */
async function claimMailbox(db: Db, tenant: Tenant, { key }: Mailbox): Promise<void> {
  await db.raw(
    `insert into mailboxes (key, tenant_id) values (:key, :id)
         on conflict (key) do update set tenant_id = :id
      where not :demo and (select demo from tenants where id = mailboxes.tenant_id)`,
    { key, id: tenant.id, demo: tenant.demo },
  );
}

export const readerOfMailbox = async (db: Db, { key }: Mailbox): Promise<string | undefined> =>
  (await db('mailboxes').where({ key }).first('tenant_id'))?.tenant_id;

/** If it is due, and no other process has its turn. */
export async function readMailbox(context: CommandContext, tenant_id: string, stopping: AbortSignal): Promise<void> {
  const mailbox = context.connectors.mailbox(tenant_id);
  if (!mailbox) return;
  const tenant = await loadTenant(context.db, tenant_id);
  if ((await readerOfMailbox(context.db, mailbox)) !== tenant_id) await claimMailbox(context.db, tenant, mailbox);
  const row = () => context.db('mailboxes').where({ key: mailbox.key, tenant_id: tenant.id });
  const began = new Date();
  const [cursor] = await row()
    .where('due_at', '<=', began)
    .update({ due_at: after(began, LEASE) })
    .returning('*');
  if (!cursor) return;
  let more = false;
  try {
    ({ more } = await readNewMail(mailbox, cursor, async (mail, place) => {
      if (mail) await receiveMail(context, tenant, mail);
      await row().update({ ...place, due_at: after(new Date(), LEASE) });
      return !stopping.aborted;
    }));
    if (!more) await row().update({ read_at: began });
  } catch (error) {
    // Its text may hold an address.
    context.log.warn({ tenant_id, code: codeOf(error) }, 'Could not read the mailbox');
  } finally {
    await row().update({ due_at: new Date(Date.now() + (more ? 0 : mailbox.every_ms)) });
  }
}
