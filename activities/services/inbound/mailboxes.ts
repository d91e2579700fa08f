import type { Tenant } from '../../../policy/tenant.ts';
import { after } from '../../../policy/time.ts';
import { codeOf } from '../../connectors/capabilities/messaging.ts';
import { readNewMail } from '../../connectors/imap/mailbox.ts';
import type { Mailbox } from '../../connectors/imap/settings.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { loadTenant, tenantIds } from '../../core/tenants/policies.ts';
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

async function readMailbox(
  context: CommandContext,
  tenant: Tenant,
  mailbox: Mailbox,
  stopping: AbortSignal,
): Promise<void> {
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
  } finally {
    await row().update({ due_at: new Date(Date.now() + (more ? 0 : mailbox.every_ms)) });
  }
}

/** Reads each mailbox when it is due. One that hangs holds up no other. */
export function mailboxKeeper(stopping: AbortSignal) {
  const visits = new Map<string, Promise<void>>();
  const claimed = new Set<string>();
  return {
    stopped: () => Promise.all(visits.values()),
    async readMailboxes(this: void, context: CommandContext): Promise<void> {
      const { db, connectors, log } = context;
      for (const tenant_id of await tenantIds(db)) {
        const mailbox = connectors.mailbox(tenant_id);
        if (!mailbox || visits.has(tenant_id)) continue;
        const tenant = await loadTenant(db, tenant_id);
        if (!claimed.has(tenant_id)) await claimMailbox(db, tenant, mailbox);
        claimed.add(tenant_id);
        const visit = readMailbox(context, tenant, mailbox, stopping)
          .catch((error: unknown) => log.warn({ tenant_id, code: codeOf(error) }, 'Could not read the mailbox'))
          .finally(() => visits.delete(tenant_id));
        visits.set(tenant_id, visit);
      }
    },
  };
}
